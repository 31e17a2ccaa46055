import pytest

from bots.house import house_bots
from engine import GAMES
from engine.log import verify
from ladder.accounts import services as accounts
from ladder.accounts.models import HOUSE, User
from ladder.core.errors import Refused
from ladder.matches.logs import log_of
from ladder.matches.models import Match, Output, Pair, Status
from ladder.roster import house, services
from ladder.roster.models import Version
from ladder.submissions import benching
from ladder.submissions.receivers import erase_bots
from tests.support import make

pytestmark = pytest.mark.django_db


def active(bot):
    return list(bot.versions.filter(status="active"))


def test_an_owner_activates_any_version_that_passed_and_can_withdraw():
    old = make.version(name="mine")
    owner, bot = old.bot.owner, old.bot
    make.version(owner, "mine")
    services.activate(user=owner, version=old)
    assert active(bot) == [old]
    with pytest.raises(Refused, match="rejected"):
        services.activate(user=owner, version=make.version(owner, "mine", status="rejected"))
    services.withdraw(user=owner, bot=bot)
    assert active(bot) == []


def test_only_its_owner_changes_a_bot():
    version, staff = make.version(), make.user(is_staff=True)
    for change, subject in [
        (services.activate, {"version": version}),
        (services.publish, {"version": version}),
        (services.withdraw, {"bot": version.bot}),
    ]:
        with pytest.raises(Refused, match="Only its owner"):
            change(user=staff, **subject)


def test_a_disabled_bot_leaves_the_queue_and_cannot_come_back():
    version = make.version()
    make.pairs(version, make.version())
    services.disable(version.bot)
    assert Pair.objects.get().status == Status.CANCELLED
    with pytest.raises(Refused, match="disabled"):
        services.activate(user=version.bot.owner, version=version)


def test_a_ban_outlasts_disabling_and_enabling_the_owner():
    owner = make.user()
    before, during, innocent = (make.version(owner).bot for _ in range(3))
    services.disable(before)
    accounts.disable(owner)
    services.disable(during)
    accounts.enable(owner)
    assert list(owner.bots.filter(disabled=False)) == [innocent]


def test_a_benched_house_bot_returns_and_nobody_elses_does(work):
    house.house_version("vanguard", "random")
    owners = [User.objects.get(username=HOUSE), make.user()]
    ours, theirs = (make.version(owner, "greedy", source=make.FORFEITS) for owner in owners)
    for version in (ours, theirs):
        make.pairs(version, make.version(), benching.FORFEITS_IN_A_ROW // 2)
    work()
    assert active(ours.bot) == active(theirs.bot) == []
    benching.return_house_bots()
    assert (active(ours.bot), active(theirs.bot)) == ([ours], [])


def test_a_version_that_keeps_forfeiting_goes_to_standby_and_its_owner_is_told(work, mailoutbox):
    broken = make.version(make.user(email="owner@example.org"), source=make.FORFEITS)
    rival = make.version()
    make.pairs(broken, rival, benching.FORFEITS_IN_A_ROW // 2 - 1)
    work()
    assert active(broken.bot) == [broken]
    make.pairs(rival, broken, 2)
    work()
    broken.refresh_from_db()
    assert (broken.status, active(rival.bot)) == ("standby", [rival])
    assert [(mail.to, mail.body) for mail in mailoutbox] == [
        (["owner@example.org"], broken.message)
    ]
    assert "10 ladder matches in a row" in broken.message


def test_erasing_an_owner_removes_code_and_output_but_not_rivals_matches(work):
    leaver, rival = make.version(source="print('private')\n" + make.RANDOM), make.version()
    shared = make.version(leaver.bot.owner)
    rival.bot.versions.create(number=2, sha256=shared.sha256, status="standby")
    make.pairs(leaver, rival)
    work()
    assert Output.objects.exists()
    erase_bots(leaver.bot.owner)
    assert leaver.code() is None
    assert shared.code() is not None
    assert not Output.objects.exists()
    verify(log_of(Match.objects.first()))


def test_a_house_bot_that_its_game_has_dropped_leaves_the_ladder():
    dropped = make.version(house.house_version("vanguard", "random").bot.owner, "retired")
    house.install()
    benching.return_house_bots()
    assert active(dropped.bot) == []


def test_enabling_a_house_bot_that_its_game_has_dropped_leaves_it_off_the_ladder():
    dropped = make.version(house.house_version("vanguard", "random").bot.owner, "retired").bot
    services.disable(dropped)
    services.enable(dropped)
    benching.return_house_bots()
    assert (dropped.disabled, active(dropped)) == (False, [])


def test_a_house_bot_enabled_while_its_game_is_away_returns_with_the_game(monkeypatch):
    version = house.house_version("vanguard", "random")
    services.disable(version.bot)
    monkeypatch.setenv("ESCALERA_GAMES", "nine-nations")
    services.enable(version.bot)
    assert active(version.bot) == []
    monkeypatch.delenv("ESCALERA_GAMES")
    benching.return_house_bots()
    assert active(version.bot) == [version]


def test_an_enabled_house_bot_plays_the_code_that_its_game_has_now():
    current = house.house_version("vanguard", "random")
    make.version(current.bot.owner, "random", status="standby")  # an edit that was undone
    services.disable(current.bot)
    services.enable(current.bot)
    assert active(current.bot) == [current]


def test_installing_the_house_bots_twice_adds_them_once():
    house.install()
    house.install()
    assert Version.objects.count() == Version.objects.active().count()
    assert Version.objects.count() == sum(len(house_bots(game)) for game in GAMES)
