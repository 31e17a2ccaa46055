"""A series as a small card. A bracket has up to a thousand, which templates draw too slowly."""

from django import template
from django.utils.html import escape
from django.utils.safestring import mark_safe

from ladder.tournaments.drawing import Node, halves
from ladder.tournaments.models import Entry
from ladder.tournaments.overview import Line, Side

register = template.Library()


@register.simple_tag(takes_context=True)
def series_card(context: template.Context, line: Line) -> str:
    return _Cards(context).series(line, "Rematch" if line.rematch else "")


@register.simple_tag(takes_context=True)
def bracket_node(context: template.Context, node: Node) -> str:
    """A series of a bracket, with all those that lead to it."""
    return _Cards(context).node(node)


class _Cards:
    """Only a bot's name is a user's text, and `_name` escapes it."""

    def __init__(self, context: template.Context) -> None:
        self._reader_id = context["user"].pk
        self._names: dict[int, str] = {}

    def node(self, node: Node) -> str:
        caption = f"Series {node.number}"
        card = self.series(node.line, caption) if node.line else self._awaited(node, caption)
        feeders = "".join(map(self.node, node.feeders))
        feeders = feeders and f'<div class="feeders">{feeders}</div>'
        return mark_safe(f'<div class="node">{feeders}{card}</div>')

    def series(self, line: Line, caption: str) -> str:
        link = f' href="{line.fixture.get_absolute_url()}"' if line.fixture.second_id else ""
        live = " live" if line.status == "running" else ""
        return mark_safe(
            f'<a class="series {line.status}"{link}><span class="caption"><span>{caption}</span>'
            f'<span class="note{live}">{line.note}</span></span>'
            f"{''.join(map(self._side, line.sides))}</a>"
        )

    def _side(self, side: Side) -> str:
        mine = " mine" if side.entry.version.bot.owner_id == self._reader_id else ""
        unplayed = "✓" if side.outcome == "won" else ""
        return (
            f'<span class="side {side.outcome}{mine}">{self._name(side.entry)}'
            f'<span class="score">{unplayed if side.score is None else halves(side.score)}</span>'
            f'<span class="visually-hidden">{side.outcome}</span></span>'
        )

    def _awaited(self, node: Node, caption: str) -> str:
        names = (
            self._name(each)
            if isinstance(each, Entry)
            else f'<span class="seed"></span><span class="who muted">{each}</span>'
            for each in node.awaited
        )
        sides = "".join(f'<span class="side">{name}</span>' for name in names)
        head = f'<span class="caption"><span>{caption}</span></span>'
        return f'<div class="series awaited">{head}{sides}</div>'

    def _name(self, entry: Entry) -> str:
        if entry.pk not in self._names:
            bot, number = escape(entry.version.bot), entry.version.number
            self._names[entry.pk] = (
                f'<span class="seed"><span class="visually-hidden">Seed </span>{entry.seed}</span>'
                f'<span class="who" title="{bot} v{number}"><bdi>{bot}</bdi>'
                f" <small>v{number}</small></span>"
            )
        return self._names[entry.pk]
