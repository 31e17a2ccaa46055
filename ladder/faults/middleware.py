from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from engine.faults import GameFault
from engine.registry import title_of
from ladder.core import error_pages
from ladder.faults import services


class GameFaultMiddleware(MiddlewareMixin):
    """A page or an API route whose game failed says so, and leaves the cause to staff."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, GameFault):
            return None
        services.note(error, during=f"a request for {request.path}")
        message = (
            f"The game's own code failed, so {title_of(error.game)} cannot be shown or played here."
            " No player is to blame, and staff can see why."
        )
        return error_pages.answer(request, "conflict", message)
