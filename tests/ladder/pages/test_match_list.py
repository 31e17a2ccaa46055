"""Finding matches with the list's own controls."""

import re
from html import unescape

import pytest

from tests.support import make

pytestmark = pytest.mark.django_db


def found(client, **query):
    page = client.get("/matches/", {"status": "any"} | query)
    return {match.pair_id for match in page.context["found"].matches}


def test_a_bot_and_a_rival_are_chosen_by_name(client):
    ada = make.user("ada")
    old, new = make.version(ada, "Ñandú"), make.version(ada, "Ñandú")
    rival, other = make.version(make.user("bob"), "7"), make.version()
    first, second, third = (
        make.pairs(*two)[0].pk for two in ((old, rival), (new, other), (rival, other))
    )
    assert '<option value="ada/Ñandú">' in client.get("/matches/").text
    assert found(client, player=" ADA/ñandú ") == {first, second}
    assert found(client, player="ada/Ñandú v2") == {second}
    assert found(client, player="ada/Ñandú", against="bob/7") == {first}
    assert found(client, player="", against="bob/7") == {first, third}
    assert found(client, player="", against="", result="win") == {first, second, third}


def test_the_controls_show_what_a_link_chose_and_send_the_same_again(client):
    own, rival = make.version(make.user("ada"), "scout"), make.version()
    make.version(own.bot.owner, "scout", game="nine-nations")
    link = {"version": own.pk, "rival": rival.bot_id, "result": "loss", "reason": "crash"}
    page = client.get("/matches/", link)
    form = page.context["form"]
    sent = {each.name: each.value() or "" for each in (*form.visible_fields(), *form.carried())}
    assert (sent["player"], sent["against"]) == ("ada/scout v1", str(rival.bot))
    assert client.get("/matches/", sent).context["subject"] == page.context["subject"]


@pytest.mark.parametrize(
    ("name", "cure"),
    [("scout", "Write it as owner/name"), ("ada/scout v9", "no such bot"), ("ada/scout", "a game")],
)
def test_a_name_that_gives_no_one_bot_stays_in_its_control_with_the_cure(client, name, cure):
    make.version(make.version(make.user("ada"), "scout").bot.owner, "scout", game="nine-nations")
    page = client.get("/matches/", {"player": name})
    assert page.status_code == 400
    assert f'value="{name}"' in page.text
    assert cure in page.context["form"].errors["player"][0]


@pytest.mark.parametrize("of_a_bot", [False, True])
def test_newer_leads_back_through_the_pages_that_older_gave(client, monkeypatch, of_a_bot):
    monkeypatch.setattr("ladder.matches.views.MATCHES_A_PAGE", 3)
    own = make.version()
    make.pairs(own, make.version(), 5)

    def walk(page, way):
        pages = [page]
        while link := re.search(rf'rel="{way}" href="[^?]*(.*?)"', pages[-1].text):
            pages.append(client.get(f"/matches/{unescape(link[1])}"))
        return pages

    query = {"status": "any"} | ({"bot": own.bot_id} if of_a_bot else {})
    older = walk(client.get("/matches/", query), "next")
    there, back = ([p.context["found"] for p in way] for way in (older, walk(older[-1], "prev")))
    assert (len(there), back) == (4, there[::-1])


@pytest.mark.parametrize("added", ["utm_source=a&utm_source=b", "fbclid=x", "authuser=0", "_gl=1"])
def test_what_another_site_adds_to_a_link_does_no_harm(client, added):
    assert client.get(f"/matches/?game=vanguard&{added}").status_code == 200


@pytest.mark.parametrize("until", ["0001-01-01T00:00%2B14:00", "9999-12-31T23:59-12:00", "soon"])
def test_a_time_that_cannot_be_is_refused(client, until):
    assert client.get(f"/matches/?until={until}").status_code == 400
