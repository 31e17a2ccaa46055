"""The paths that pages link to again and again."""

from functools import lru_cache

from django.urls import get_script_prefix, reverse


def path_to(route: str, *arguments: int | str, **query: int) -> str:
    """As `reverse`, which is slow enough to show in a long table, but remembered."""
    return _path_to(get_script_prefix(), route, *arguments, **query)


@lru_cache(maxsize=4096)
def _path_to(prefix: str, route: str, *arguments: int | str, **query: int) -> str:
    """`reverse` finds the prefix itself. Here it only keeps each prefix's paths apart."""
    return reverse(route, args=arguments, query=query)
