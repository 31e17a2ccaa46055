from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from ladder.core.admin import ActionsOnlyAdmin, asks_first
from ladder.tables import playing
from ladder.tables.models import Table


@admin.register(Table)
class TableAdmin(ActionsOnlyAdmin):
    """The record does not show: staff may be sitting at a table too."""

    fields = ("game", "status", "players", "step", "created", "changed", "closed_because")
    list_display = ("__str__", "game", "status", "players", "step", "changed")
    list_filter = ("status",)
    search_fields = ("=id",)
    ordering = ("-changed",)
    actions = ("close",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Table]:
        return Table.objects.with_seats().defer("record")

    def players(self, table: Table) -> str:
        return ", ".join(map(str, table.seats.all()))

    @admin.action(description="Close the selected open tables", permissions=["change"])
    @asks_first("These tables are closed, and cannot be opened again.")
    def close(self, request: HttpRequest, tables: QuerySet[Table]) -> None:
        playing.close(Table.objects.filter(pk__in=tables), because="Staff closed this table.")
        self.message_user(request, "Those that were open are now closed.")
