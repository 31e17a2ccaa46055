"""The editor's page."""

from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from bots.bundle import Bundle
from bots.house import pinned_bot, starter_source
from engine import load_game
from engine.registry import offered_games, offered_names
from ladder.accounts.models import User
from ladder.accounts.views import member
from ladder.assignments.uploads import hands_in_to, taken_by
from ladder.core.errors import Refused
from ladder.core.queries import id_in
from ladder.editor import code, trials
from ladder.editor.completion import view_keys
from ladder.editor.drafts import drafts_of
from ladder.editor.models import Draft
from ladder.matches.models import Heartbeat
from ladder.matches.packing import unpack
from ladder.matches.turns import own_log
from ladder.roster.models import NAME_LENGTH, Version

VERSIONS_OFFERED = 15


class Opened(NamedTuple):
    owner: User
    name: str = ""
    base: Version | None = None
    draft: Draft | None = None


@login_required
def start(request: HttpRequest) -> HttpResponse:
    """For the game of the latest draft, or else of an assignment, or else the site's first."""
    user = member(request)
    games = [
        *drafts_of(user).values_list("game", flat=True),
        *(each.assignment.game for each in taken_by(user)),
        *offered_names(),
    ]
    if game := next((each for each in games if each in offered_names()), None):
        return write(request, game)
    raise Refused("This site has no games yet.", code="unavailable")


@login_required
def write(request: HttpRequest, game: str) -> HttpResponse:
    user, rules = member(request), load_game(game)
    moment = _moment(request, game)
    owner, name, base, draft = _opened(request, game, moment)
    bundle = code.bundle_of(base) if base else Bundle({"bot.py": starter_source(game).encode()})
    if bundle.runtime != "python":
        raise Refused(f"{base} is WebAssembly, and the editor is for Python.", code="conflict")
    context = {
        "game": rules,
        "games": offered_games(),
        "owner": owner,
        "name": name,
        "name_length": NAME_LENGTH,
        "draft": draft,
        "drafts": drafts_of(user).filter(game=game),
        "versions": code.own_versions(user, game).order_by("-pk")[:VERSIONS_OFFERED],
        "opponents": trials.opponents(user, game),
        "usual_opponent": pinned_bot(game),
        "sandbox_problem": Heartbeat.objects.sandbox_problem(),
        "opened": {
            "user": user.pk,
            "game": game,
            "owner": owner.username,
            "base": base and base.pk,
            "draft": draft and draft.pk,
            "revision": draft.revision if draft else 0,
            "sources": unpack(draft.sources) if draft else code.sources_of(bundle),
            "entry": bundle.entry,
            "dataFiles": code.data_files(bundle),
            "viewKeys": view_keys(rules),
            "handIns": [each.pk for each in hands_in_to(user, game, owner)],
            "moment": moment,
            "limitMb": settings.UPLOAD_LIMITS.upload_mb,
        },
    }
    return render(request, "editor/write.html", context)


def _moment(request: HttpRequest, game: str) -> dict[str, Any] | None:
    """The step of one of the user's matches that the address names, for the page to open at."""
    if (pk := id_in(request, "match")) is None:
        return None
    seat = id_in(request, "seat") or 0
    log = own_log(member(request), pk, seat)
    trials.check_rules(log, game)
    return {
        "id": pk,
        "seat": seat,
        "step": id_in(request, "step") or 0,
        "version": log["players"][seat]["version_id"],
        "replay": reverse("matches:replay", args=[pk]),
        "log": reverse("api:match-log", args=[pk]),
        "turns": reverse("matches:turn", args=[pk]),
    }


def _present_code(user: User, played: Version) -> Opened:
    """The newest version of that bot, or a draft of it that was changed since."""
    bot = played.bot
    newest = Version.objects.filter(bot=bot).latest("pk")
    own = drafts_of(user).filter(owner=bot.owner, game=bot.game, name__iexact=bot.name)
    if draft := own.filter(changed__gt=newest.created).first():
        return Opened(draft.owner, draft.name, draft.base, draft)
    return Opened(bot.owner, bot.name, newest)


def _opened(request: HttpRequest, game: str, moment: dict[str, Any] | None) -> Opened:
    """What the address asks for, or else the latest draft, or else the starter."""
    user = member(request)
    if pk := id_in(request, "version"):
        version = code.own_version(user, game, pk)
        return Opened(version.bot.owner, version.bot.name, version)
    drafts = drafts_of(user).filter(game=game)
    if pk := id_in(request, "draft"):
        drafts = drafts.filter(pk=pk)
    elif moment:
        return _present_code(user, code.own_version(user, game, moment["version"]))
    if "starter" not in request.GET and (draft := drafts.first()):
        return Opened(draft.owner, draft.name, draft.base, draft)
    if pk:
        raise Refused("You have no such draft. It may have been deleted.", code="not_found")
    return Opened(user if request.GET.get("starter") == "alone" else user.default_owner)
