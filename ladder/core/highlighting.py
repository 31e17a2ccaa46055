"""Source code as HTML."""

import time
from collections.abc import Iterator
from typing import Any

import pygments
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.token import Text
from pygments.util import ClassNotFound

PATIENCE_SECONDS = 0.3


def highlight(source: str, language: str) -> SafeString:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        return escape(source)

    def tokens() -> Iterator[tuple[Any, str]]:
        # Some text takes a lexer quadratic time, and anyone may publish code.
        deadline = time.thread_time() + PATIENCE_SECONDS
        for start, kind, text in lexer.get_tokens_unprocessed(source):
            if time.thread_time() > deadline:
                yield Text, source[start:]
                return
            yield kind, text

    return mark_safe(pygments.format(tokens(), HtmlFormatter(nowrap=True)))
