from collections.abc import Callable

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from ladder.core.admin import ActionsOnlyAdmin, asks_first
from ladder.core.errors import Refused
from ladder.tournaments import services
from ladder.tournaments.models import Tournament


@admin.register(Tournament)
class TournamentAdmin(ActionsOnlyAdmin):
    """Tournaments are made and changed on their own pages, to which "View on site" leads."""

    fields = list_display = ("name", "game", "format", "status", "round", "organiser", "created")
    list_filter = ("status", "game", "format")
    list_select_related = ("organiser",)
    search_fields = ("name",)
    actions = ("retry", "cancel")

    @admin.action(description="Retry the pairs that hold them up", permissions=["change"])
    def retry(self, request: HttpRequest, tournaments: QuerySet[Tournament]) -> None:
        self._each(request, tournaments, services.retry, "retried")

    @admin.action(description="Cancel the selected tournaments", permissions=["change"])
    @asks_first("These tournaments end with no winner, and cannot be resumed.")
    def cancel(self, request: HttpRequest, tournaments: QuerySet[Tournament]) -> None:
        self._each(request, tournaments, services.cancel, "cancelled")

    def _each(
        self,
        request: HttpRequest,
        tournaments: QuerySet[Tournament],
        service: Callable[..., object],
        done: str,
    ) -> None:
        for tournament in tournaments:
            try:
                service(user=request.user, tournament=tournament)
                self.message_user(request, f"{tournament}: {done}.")
            except Refused as refusal:
                self.message_user(request, f"{tournament}: {refusal.message}", messages.WARNING)
