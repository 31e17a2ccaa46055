"""Keeps the keys of links, such as a claim's or an invitation's, out of the log."""

import logging

from django.urls import Resolver404, resolve

# The parts of a route that may hold one. A `pk` that is no number is a key too, as a table's is.
KEYS = ("key", "pk")


class WithoutKeys(logging.Filter):
    """Django quotes the path of each request that ends in a fault or in a 503."""

    def filter(self, record: logging.LogRecord) -> bool:
        if request := getattr(record, "request", None):
            for key in _keys_in(request.path_info):
                record.msg, record.args = record.getMessage().replace(f"{key}/", "…/"), None
        return True


def _keys_in(path: str) -> list[str]:
    try:
        parts = resolve(path).kwargs
    except Resolver404:
        return []
    return [str(parts[name]) for name in KEYS if name in parts and type(parts[name]) is not int]
