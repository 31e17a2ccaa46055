"""A series as a small card. A bracket has up to a thousand, which templates draw too slowly."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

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
        link = line.fixture.second and format_html(' href="{}"', line.fixture.get_absolute_url())
        return format_html(
            '<a class="series {}"{}><span class="caption"><span>{}</span>'
            '<span class="note{}">{}</span></span>{}</a>',
            *(line.status, link or "", caption),
            *(" live" if line.status == "running" else "", line.note),
            mark_safe("".join(map(self._side, line.sides))),
        )

    def _side(self, side: Side) -> str:
        """Only the name holds a user's text, and it is escaped already."""
        mine = " mine" if side.entry.version.bot.owner_id == self._reader_id else ""
        unplayed = "✓" if side.outcome == "won" else ""
        return (
            f'<span class="side {side.outcome}{mine}">{self._name(side.entry)}'
            f'<span class="score">{unplayed if side.score is None else halves(side.score)}</span>'
            f'<span class="visually-hidden">{side.outcome}</span></span>'
        )

    def _awaited(self, node: Node, caption: str) -> SafeString:
        names = (
            self._name(each)
            if isinstance(each, Entry)
            else format_html('<span class="seed"></span><span class="who muted">{}</span>', each)
            for each in node.awaited
        )
        return format_html(
            '<div class="series awaited"><span class="caption"><span>{}</span></span>{}</div>',
            caption,
            mark_safe("".join(f'<span class="side">{name}</span>' for name in names)),
        )

    def _name(self, entry: Entry) -> str:
        if entry.pk not in self._names:
            version = entry.version
            self._names[entry.pk] = format_html(
                '<span class="seed"><span class="visually-hidden">Seed </span>{}</span>'
                '<span class="who" title="{}"><bdi>{}</bdi> <small>v{}</small></span>',
                *(entry.seed, version, version.bot, version.number),
            )
        return self._names[entry.pk]
