from types import SimpleNamespace

import pytest

from ladder.challenges import services as challenges
from ladder.matches.models import Match
from ladder.ratings.seasons import close_season
from ladder.roster import services as roster
from tests.support import make

MARKUP = "<script>alert(1)</script>"


@pytest.fixture
def world(work):
    """A little of everything, with markup wherever a user may write, and each page's address."""
    owner = make.user("author")
    own, rival = make.version(owner, MARKUP, source=f"{make.RANDOM}# {MARKUP}\n"), make.version()
    roster.publish(user=owner, version=own)
    make.pairs(own, rival)
    challenge = challenges.start(challenger=owner, version=own, opponent=rival, pairs=1)
    work()
    season = close_season(game="vanguard", name=MARKUP)
    rated, unrated = (Match.objects.filter(kind=kind).first() for kind in ("ladder", "challenge"))
    bot = own.bot.get_absolute_url()
    public = [
        *("/", "/about/", "/docs/", "/docs/bots/", "/users/author/"),
        *(f"/games/vanguard/{tab}" for tab in ("", "rules/", "balance/", "seasons/")),
        f"/games/vanguard/seasons/{season.pk}/",
        *(bot, f"{bot}versions/", f"{bot}rivals/", f"/versions/{own.pk}/code/"),
        *("/matches/", f"/matches/?bot={own.bot_id}", "/matches/now/"),
        *(rated.get_absolute_url(), f"/matches/{rated.pk}/replay/", unrated.get_absolute_url()),
        *("/challenges/", challenge.get_absolute_url()),
    ]
    accounts = ("", "tokens/", "delete/", "password/change/", "logout/")
    members = ["/upload/", "/games/vanguard/write/", "/challenges/new/"]
    members += [f"/accounts/{each}" for each in accounts]
    return SimpleNamespace(
        owner=owner, own=own, rival=rival, match=rated, public=public, pages=public + members
    )
