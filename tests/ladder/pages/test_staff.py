"""What staff and organisers are told, and asked."""

import re
from datetime import timedelta
from html import unescape

import pytest
from django.contrib import admin
from django.utils import timezone

from ladder.accounts.models import Invitation, User
from ladder.matches.models import Pair
from ladder.ratings.seasons import close_season
from ladder.submissions.benching import FORFEITS_IN_A_ROW
from ladder.tournaments import entries, services
from tests.ladder.tournaments import cups
from tests.support import make

pytestmark = pytest.mark.django_db


def test_a_bot_that_was_benched_for_its_forfeits_is_no_working_bot(admin_client, work):
    broken = make.version(make.user("ada"), source=make.FORFEITS)
    resting = make.version(make.user("bob"), status="standby")
    make.pairs(broken, resting, FORFEITS_IN_A_ROW // 2)
    work()
    assert "1 of 2 has no working Vanguard bot" in admin_client.get("/class/").text
    rows = admin_client.get("/class/vanguard.csv").text
    assert "ada,no,no,keeps forfeiting" in rows
    assert "bob,no,yes,on standby" in rows


def test_a_seasons_link_leads_to_the_matches_that_it_counted(client, work):
    own, rival = make.version(), make.version(source=make.FORFEITS)
    old, counted = make.pairs(own, rival, 2)
    work()
    Pair.objects.filter(pk=old.pk).update(rules=2)
    season = close_season(game="vanguard", name="Autumn")
    make.pairs(own, rival)
    work()
    link = re.search(r'href="(/matches/\?version[^"]+)', client.get(season.get_absolute_url()).text)
    page = client.get(unescape(link[1]))
    assert {match.pair_id for match in page.context["found"].matches} == {counted.pk}
    download = client.get(f"/matches/matches.csv?{page.context['csv_query']}")
    assert len(b"".join(download).splitlines()) == 1 + 2
    download.close()


def test_an_invitation_that_admits_nobody_says_why(client, settings):
    settings.SIGNUP = "invite"
    causes = {
        "has expired.": Invitation.objects.create(expires=timezone.now() - timedelta(days=1)),
        "has no places left.": Invitation.objects.create(places=0),
        "no such invitation. Check the link": Invitation(key="abcd-efgh-jkmn"),
    }
    for cause, invitation in causes.items():
        assert cause in client.get(invitation.get_absolute_url()).text


def test_a_timed_start_that_would_fail_says_so_beforehand(client):
    cup = cups.opened("swiss", 2, rounds=3, starts_at=timezone.now() + timedelta(days=1))
    page = client.get(cup.get_absolute_url()).text
    assert "it will not start" in page
    assert "3 rounds are too many" in page
    entries.enter(user=cup.organiser, tournament=cup, version=make.version())
    assert "It starts on" in client.get(cup.get_absolute_url()).text


def test_those_still_in_a_knock_out_have_no_rank_in_the_api(client):
    cup = cups.started("single-elimination", 4)
    cups.score(cups.pairs_of(cup))
    services.advance_all()
    api = f"/api/v1{cup.get_absolute_url()}"
    assert [row["rank"] for row in client.get(api).json()["standings"]] == [None, None, 3, 3]
    cups.play_out(cup)
    assert [row["rank"] for row in client.get(api).json()["standings"]] == [1, 2, 3, 3]


def test_a_bot_is_found_by_the_name_that_pages_give_it(admin_client):
    wanted, _ = (make.version(make.user(owner), "scout") for owner in ("ada", "bob"))
    picking = f"{cups.opened().get_absolute_url()}candidates/"
    assert list(admin_client.get(picking, {"search": "Ada/scout"}).context["page"]) == [wanted]
    found = admin_client.get("/admin/roster/bot/", {"q": "ada/scout"}).context["cl"].result_list
    assert list(found) == [wanted.bot]


def test_deleting_in_the_admin_names_the_users_and_waits_for_a_yes(admin_client):
    leaver, _ = make.user("leaver", is_active=False), make.user("stayer", is_active=False)
    users = "/admin/accounts/user/?q=leaver"
    chosen = {"action": "erase", "_selected_action": leaver.pk, "select_across": 1, "index": 0}
    question = admin_client.post(users, chosen).text
    assert "<li>leaver</li>" in question
    assert not User.objects.filter(deleted=True).exists()
    admin_client.post(users, dict(re.findall(r'<input [^>]*name="(\w+)" value="(.*?)"', question)))
    assert list(User.objects.filter(deleted=True)) == [leaver]


def test_every_action_in_the_admin_that_cannot_be_undone_asks_first(rf, admin_user):
    request = rf.post("/")
    request.user = admin_user
    asked = 0
    for model, pages in admin.site._registry.items():
        for name in set(pages.actions or ()) - {"enable", "retry"}:
            assert "Are you sure?" in getattr(pages, name)(request, model.objects.none()).text
            asked += 1
    assert asked >= 7
