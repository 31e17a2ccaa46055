"""How pages name a version."""

from django import template

from ladder.core.templatetags.parts import bot_name
from ladder.roster.models import Version
from ladder.roster.players import Player

register = template.Library()


@register.filter
def named(version: Version | Player) -> str:
    """With a link to its page."""
    url = version.get_absolute_url()
    if isinstance(version, Player):
        return bot_name(version.owner, version.name, version.version_number, url)
    return bot_name(version.bot.owner.username, version.bot.name, version.number, url)
