import pytest
from django.urls import reverse

from ladder.accounts import services as accounts
from ladder.classes import services
from ladder.classes.models import Member
from ladder.core.errors import Refused
from ladder.ratings.queueing import competitors
from ladder.roster.models import Version
from ladder.site.views import class_table
from ladder.tournaments import entries
from ladder.tournaments.models import Tournament
from tests.ladder.classes.lists import as_file, client_of, load, member
from tests.support import make


@pytest.fixture(autouse=True)
def red(db):
    load()
    return member("ada").owner


def upload(username, source=make.RANDOM, **more):
    form = {"game": "vanguard", "name": "ours", "file": as_file(source, "bot.py")} | more
    return client_of(member(username).user).post("/api/v1/versions/", form)


def reads(username, version):
    answer = client_of(member(username).user).get(f"/api/v1/versions/{version.pk}/code/")
    return answer.status_code == 200


def test_an_upload_is_the_teams_and_counts_against_its_quota(settings):
    settings.QUOTA_UPLOADS_A_DAY = 2
    assert upload("ada").json()["owner"] == "Red"
    form = {"game": "vanguard", "name": "ours", "file": as_file(make.SLEEPS, "bot.py")}
    client_of(member("bo").user).post(reverse("submissions:upload"), form)
    assert str(Version.objects.latest("pk")) == "Red/ours v2"
    assert upload("bo", make.FORFEITS).status_code == 429
    assert upload("bo", owner="bo").json()["owner"] == "bo"
    assert upload("cy", owner="Red").status_code == 403


def test_a_teams_code_is_for_those_who_are_in_it_today(red):
    ours, adas = make.version(red), make.version(member("ada").user)
    assert [reads(name, ours) for name in ("ada", "bo", "cy")] == [True, True, False]
    assert not reads("bo", adas)
    load("username,team\nada,Blue\ncy,Red\n")
    services.set_left(member("bo"), True)
    assert [reads(name, ours) for name in ("ada", "bo", "cy")] == [False, False, True]
    rows = class_table.members("vanguard")
    assert [(row.user.username, row.best) for row in rows] == [
        ("ada", adas),
        ("bo", None),
        ("cy", ours),
    ]


def test_a_team_and_its_members_are_one_owner_on_the_ladder_and_in_a_tournament(red):
    ada, bo, cy = (member(name).user for name in ("ada", "bo", "cy"))
    ours, adas, _, _ = (make.version(owner) for owner in (red, ada, bo, cy))
    found = competitors(Version.objects.all())["vanguard"]
    assert [each.owner for each in found] == [red.pk, red.pk, red.pk, cy.pk]

    cup = Tournament.objects.create(name="Cup", game="vanguard", entries_per_user=1, organiser=cy)
    entries.enter(user=ada, tournament=cup, version=adas)
    with pytest.raises(Refused, match="The limit is 1 entry"):
        entries.enter(user=bo, tournament=cup, version=ours)


def test_deleting_an_account_erases_its_line_and_leaves_the_team_whole(red):
    ours = make.version(red)
    accounts.delete(member("ada").user)
    assert not Member.objects.filter(name__contains="Lovelace").exists()
    assert reads("bo", ours)
    assert Version.objects.playable().active().get() == ours


def test_a_teams_owner_has_a_free_and_valid_name():
    load("username,team\nd,7\ne,Los Niños\nf,house\ng,ada\nh,红队\ni,deleted-1\nj,k\nk,\n")
    owners = [member(name).owner for name in "defghij"]
    assert [owner.username for owner in owners] == [
        *("team-7", "los-ninos", "house-2", "ada-2", "team", "team-deleted-1", "k-2")
    ]
