from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from ladder.core.admin import ActionsOnlyAdmin
from ladder.matches import queue
from ladder.matches.models import Match, Pair


@admin.register(Match)
class MatchAdmin(ActionsOnlyAdmin):
    """A match is retried or cancelled with its pair. No seed shows: staff may have bots too."""

    fields = ("game", "kind", "status", "players", "winner", "reason", "finished", "last_fault")
    list_display = ("__str__", "game", "kind", "status", "players", "last_fault")
    list_filter = ("status", "kind")
    list_select_related = ("pair__first__bot__owner", "pair__second__bot__owner")
    search_fields = ("=id",)
    ordering = ("-id",)
    actions = ("retry", "cancel")

    def players(self, match: Match) -> str:
        return " against ".join(map(str, match.pair.seating(match.leg)))

    def last_fault(self, match: Match) -> str:
        return match.pair.last_fault

    @admin.action(description="Retry the selected failed matches", permissions=["change"])
    def retry(self, request: HttpRequest, matches: QuerySet[Match]) -> None:
        pairs = queue.retry(Pair.objects.filter(pk__in=matches.values("pair")))
        self.message_user(request, f"Pairs queued again: {pairs}. Only failed ones can be.")

    @admin.action(description="Cancel the selected unfinished matches", permissions=["change"])
    def cancel(self, request: HttpRequest, matches: QuerySet[Match]) -> None:
        pairs = queue.cancel(Pair.objects.filter(pk__in=matches.values("pair")))
        self.message_user(request, f"Pairs cancelled: {pairs}. Finished ones stay as they are.")
