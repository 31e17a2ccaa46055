"""`{% drawing game as it %}`: the static names of a game's `it.script` and `it.sheet`."""

from functools import cache

from django import template
from django.templatetags.static import static
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from engine.registry import find_game
from ladder.viewer.drawings import Drawing, drawing_of, modules_of, served_games

register = template.Library()


@register.simple_tag
def drawing(name: str) -> Drawing:
    return drawing_of(find_game(name) if name in served_games() else None)


@register.simple_tag
@cache
def preload(script: str, game: str) -> SafeString:
    """Links that fetch a script's modules and a game's all at once, and not level by level."""
    addresses = ([static(name)] for name in modules_of(script, drawing(game)))
    return format_html_join("\n", '<link rel="modulepreload" href="{}">', addresses)
