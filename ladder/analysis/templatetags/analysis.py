from typing import Any

from django import template

from ladder.analysis.habits import findings_on
from ladder.core.queries import id_in
from ladder.roster.models import Version

register = template.Library()


@register.inclusion_tag("analysis/findings.html", takes_context=True)
def why_it_loses(context: template.Context, version: Version) -> dict[str, Any]:
    """What a version gives away. It keeps itself up to date until every match is analysed."""
    findings = findings_on(version, before=id_in(context["request"], "before"))
    return {"version": version, "findings": findings, "habits": findings.habits}


@register.filter
def points(chance: float, matches: int = 1) -> float:
    """A sum of chances, as hundredths of a win in each match."""
    return 100 * chance / matches
