from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from ladder.core.admin import ActionsOnlyAdmin, asks_first
from ladder.roster import services
from ladder.roster.models import Bot, Version


@admin.register(Bot)
class BotAdmin(ActionsOnlyAdmin):
    fields = list_display = ("name", "owner", "game", "disabled", "created")
    list_filter = ("game", "disabled")
    list_select_related = ("owner",)
    search_fields = ("name", "owner__username")
    actions = ("disable", "enable")

    @admin.action(description="Disable the selected bots", permissions=["change"])
    @asks_first("These bots stop playing, and are put out of any running tournament for good.")
    def disable(self, request: HttpRequest, bots: QuerySet[Bot]) -> None:
        for bot in bots:
            services.disable(bot)
        self.message_user(request, "They have left the ladder, and cannot play or take uploads.")

    @admin.action(description="Enable the selected bots", permissions=["change"])
    def enable(self, request: HttpRequest, bots: QuerySet[Bot]) -> None:
        for bot in bots.filter(disabled=True, owner__deleted=False):
            services.enable(bot)
        self.message_user(request, "Their owners can activate a version again.")


@admin.register(Version)
class VersionAdmin(ActionsOnlyAdmin):
    fields = ("bot", "number", "status", "sha256", "published", "seconds", "created")
    list_display = ("__str__", "status", "seconds", "created")
    list_filter = ("status", "bot__game")
    list_select_related = ("bot__owner",)
    search_fields = ("bot__name", "bot__owner__username", "sha256")
