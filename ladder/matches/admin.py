from django.contrib import admin
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest

from ladder.core.admin import ActionsOnlyAdmin, asks_first
from ladder.matches import queue
from ladder.matches.models import Match, Pair, Seat


@admin.register(Match)
class MatchAdmin(ActionsOnlyAdmin):
    """A match is retried or cancelled with its pair. No seed shows: staff may have bots too."""

    fields = ("game", "kind", "status", "seated", "winner", "reason", "finished", "last_fault")
    list_display = ("__str__", "game", "kind", "status", "seated", "last_fault")
    list_filter = ("status", "kind")
    list_select_related = ("pair",)
    search_fields = ("=id",)
    ordering = ("-id",)
    actions = ("retry", "cancel")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Match]:
        seats = Seat.objects.select_related("version__bot__owner").order_by("number")
        return Match.objects.prefetch_related(Prefetch("seats", seats))

    @admin.display(description="players")
    def seated(self, match: Match) -> str:
        return " against ".join(str(seat.version) for seat in match.seats.all())

    def last_fault(self, match: Match) -> str:
        return match.pair.last_fault

    @admin.action(description="Retry the selected failed matches", permissions=["change"])
    def retry(self, request: HttpRequest, matches: QuerySet[Match]) -> None:
        pairs = queue.retry(Pair.objects.filter(pk__in=matches.values("pair")))
        self.message_user(request, f"Pairs queued again: {pairs}. Only failed ones can be.")

    @admin.action(description="Cancel the selected unfinished matches", permissions=["change"])
    @asks_first("These matches are cancelled, each with the rest of its pair, unless finished.")
    def cancel(self, request: HttpRequest, matches: QuerySet[Match]) -> None:
        pairs = queue.cancel(Pair.objects.filter(pk__in=matches.values("pair")))
        self.message_user(request, f"Pairs cancelled: {pairs}. Finished ones stay as they are.")
