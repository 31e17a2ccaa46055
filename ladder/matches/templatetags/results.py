"""Filters for results."""

from typing import NamedTuple, Protocol

from django import template
from django.utils.html import format_html, format_html_join

from engine.registry import find_game
from ladder.matches.endings import reason_words
from ladder.matches.models import Match, Side

register = template.Library()


class Results(Protocol):
    wins: int
    draws: int
    losses: int


@register.filter
def ending(match: Match) -> str:
    return reason_words(match.game, match.reason)


class Headline(NamedTuple):
    """A result that reads from left to right, as in "ana beat bo" or "ana 150 : 140 bo"."""

    first: Side
    words: str
    others: list[Side]
    by_score: bool = False


@register.filter
def headline(match: Match) -> Headline:
    """The best come first."""
    if not match.finishes:
        return Headline(match.sides[0], "vs" if match.sides[1:] else "alone", match.sides[1:])
    first, *others = sorted(match.sides, key=lambda side: side.finish.place if side.finish else 0)
    best = sorted(match.finishes, key=lambda finish: finish.place)
    game = find_game(match.game)
    scored = all(finish.score is not None for finish in best)
    if scored and (game is None or game.ranked_by == "score"):
        scores = [points(each.score) for each in best]
        words = " : ".join(scores) if len(scores) == 2 else f"scored {scores[0]}"
        return Headline(first, words, others, by_score=True)
    return Headline(first, "drew with" if match.winner is None else "beat", others)


@register.filter
def points(score: float | None) -> str:
    """A score, with as many decimals as it needs, up to two."""
    if not isinstance(score, int | float):
        return ""
    return f"{score:z,.2f}".rstrip("0").rstrip(".").replace("-", "−")


@register.filter
def signed_points(lead: float) -> str:
    return f"+{points(lead)}" if round(lead, 2) > 0 else points(lead)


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
