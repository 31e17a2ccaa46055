"""Filters for ratings and results. Tables repeat them in every row, so they build their markup."""

from functools import lru_cache

from django import template
from django.utils.html import format_html, format_html_join

from ladder.matches.models import Match, Series
from ladder.pages.charts import Scale
from ladder.pages.summaries import reason_words
from ladder.ratings.leaderboard import Rival
from ladder.ratings.models import Figures

register = template.Library()


@register.filter
def elo(value: float) -> str:
    return str(round(value)).replace("-", "−")


@register.filter
def signed(value: float) -> str:
    return f"+{elo(value)}" if round(value) > 0 else elo(value)


@register.filter
def doubt(rating: Figures) -> str:
    """Half the width of the 95% interval."""
    return f"±{(rating.elo_high - rating.elo_low) / 2:.0f}"


@register.filter
def ending(match: Match) -> str:
    return reason_words(match.game, match.reason)


@register.filter
def score(match: Match) -> str:
    if match.sequence is None:
        return "vs"
    return {0: "1–0", 1: "0–1", None: "½–½"}[match.winner]


@register.simple_tag
def interval(scale: Scale, middle: float, low: float, high: float) -> str:
    """A dot on a bar, over the scale's grid."""
    return format_html(
        '<svg class="interval" role="img" aria-label="{} to {}">{}'
        '<line class="range" x1="{}%" x2="{}%" y1="50%" y2="50%"/>'
        '<circle cx="{}%" cy="50%" r="4"/></svg>',
        *(elo(low), elo(high), _grid(scale)),
        *(scale.at(low), scale.at(high), scale.at(middle)),
    )


@lru_cache(maxsize=16)
def _grid(scale: Scale) -> str:
    places = ((place,) for _, place in scale.ticks())
    return format_html_join("", '<line x1="{0}%" x2="{0}%" y2="100%"/>', places)


@register.filter
def split(results: Rival | Series) -> str:
    """Wins, draws and losses as the parts of one bar. Their numbers must stand beside it."""
    total = results.wins + results.draws + results.losses
    parts = {"lost": total, "drawn": results.wins + results.draws, "won": results.wins}
    layers = ((name, round(100 * count / (total or 1), 1)) for name, count in parts.items())
    return format_html(
        '<svg class="split" aria-hidden="true">{}</svg>',
        format_html_join("", '<rect class="{}" width="{}%" height="100%"/>', layers),
    )
