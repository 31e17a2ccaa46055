"""What finished matches leave behind: one log, many logs, and a bot's own output."""

import hashlib
from collections.abc import Iterator

import msgspec
from django.http import HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from ladder.api.inputs import Whole, find
from ladder.api.log_format import LogSerializer
from ladder.api.matches import MatchFilterQuery, match_filter
from ladder.api.outputs import Output, page_of
from ladder.api.route import Operation, Route
from ladder.api.spreadsheet import saved_as
from ladder.api.streaming import long_download
from ladder.core.api.errors import Problem
from ladder.matches.listing import MatchFilter
from ladder.matches.logs import log_of, outputs_for
from ladder.matches.models import Match, Status

JSON_LINES = "application/x-ndjson"
MOST_LOGS = 10_000
BATCH = 100

LOGGED = Match.objects.with_players().select_related("stored_log")


class PrintSerializer(Output):
    step = serializers.IntegerField(help_text="An index into the log's `steps`.")
    text = serializers.CharField()


class SeatOutputSerializer(Output):
    seat = serializers.IntegerField()
    prints = PrintSerializer(many=True)
    error = serializers.CharField(help_text="Why it forfeited, with its traceback; else empty.")

    example = {"seat": 0, "prints": [{"step": 4, "text": "risk 0.31\n"}], "error": ""}


class ExportQuery(MatchFilterQuery):
    after = Whole(0, default=0, help_text="The `sequence` of the last log that you have.")
    limit = Whole(1, MOST_LOGS, default=MOST_LOGS, help_text="The most logs to send.")


class OneLog(Route):
    @Operation("download_log", returns={200: LogSerializer, 304: None}, errors=[410])
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The log of a finished match

        It has an ETag, so `If-None-Match` can give 304.
        """
        match = _finished(find(LOGGED, pk))
        line = _line(match)
        if not line:
            raise Problem("gone", f"The log of {match} was old, and this site has removed it.")
        # A deleted account changes its name in the log, so the tag follows the content.
        etag = f'"{hashlib.sha256(line).hexdigest()[:32]}"'
        headers = saved_as(f"{match.game}-{pk}.json") | {"ETag": etag}
        response = HttpResponse(line, content_type="application/json", headers=headers)
        cached = get_conditional_response(request, etag=etag, response=response)
        return cached if cached and cached.status_code == 304 else response


class MatchOutput(Route):
    @Operation("get_output", access="user", returns=page_of(SeatOutputSerializer), errors=[403])
    def get(self, request: Request, pk: int) -> Response:
        """What your bot printed in a finished match

        One row for each seat that is yours.
        """
        match = find(Match.objects.with_players(), pk)
        outputs = outputs_for(match, self.user)
        if not outputs:
            raise Problem("forbidden", f"Output is for a bot's owner, and you own none in {match}.")
        _finished(match)
        rows = [
            {
                "seat": seat,
                "prints": [{"step": step, "text": text} for step, text in output["prints"]],
                "error": output["error"],
            }
            for seat, output in outputs.items()
        ]
        return self.listing(rows, SeatOutputSerializer)


class Export(Route):
    @Operation("export_logs", query=ExportQuery, returns={(200, JSON_LINES): OpenApiTypes.STR})
    def get(self, request: Request) -> HttpResponseBase:
        """Export logs as JSON Lines

        One log a line, by rising `sequence`. Pass the last one as `after` to go on from there: no
        match is missed or sent twice. Fewer lines than `limit` mean that you are up to date.
        """
        wanted, after, limit = match_filter(self.query), self.query["after"], self.query["limit"]
        ids = wanted.logged_ids(after=after, limit=limit)
        lines, headers = _lines(wanted, ids, limit), saved_as("logs.jsonl")
        if len(ids) <= BATCH:  # a script that keeps up need not wait behind bulk exports
            return HttpResponse(lines, content_type=JSON_LINES, headers=headers)
        return long_download(request, lines, JSON_LINES, headers)


def _lines(wanted: MatchFilter, ids: list[int], limit: int) -> Iterator[bytes]:
    """Each query is short, and none is open while the client reads."""
    left, after = limit, 0
    for start in range(0, len(ids), BATCH):
        for match in LOGGED.filter(pk__in=ids[start : start + BATCH]).order_by("sequence"):
            after = match.sequence or after
            if line := _line(match):
                left -= 1
                yield line
    # Retention took some logs meanwhile. A short page would tell the client that it is up to date.
    if left and len(ids) == limit:
        yield from _lines(wanted, wanted.logged_ids(after=after, limit=left), left)


def _line(match: Match) -> bytes:
    log = log_of(match)
    return b"" if log is None else msgspec.json.encode(log) + b"\n"


def _finished(match: Match) -> Match:
    if match.status != Status.FINISHED:
        raise Problem("unfinished", f"Match {match.pk} has not finished: it is {match.status}.")
    return match
