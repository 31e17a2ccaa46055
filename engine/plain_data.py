"""Plain data: what JSON brings back just as it was. A view must be that, to reach a bot."""

from collections.abc import Mapping
from math import isfinite
from typing import Any


def not_plain(holder: Mapping[str, Any], label: str) -> str | None:
    """A sentence about the first part that is not plain. `label.format(key)` names a part."""
    for key, part in holder.items():
        if fault := _fault(part, label.format(key)):
            return f"{fault} Use numbers, text, True, False, None, lists, and dicts with text keys."
    return None


def _fault(value: object, name: str) -> str | None:
    if type(value) is dict:
        if keys := [key for key in value if type(key) is not str]:
            return f"{name} has the key {keys[0]!r}, which is not text."
        parts = [*value.items()]
    elif type(value) is list:
        parts = [*enumerate(value)]
    elif type(value) is float and not isfinite(value):
        return f"{name} is {value}, which JSON lacks."
    elif value is None or type(value) in (bool, int, float, str):
        return None
    else:
        return f"{name} is of type {type(value).__name__}."
    return next(filter(None, (_fault(part, f"{name}[{key!r}]") for key, part in parts)), None)
