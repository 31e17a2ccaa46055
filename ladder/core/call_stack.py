"""Room on Python's call stack for a whole request.

CPython keeps calls in chunks of 16 KB. It gets a chunk from the kernel when a call does not fit,
and gives it back when that call returns. Templates nest deeply, so a table's rows can lie on the
edge of a chunk, and the page then pays for a new one thousands of times.
"""

from django.http import HttpRequest
from django.http.response import HttpResponseBase

from ladder.core.handlers import View

# A call that claims so many slots gets a chunk of twice that size, and the rest is free for others.
SLOTS = 2**15


def roomy_stack(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        return get_response(request)

    middleware.__code__ = middleware.__code__.replace(co_stacksize=SLOTS)
    return middleware
