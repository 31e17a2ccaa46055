"""`{% drawing game as it %}`: the static names of a game's `it.script` and `it.sheet`."""

from functools import cache

from django import template
from django.templatetags.static import static
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from engine.registry import find_game, offered_names
from ladder.viewer.drawings import STATIC, Drawing, drawing_of, modules_of

register = template.Library()


@register.simple_tag
def drawing(name: str) -> Drawing:
    own = drawing_of(find_game(name))
    is_served = name in offered_names() or (STATIC / own.script).exists()
    return own if is_served else drawing_of(None)


@register.simple_tag
@cache
def preload(script: str, game: str) -> SafeString:
    """Links that fetch a script's modules and a game's all at once, and not level by level."""
    addresses = ([static(name)] for name in modules_of(script, drawing(game)))
    return format_html_join("\n", '<link rel="modulepreload" href="{}">', addresses)
