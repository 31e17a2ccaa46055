from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from ladder.connected import services
from ladder.core.admin import ActionsOnlyAdmin, asks_first
from ladder.roster.models import ConnectedBot


@admin.register(ConnectedBot)
class ConnectedBotAdmin(ActionsOnlyAdmin):
    fields = list_display = ("name", "owner", "game", "disabled", "seen")
    search_fields = ("name", "owner__username")
    actions = ("disable", "enable")

    @admin.action(description="Disable, and close their tables", permissions=["change"])
    @asks_first("These bots stop playing, and their tables cannot be opened again.")
    def disable(self, request: HttpRequest, bots: QuerySet[ConnectedBot]) -> None:
        self.message_user(request, f"Disabled: {bots.update(disabled=True)}.")
        services.close_unwelcome()

    @admin.action(description="Enable", permissions=["change"])
    def enable(self, request: HttpRequest, bots: QuerySet[ConnectedBot]) -> None:
        self.message_user(request, f"Enabled: {bots.update(disabled=False)}.")
