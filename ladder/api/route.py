"""The base of every route. An operation is declared once, for its checks and for the schema."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, TypeVar

from django.conf import settings
from django.db.models import QuerySet
from rest_framework.authentication import BaseAuthentication
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import FormParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from ladder.accounts.models import User
from ladder.api import rate_limit
from ladder.api.authentication import Credentials
from ladder.api.inputs import Input, JSONParser
from ladder.core.api.errors import Problem

Method = TypeVar("Method", bound=Callable[..., object])


@dataclass(frozen=True)
class Operation:
    """Decorates a route's method, whose docstring describes it in the schema.

    `returns` is a serializer, or a mapping to serializers from a status or (status, media type).
    `errors` are the statuses beyond those that follow from the rest. `access` defaults to
    "reader" for GET, which is anyone unless the site is private, and otherwise to "user".
    """

    name: str
    _: KW_ONLY
    returns: object
    query: type[Input] = Input
    body: type[Input] | None = None
    errors: Sequence[int] = ()
    access: Literal["anyone", "reader", "user"] | None = None

    def __call__(self, method: Method) -> Method:
        vars(method)["operation"] = self
        return method

    def needs_user(self, method: str) -> bool:
        access = self.access or ("reader" if method in ("GET", "HEAD") else "user")
        return access == "user" or (access == "reader" and settings.PRIVATE)


class AlwaysJSON(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, *args: Any, **kwargs: Any) -> Any:
        return renderers[0], renderers[0].media_type


class Route(APIView):
    """When a method runs, its caller is let in and `query` and `body` hold checked values."""

    authentication_classes: Sequence[type[BaseAuthentication]] = [Credentials]
    content_negotiation_class = AlwaysJSON
    parser_classes = [JSONParser, FormParser, MultiPartParser]
    http_method_names = ["get", "head", "post", "delete"]

    query: dict[str, Any]
    body: dict[str, Any]

    @property
    def default_response_headers(self) -> dict[str, str]:
        # An answer may depend on who asks, so no shared cache may keep it.
        return super().default_response_headers | {"Cache-Control": "private, no-cache"}

    def operation(self, method: str) -> Operation:
        if method not in self.allowed_methods:
            allowed = ", ".join(self.allowed_methods)
            raise Problem("method_not_allowed", f"This route takes only: {allowed}.")
        operation: Operation = getattr(self, method.lower()).operation
        return operation

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        method = str(request.method)
        operation = self.operation(method)
        # Where anyone may ask, a stale token must not stand in the way of getting a new one.
        if operation.access == "anyone":
            request.authenticators = []
        rate_limit.count(request)
        if operation.needs_user(method):
            _signed_in(request)
        self.query = operation.query.read(request.query_params)
        if operation.body:
            if "Transfer-Encoding" in request.headers:
                raise Problem("length_required", "Send the body whole, with a Content-Length.")
            self.body = operation.body.read(request.data)

    @property
    def user(self) -> User:
        """The caller. A visitor is refused."""
        return _signed_in(self.request)

    @property
    def wants_csv(self) -> bool:
        if "format" in self.query:
            return bool(self.query["format"] == "csv")
        return self.request.get_preferred_type(["application/json", "text/csv"]) == "text/csv"

    def show(self, value: object, serializer: type[Serializer[Any]], status: int = 200) -> Response:
        return Response(serializer(value, context={"request": self.request}).data, status)

    def rows(self, values: Iterable[object], serializer: type[Serializer[Any]]) -> list[Any]:
        return list(serializer(values, many=True, context={"request": self.request}).data)

    def listing(
        self,
        values: Iterable[object],
        serializer: type[Serializer[Any]],
        **following: int | None,
    ) -> Response:
        """`following` is the query parameter that gives the next page; its value None ends it."""
        next_url = None
        for name, value in following.items():
            if value is not None:
                next_url = replace_query_param(self.request.build_absolute_uri(), name, value)
        return Response({"results": self.rows(values, serializer), "next": next_url})

    def page(self, rows: QuerySet[Any], serializer: type[Serializer[Any]]) -> Response:
        """The page that a `PageQuery` asks for, newest first."""
        limit = self.query["limit"]
        if "before" in self.query:
            rows = rows.filter(pk__lt=self.query["before"])
        found = list(rows.order_by("-pk")[: limit + 1])
        before = found[limit - 1].pk if len(found) > limit else None
        return self.listing(found[:limit], serializer, before=before)


def _signed_in(request: Request) -> User:
    if isinstance(request.user, User):
        return request.user
    raise Problem(
        "unauthenticated",
        "This needs a token. Get one from POST /api/v1/tokens/, and send the header"
        " `Authorization: Bearer TOKEN`.",
    )
