from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.http import HttpRequest


class AccountsConfig(AppConfig):
    name = "ladder.accounts"

    def ready(self) -> None:
        from ladder.accounts.unsent import say_that_nothing_was_done

        user_logged_in.connect(end_with_the_browser)
        user_logged_in.connect(say_that_nothing_was_done)


def end_with_the_browser(request: HttpRequest, **_: object) -> None:
    """Classroom computers are shared. Only "Stay signed in" makes a session last longer."""
    request.session.set_expiry(0)
