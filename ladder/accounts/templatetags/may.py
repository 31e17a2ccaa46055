"""For templates: `{% if user|acts_for:bot.owner_id %}`."""

from django import template

from ladder.accounts import may

register = template.Library()
register.filter("acts_for", may.act_for)
register.filter("may_set_assignments", may.set_assignments)
register.filter("may_administer", may.administer)
register.filter("may_mark", may.mark)
register.filter("may_change_class", may.change_class)
