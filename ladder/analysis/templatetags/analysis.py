from django import template

register = template.Library()


@register.filter
def percentage(chance: float, matches: int = 1) -> float:
    """A chance in per cent, or a sum of chances in per cent a match."""
    return 100 * chance / matches
