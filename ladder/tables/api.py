"""The API's routes for tables."""

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.decorators import action
from rest_framework.mixins import RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from ladder.core.api.schema import errors
from ladder.core.api.views import ViewSet, routes
from ladder.core.errors import Refused
from ladder.core.spreadsheet import saved_as
from ladder.tables import playing, services
from ladder.tables.models import Status, Table, Visitor
from ladder.tables.serializers import (
    NewTableSerializer,
    TableActionSerializer,
    TableLogSerializer,
    TableSerializer,
)

CHANGED = {200: TableSerializer, **errors(403, 409)}


@extend_schema_view(retrieve=extend_schema("get_table", summary="A table, as your seat sees it"))
class TableViewSet(RetrieveModelMixin, ViewSet):
    queryset = Table.objects.with_seats()
    serializer_class = TableSerializer
    lookup_value_converter = "slug"

    @extend_schema(
        "open_table",
        request=NewTableSerializer,
        responses={201: TableSerializer, **errors(403, 409)},
    )
    def create(self, request: Request) -> Response:
        """Open a table

        You sit in seat 0. The match changes no rating.
        """
        body = self.body(NewTableSerializer)
        opponents = body.get("opponents", [body.get("opponent")])
        table = services.open_table(Visitor(self.user), game=body["game"], opponents=opponents)
        return self.show(table.afresh(), 201)

    @extend_schema("join_table", responses=CHANGED)
    @action(["post"], detail=True)
    def join(self, request: Request, pk: str) -> Response:
        """Take a free seat at a friend's table"""
        services.join(self.get_object(), Visitor(self.user))
        return self.show(self.get_object())

    @extend_schema("act_at_table", request=TableActionSerializer, responses=CHANGED)
    @action(["post"], detail=True)
    def actions(self, request: Request, pk: str) -> Response:
        """Play an action

        If `step` is no longer the next one, the answer is 409. So it is safe to send again.
        Where seats move at once, each sends the same `step`, in any order.
        """
        table, body = self.get_object(), self.body(TableActionSerializer)
        playing.act(table, Visitor(self.user), step=body["step"], actions=[body["action"]])
        return self.show(self.get_object())

    @extend_schema("resign_table", responses=CHANGED)
    @action(["post"], detail=True)
    def resign(self, request: Request, pk: str) -> Response:
        """Resign

        Between two rivals for a win, that ends the match. In any other game a stand-in plays on.
        Before your first move it only closes the table, unless other people can play on.
        """
        services.resign(self.get_object(), Visitor(self.user))
        return self.show(self.get_object())

    @extend_schema("download_table_log", responses={200: TableLogSerializer})
    @action(detail=True)
    def log(self, request: Request, pk: str) -> Response:
        """The log of a finished table"""
        table = self.get_object()
        if table.status != Status.FINISHED:
            raise Refused(f"{table} has not finished: it is {table.status}.", code="unfinished")
        return Response(table.log(), headers=saved_as(f"{table.game}-{pk}.json"))


urlpatterns = routes(table=("tables", TableViewSet))
