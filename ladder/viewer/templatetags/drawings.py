"""`{% drawing game as it %}`: the static names of a game's `it.script` and `it.sheet`."""

from functools import cache

from django import template
from django.templatetags.static import static
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from engine import Game
from ladder.viewer.drawings import Drawing, drawing_of, modules_of

register = template.Library()


@register.simple_tag
def drawing(game: Game) -> Drawing:
    return drawing_of(game)


@register.simple_tag
@cache
def preload(script: str, game: Game) -> SafeString:
    """Links that fetch a script's modules and a game's all at once, and not level by level."""
    addresses = ([static(name)] for name in modules_of(script, drawing(game)))
    return format_html_join("\n", '<link rel="modulepreload" href="{}">', addresses)
