"""The ways to a table, for other apps' pages."""

from typing import Any

from django import template
from django.conf import settings

from engine import Game
from ladder.roster.models import Version
from ladder.tables import opponents
from ladder.tables.visitors import visitor_of

register = template.Library()


@register.inclusion_tag("tables/play_buttons.html")
def play_buttons(game: Game) -> dict[str, Any]:
    """A button for each strength of the house, and one for a friend."""
    return {"game": game, "strengths": opponents.strengths(game.name)} if settings.TABLES else {}


@register.inclusion_tag("tables/play_against.html", takes_context=True)
def play_against(context: template.Context, version: Version | None) -> dict[str, Any]:
    """A button, if the reader may play this version."""
    if not (version and settings.TABLES):
        return {}
    open_to_reader = opponents.open_to(visitor_of(context["request"]), version.bot.game)
    return {"version": version} if open_to_reader.filter(pk=version.pk).exists() else {}
