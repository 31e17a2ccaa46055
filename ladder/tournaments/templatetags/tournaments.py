from django import template
from django.db.models import QuerySet

from ladder.roster.models import Bot
from ladder.tournaments.models import Entry
from ladder.tournaments.overview import figure

register = template.Library()
register.filter(figure)


@register.simple_tag
def trophies_of(bot: Bot) -> QuerySet[Entry]:
    """The entries with which this bot won a tournament, newest first, in one query."""
    won = Entry.objects.filter(version__bot=bot, champion=True)
    return won.select_related("tournament", "version").order_by("-tournament__ended")
