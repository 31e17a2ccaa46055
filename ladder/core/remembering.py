"""Answers that are slow to make and never change, such as the replay of a finished match."""

import gzip
import hashlib
import json
import threading
from collections.abc import Callable
from typing import ParamSpec
from weakref import WeakValueDictionary

import msgspec
from django.core.cache.backends.locmem import LocMemCache
from django.http import HttpRequest, HttpResponse

Arguments = ParamSpec("Arguments")

# Each web process has its own. Compressed, the replay of a very long match is about 200 KB.
_answers = LocMemCache("answers", {"TIMEOUT": 3600, "OPTIONS": {"MAX_ENTRIES": 100}})
_making: WeakValueDictionary[str, threading.RLock] = WeakValueDictionary()


def json_made_once(
    request: HttpRequest,
    make: Callable[Arguments, object],
    *args: Arguments.args,
    **kwargs: Arguments.kwargs,
) -> HttpResponse:
    """`make` must depend on its arguments alone, and those must be plain data."""
    key = hashlib.sha256(msgspec.json.encode([make.__qualname__, args, kwargs])).hexdigest()
    with _making.setdefault(key, threading.RLock()):
        if (packed := _answers.get(key)) is None:
            packed = gzip.compress(json.dumps(make(*args, **kwargs)).encode(), compresslevel=6)
            _answers.set(key, packed)
    headers = {"Content-Type": "application/json", "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return HttpResponse(packed, headers=headers | {"Content-Encoding": "gzip"})
    return HttpResponse(gzip.decompress(packed), headers=headers)
