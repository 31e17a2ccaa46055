from typing import Any

from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request


class AlwaysJSON(DefaultContentNegotiation):
    """An error is JSON whatever was asked for. A route that has CSV looks at `wants_csv`."""

    def select_renderer(self, request: Request, renderers: Any, *args: Any, **kwargs: Any) -> Any:
        return renderers[0], renderers[0].media_type
