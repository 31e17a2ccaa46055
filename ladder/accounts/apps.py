from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.http import HttpRequest


class AccountsConfig(AppConfig):
    name = "ladder.accounts"

    def ready(self) -> None:
        user_logged_in.connect(end_with_the_browser)


def end_with_the_browser(request: HttpRequest, **_: object) -> None:
    """Classroom computers are shared. Only "Stay signed in" makes a session last longer."""
    request.session.set_expiry(0)
