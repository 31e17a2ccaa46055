from django import template

register = template.Library()


@register.filter
def points(chance: float, matches: int = 1) -> float:
    """A sum of chances, as hundredths of a win in each match."""
    return 100 * chance / matches
