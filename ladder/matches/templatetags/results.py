"""Filters for results. Tables repeat them in every row, so they build their own markup."""

from typing import Protocol

from django import template
from django.utils.html import format_html, format_html_join

from ladder.matches.endings import reason_words
from ladder.matches.models import Match

register = template.Library()


class Results(Protocol):
    wins: int
    draws: int
    losses: int


@register.filter
def ending(match: Match) -> str:
    return reason_words(match.game, match.reason)


@register.filter
def score(match: Match) -> str:
    if match.sequence is None:
        return "vs"
    return {0: "1–0", 1: "0–1", None: "½–½"}[match.winner]


@register.filter
def split(results: Results) -> str:
    """Wins, draws and losses as the parts of one bar. Their numbers must stand beside it."""
    total = results.wins + results.draws + results.losses
    parts = {"lost": total, "drawn": results.wins + results.draws, "won": results.wins}
    layers = ((name, round(100 * count / (total or 1), 1)) for name, count in parts.items())
    return format_html(
        '<svg class="split" aria-hidden="true">{}</svg>',
        format_html_join("", '<rect class="{}" width="{}%" height="100%"/>', layers),
    )
