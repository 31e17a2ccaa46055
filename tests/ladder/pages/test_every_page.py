import re
from html import unescape
from urllib.parse import urljoin

from django.db import connection
from django.test.utils import CaptureQueriesContext

from ladder.accounts import tokens
from ladder.challenges import services as challenges
from ladder.ratings.seasons import close_season
from tests.ladder.pages.conftest import MARKUP
from tests.support import make, one_pair

INLINE = re.compile(r"<style|\sstyle=|\son[a-z]+=|<script(?![^>]*(src=|application/json))")


def queries(client, url):
    with CaptureQueriesContext(connection) as captured:
        assert client.get(url).status_code == 200, url
    return [query["sql"] for query in captured]


def test_each_page_is_under_a_strict_policy_and_shows_markup_as_text(client, world):
    client.force_login(world.owner)
    for url in [*world.pages, f"/games/vanguard/?q={MARKUP}"]:
        page = client.get(url)
        policy = page["Content-Security-Policy"]
        assert page.status_code == 200, url
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        if page["Content-Type"].startswith("text/html"):
            assert MARKUP not in page.text, url
            assert not INLINE.search(page.text), url


def test_no_link_on_a_page_is_broken(client, world):
    client.force_login(world.owner)
    links = {
        urljoin(url, unescape(link)).partition("#")[0]
        for url in world.pages
        for link in re.findall(r'(?:href|src)="([^":]+)"', client.get(url).text)
    }
    assert len(links) > 50
    assert [link for link in sorted(links) if client.head(link).status_code != 200] == []


def test_each_page_takes_the_same_few_queries_however_much_it_lists(client, world, work):
    client.force_login(world.owner)
    tokens.issue(user=world.owner)
    make.pairs(world.own, world.rival)
    assert one_pair.claim()
    before = {url: len(queries(client, url)) for url in world.pages}
    for n in range(3):
        make.version(world.owner, world.own.bot.name, status="standby")
        make.version(world.owner)
        rival = make.version()
        make.pairs(world.own, rival)
        challenges.start(challenger=world.owner, version=world.own, opponent=rival, pairs=1)
        tokens.issue(user=world.owner)
        close_season(game="vanguard", name=f"season {n}")
    work()
    make.pairs(world.own, world.rival, 3)
    assert one_pair.claim()
    assert one_pair.claim()
    after = {url: queries(client, url) for url in world.pages}
    assert {url: len(each) for url, each in after.items()} == before
    assert max(before.values()) <= 15
    counting = re.compile(r'COUNT\(\*\).* FROM "matches_(match|seat)"')
    assert not any(counting.search(sql) for each in after.values() for sql in each)


def test_a_new_site_has_something_to_say_in_each_empty_list(client, db):
    client.force_login(make.user("author"))
    games = (f"/games/nine-nations/{tab}" for tab in ("", "balance/", "seasons/"))
    lists = ("/", "/matches/", "/challenges/", "/challenges/new/", "/users/author/")
    for url in (*games, *lists, "/accounts/tokens/"):
        assert re.search(r'class="(card )?empty"', client.get(url).text), url


def test_a_private_site_shows_a_visitor_only_the_way_in(client, world, settings):
    settings.PRIVATE = True
    for url in [*world.public, "/tournaments/", "/docs/images/vanguard.svg", "/no/such/page/"]:
        assert client.get(url).url.startswith("/accounts/login/?next="), url
    assert client.get("/api/v1/matches/").status_code == 401
    assert client.get("/", headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert "is private" in client.get("/accounts/login/").text
    assert client.get("/healthz").status_code != 302
    client.force_login(world.owner)
    assert {client.get(url).status_code for url in world.public} == {200}


def test_no_value_in_an_address_is_a_server_error(client, world):
    client.force_login(world.owner)
    bot = world.own.bot.get_absolute_url()
    readers = {
        "/games/vanguard/": "page q",
        bot: "v",
        f"/versions/{world.own.pk}/code/": "file",
        "/matches/": "bot version series challenge tournament before game status kind",
        f"/matches/{world.match.pk}/replay/": "seat",
        "/challenges/new/": "game version opponent",
        "/upload/": "game name",
        "/games/vanguard/write/": "draft version starter",
    }
    for value in ("%00", "9" * 18, "9" * 19, "9" * 5000, "-1", "%C2%B2", "%ff", ""):
        urls = [f"{url}?{name}={value}" for url in readers for name in readers[url].split()]
        urls += [f"/{root}/{value}/" for root in ("bots", "matches", "challenges", "users", "docs")]
        for url in urls:
            assert client.get(url).status_code in (200, 400, 404), url[:80]
