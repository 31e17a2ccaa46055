"""What follows when somebody signs in."""

from django.contrib import messages
from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest

from ladder.accounts.middleware import UNSENT_FORM


@receiver(user_logged_in)
def end_with_the_browser(request: HttpRequest, **_: object) -> None:
    """Classroom computers are shared. Only "Stay signed in" makes a session last longer."""
    request.session.set_expiry(0)


@receiver(user_logged_in)
def say_that_nothing_was_done(request: HttpRequest, **_: object) -> None:
    if request.session.pop(UNSENT_FORM, False):
        messages.warning(request, "You were signed out, so nothing was done. Try it again.")
