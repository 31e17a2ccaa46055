"""`{% drawing game as it %}`: the static names of a game's `it.script` and `it.sheet`."""

from django import template

from engine.registry import find_game, offered_names
from ladder.viewer.drawings import STATIC, Drawing, drawing_of

register = template.Library()


@register.simple_tag
def drawing(name: str) -> Drawing:
    own = drawing_of(find_game(name))
    is_served = name in offered_names() or (STATIC / own.script).exists()
    return own if is_served else drawing_of(None)
