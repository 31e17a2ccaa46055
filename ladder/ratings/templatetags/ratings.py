"""Filters for ratings. Tables repeat them in every row, so they build their own markup."""

from functools import lru_cache

from django import template
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from engine.registry import find_game
from ladder.matches.models import Kind
from ladder.ratings.charts import Scale
from ladder.ratings.leaderboard import Rival, Row
from ladder.ratings.models import EloOrScore, Season, Standing

register = template.Library()


@register.filter
def elo(value: float) -> str:
    return str(round(value)).replace("-", "−")


@register.filter
def signed(value: float) -> str:
    return f"+{elo(value)}" if round(value) > 0 else elo(value)


@register.filter
def version_url(row: Row | Rival | Standing) -> str:
    return reverse("bot", args=[row.bot_id], query={"v": row.version_number})


@register.simple_tag
def rated_matches_url(version_id: int, game: str, season: Season | None = None) -> str:
    """The list of the matches behind a version's rating, today or as a season closed."""
    query: dict[str, int | str] = {"version": version_id, "kind": Kind.LADDER}
    if season:
        query |= {"rules": season.rules, "until": season.closed_at.isoformat()}
    elif today := find_game(game):
        query["rules"] = today.rules
    return reverse("matches:list", query=query)


@register.filter
def figure(rating: EloOrScore) -> str:
    """Its Elo or its mean score."""
    return "–" if rating.figure is None else _in_its_unit(rating, rating.figure)


@register.filter
def margin(rating: EloOrScore) -> str:
    """Half the width of the 95% interval."""
    return "" if rating.figure is None else f"±{_in_its_unit(rating, rating.margin)}"


@register.filter
def bounds(rating: EloOrScore) -> str:
    if rating.figure is None:
        return ""
    return f"{_in_its_unit(rating, rating.low)} to {_in_its_unit(rating, rating.high)}"


@register.filter
def rounded(value: float, size: float | None = None) -> str:
    """With the decimals that suit a number of its own size, or of that one."""
    decimals = sum(abs(value if size is None else size) < limit for limit in (1, 10, 1000))
    return f"{value:z.{decimals}f}".replace("-", "−")


def _in_its_unit(rating: EloOrScore, value: float) -> str:
    return rounded(value, abs(rating.figure) + rating.margin) if rating.elo is None else elo(value)


@register.simple_tag
def interval(scale: Scale, middle: float, low: float, high: float) -> str:
    """A dot on a bar, over the scale's grid."""
    return format_html(
        '<svg class="interval" role="img" aria-label="{} to {}">{}'
        '<line class="range" x1="{}%" x2="{}%" y1="50%" y2="50%"/>'
        '<circle cx="{}%" cy="50%" r="4"/></svg>',
        *(rounded(low), rounded(high), _grid(scale)),
        *map(scale.at, (low, high, middle)),
    )


@lru_cache(maxsize=16)
def _grid(scale: Scale) -> str:
    places = ((place,) for _, place in scale.ticks())
    return format_html_join("", '<line x1="{0}%" x2="{0}%" y2="100%"/>', places)
