"""The ways to a table, for other apps' pages."""

from typing import Any

from django import template
from django.conf import settings

from engine import Game
from engine.registry import find_game
from ladder.roster.models import Version
from ladder.tables import admission

register = template.Library()


@register.inclusion_tag("tables/play_buttons.html")
def play_buttons(game: Game) -> dict[str, Any]:
    """A button for each strength of the house, and one for friends. With one seat, just one."""
    return {"game": game, "strengths": admission.strengths(game.name)} if settings.TABLES else {}


@register.inclusion_tag("tables/play_against.html", takes_context=True)
def play_against(context: template.Context, version: Version | None) -> dict[str, Any]:
    """A button, if the reader may play this version."""
    game = version and find_game(version.bot.game)
    if not (version and game and game.seats > 1 and settings.TABLES):
        return {}
    open_to_reader = admission.opponents(admission.visitor_of(context["request"]), version.bot.game)
    return {"version": version} if open_to_reader.filter(pk=version.pk).exists() else {}
