"""How pages name a version."""

from django import template

from ladder.core.templatetags.parts import bot_name
from ladder.roster.models import Version

register = template.Library()


@register.filter
def named(version: Version) -> str:
    """With a link to its page."""
    bot = version.bot
    return bot_name(bot.owner.username, bot.name, version.number, version.get_absolute_url())
