"""The class table, as a page and as CSV."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from engine.registry import offered_names
from ladder.accounts import may
from ladder.classes.guards import check_reader
from ladder.core import spreadsheet
from ladder.core.errors import Refused
from ladder.core.queries import paginate
from ladder.ratings.leaderboard import figure_names, is_by_score
from ladder.site import class_table

MEMBERS_A_PAGE = 200


@login_required
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    check_reader(request.user)
    game = request.GET.get("game") or class_table.busiest_game()
    if game is None or game not in offered_names():
        raise Refused("This site does not offer that game.")
    members = class_table.members(game)
    students = [each for each in members if each.user.is_active and not may.mark(each.user)]
    context = {
        "game": game,
        "by_score": is_by_score(game),
        "page": paginate(request, members, MEMBERS_A_PAGE),
        "students": len(students),
        "without_bot": [each.user for each in students if not each.best],
    }
    return render(request, "site/class.html", context)


@login_required
@require_safe
def download(request: HttpRequest, game: str) -> HttpResponse:
    check_reader(request.user)
    last_upload = f"last_upload ({timezone.get_current_timezone_name()})"
    figures = figure_names(by_score=is_by_score(game))
    rows = [
        {
            "member": member.user.username,
            "staff": member.user.is_staff,
            "working_bot": member.best is not None,
            "state": member.state,
            "bot": member.best and str(member.best.bot),
            "version": member.best and member.best.number,
            **{figure: getattr(member.rating, figure, None) for figure in figures},
            last_upload: member.last_upload,
        }
        for member in class_table.members(game)
    ]
    columns = ("member", "staff", "working_bot", "state", "bot", "version", *figures, last_upload)
    return spreadsheet.download(f"class-{game}.csv", columns, rows)
