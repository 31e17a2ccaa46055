"""The API's routes for matches, their logs and a bot's own output."""

import hashlib
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.decorators import action
from rest_framework.mixins import RetrieveModelMixin
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from engine.log import Log
from ladder.core.api.paging import OnePage
from ladder.core.api.schema import errors
from ladder.core.api.streaming import long_download
from ladder.core.api.views import ViewSet, routes
from ladder.core.errors import Refused
from ladder.core.spreadsheet import CSV, saved_as
from ladder.matches import export
from ladder.matches.listing import MatchFilter
from ladder.matches.log_schema import LogSerializer
from ladder.matches.logs import log_of, outputs_for
from ladder.matches.models import Match, Status
from ladder.matches.serializers import (
    ExportQuery,
    MatchQuery,
    MatchSerializer,
    SeatOutputSerializer,
)

JSON_LINES = "application/x-ndjson"


class MatchPages(OnePage):
    """As `NewestFirst`, for a `MatchFilter`, which knows the quickest way to each page."""

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        page = queryset.page(size=view.query["limit"], before=view.query.get("before"))
        self.link_next(request, "before", page.next_before)
        return list(page.matches)


@extend_schema_view(retrieve=extend_schema("get_match", summary="One match"))
class MatchViewSet(RetrieveModelMixin, ViewSet):
    queryset = Match.objects.all()
    serializer_class = MatchSerializer
    pagination_class = MatchPages
    list_query_class = MatchQuery

    @extend_schema("list_matches")
    def list(self, request: Request) -> HttpResponseBase:
        """List matches

        The newest first. CSV is not paged: it has every match that passes the filters.
        """
        wanted = _match_filter(self.query)
        if not self.wants_csv:
            return self.show_page(wanted)
        chunks = export.results_csv(request, wanted, self.query.get("before"))
        return long_download(request, chunks, CSV, saved_as("matches.csv"))

    @extend_schema("download_log", responses={200: LogSerializer, 304: None, **errors(410)})
    @action(detail=True, queryset=Match.objects.with_logs())
    def log(self, request: Request, pk: int) -> HttpResponseBase:
        """The log of a finished match

        It has an ETag, so `If-None-Match` can give 304.
        """
        match = self.get_object()
        line = export.log_line(public_log(match))
        # A deleted account changes its name in the log, so the tag follows the content.
        etag = f'"{hashlib.sha256(line).hexdigest()[:32]}"'
        headers = saved_as(f"{match.game}-{pk}.json") | {"ETag": etag}
        response = HttpResponse(line, content_type="application/json", headers=headers)
        cached = get_conditional_response(request, etag=etag, response=response)
        return cached if cached and cached.status_code == 304 else response

    @extend_schema("get_output", responses={200: SeatOutputSerializer(many=True), **errors(403)})
    @action(
        detail=True,
        permission_classes=[IsAuthenticated],
        serializer_class=SeatOutputSerializer,
        pagination_class=OnePage,
    )
    def output(self, request: Request, pk: int) -> Response:
        """What your bot printed in a finished match

        One row for each seat that is yours.
        """
        match = self.get_object()
        outputs = outputs_for(match, self.user)
        if not outputs:
            message = f"Output is for a bot's owner, and you own none in {match}."
            raise Refused(message, code="forbidden")
        _check_finished(match)
        rows = [
            {
                "seat": seat,
                "prints": [{"step": step, "text": text} for step, text in output["prints"]],
                "error": output["error"],
            }
            for seat, output in outputs.items()
        ]
        return self.show_page(rows)


class LogViewSet(ViewSet):
    list_query_class = ExportQuery

    @extend_schema("export_logs", responses={(200, JSON_LINES): OpenApiTypes.STR})
    def list(self, request: Request) -> HttpResponseBase:
        """Export logs as JSON Lines

        One log a line, by rising `sequence`. Pass the last one as `after` to go on from there: no
        match is missed or sent twice. Fewer lines than `limit` mean that you are up to date.
        """
        wanted, after, limit = _match_filter(self.query), self.query["after"], self.query["limit"]
        ids = wanted.logged_ids(after=after, limit=limit)
        lines, headers = export.log_lines(wanted, ids, after, limit), saved_as("logs.jsonl")
        if len(ids) <= export.BATCH:  # a script that keeps up need not wait for a place
            return HttpResponse(lines, content_type=JSON_LINES, headers=headers)
        return long_download(request, lines, JSON_LINES, headers)


def _match_filter(query: Mapping[str, Any]) -> MatchFilter:
    given = {field.name: query.get(field.name) for field in fields(MatchFilter)}
    return MatchFilter(**{name: getattr(value, "pk", value) for name, value in given.items()})


def public_log(match: Match) -> Log:
    """Or else a refusal that says why there is none."""
    _check_finished(match)
    if (log := log_of(match)) is None:
        raise Refused(f"The log of {match} was old, and this site has removed it.", code="gone")
    return log


def _check_finished(match: Match) -> None:
    if match.status != Status.FINISHED:
        raise Refused(
            f"Match {match.pk} has not finished: it is {match.status}.", code="unfinished"
        )


urlpatterns = routes(match=("matches", MatchViewSet), log=("logs", LogViewSet))
