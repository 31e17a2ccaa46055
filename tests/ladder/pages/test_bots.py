"""Uploading, and the pages of a bot."""

import html
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.html import strip_tags

from ladder.accounts import tokens
from ladder.challenges import services as challenges
from ladder.ratings.services import refit
from ladder.roster.models import Bot, Version
from tests.bots.uploads.making import notebook
from tests.ladder.ratings.scores import score
from tests.support import make

pytestmark = pytest.mark.django_db


@pytest.fixture
def author(client):
    user = make.user()
    client.force_login(user)
    return user


def upload(client, code=None, **fields):
    if code:
        fields["file"] = SimpleUploadedFile("bot.py", code.encode())
    return client.post("/upload/", {"game": "vanguard", "name": "mine", **fields}, follow=True)


def status_of(version):
    return Version.objects.get(pk=version.pk).status


def test_an_upload_is_checked_in_view_and_then_joins_the_ladder(client, author, work):
    page = upload(client, code=make.RANDOM.replace("\n", "\r\n"))
    assert "Waiting for a worker" in page.text
    assert 'hx-trigger="every 1s"' in page.text
    work()
    assert "Passed its check" in client.get(page.request["PATH_INFO"]).text
    assert "mine v1, which is on the ladder already" in upload(client, code=make.RANDOM).text


def test_an_upload_can_wait_on_standby(client, author, work):
    file = SimpleUploadedFile("my bot.py", make.RANDOM.encode())
    upload(client, file=file, standby="on")
    work()
    version = Version.objects.get(bot__owner=author)
    assert version.code().bundle().files == {"bot.py": make.RANDOM.encode()}
    assert "is on standby" in client.get(version.bot.get_absolute_url()).text


def test_a_refused_upload_is_told_the_cause(client, author):
    assert "line 1" in upload(client, code="def act(turn)\n    pass\n").text
    assert "Choose a file" in upload(client).text
    page = upload(client, file=SimpleUploadedFile("bot.py", b""))
    assert "empty" in page.context["form"].errors["file"][0]


def test_only_its_owner_sees_why_a_version_failed_its_check(client, author, work):
    url = make.version(author, "mine").bot.get_absolute_url()
    upload(client, code="def act(turn):\n    raise ValueError('<i>secret</i>')\n")
    work()
    own = client.get(url).text
    assert "&lt;i&gt;secret" in own
    assert "v1 is still playing" in own
    client.force_login(make.user(is_staff=True))
    assert "secret" not in client.get(url).text + client.get(f"{url}?v=2").text


def test_an_owner_is_told_when_a_bot_that_keeps_forfeiting_goes_to_standby(client, author, work):
    broken = make.version(author, source=make.FORFEITS)
    make.pairs(broken, make.version(), 5)
    work()
    text = client.get(broken.bot.get_absolute_url()).text
    assert "was sent to standby" in text
    assert "forfeited 10 ladder matches" in text


def test_an_owner_activates_and_withdraws(client, author):
    old, new = make.version(author, "mine"), make.version(author, "mine")
    client.post(f"/versions/{old.pk}/activate/")
    assert (status_of(old), status_of(new)) == ("active", "standby")
    assert client.get(old.bot.get_absolute_url()).context["shown"] == old
    client.post(f"/bots/{old.bot_id}/withdraw/")
    assert status_of(old) == "standby"


def test_nobody_else_can_change_a_bot_and_no_link_can(client, author):
    version = make.version()
    actions = [f"/versions/{version.pk}/{each}/" for each in ("activate", "publish", "unpublish")]
    for url in [*actions, f"/bots/{version.bot_id}/withdraw/"]:
        assert client.post(url).status_code == 403
        opened = client.get(url)
        assert (opened.status_code, opened["Allow"]) == (405, "POST")
        assert "use the button" in opened.text
    assert "formaction" not in client.get(version.bot.get_absolute_url()).text


def test_code_is_private_except_while_it_is_published(client, author):
    root = f"/versions/{make.version(author).pk}"
    visitor = type(client)()
    assert '<span class="nf">act</span>' in client.get(f"{root}/code/").text
    assert visitor.get(f"{root}/code/").status_code == 403
    client.post(f"{root}/publish/")
    assert visitor.get(f"{root}/code/").status_code == 200
    client.post(f"{root}/unpublish/")
    assert visitor.get(f"{root}/code/").status_code == 403


def test_the_graph_marks_each_version_and_the_rivals_have_their_scores(client):
    owner, rival = make.user(), make.version(name="rival")
    for wins in (10, 30):
        own = make.version(owner, "mine")
        score(own, rival, wins=wins, losses=10)
        refit()
    page = client.get(own.bot.get_absolute_url())
    assert [stretch.label for stretch in page.context["history"].stretches] == ["v1", "v2"]
    assert "30–0–10" in strip_tags(page.text)
    assert "75%" in page.text
    assert "10–0–10" in strip_tags(client.get(f"{own.bot.get_absolute_url()}rivals/?v=1").text)


def test_a_bots_page_tells_how_it_wins_and_loses_from_either_seat(client, work):
    sound, broken = make.version(), make.version(source=make.FORFEITS)
    make.pairs(sound, broken)
    work()
    for version, word, result in ((sound, "Won", "win"), (broken, "Lost", "loss")):
        record = client.get(version.bot.get_absolute_url()).context["record"]
        share = "forfeit: an illegal action", 2, f"result={result}&reason=illegal"
        assert record.groups == [(word, [share], f"result={result}")]


def links(page):
    return [html.unescape(url) for url in re.findall(r'href="([^"]*)"', page.text)]


def test_nothing_is_said_of_a_plain_bot_py(client, author):
    page = upload(client, file=SimpleUploadedFile("bot.py", make.RANDOM.encode()))
    assert Version.objects.get(bot__owner=author).entry == "bot.py"
    assert 'id="notices"' not in page.text


def test_its_owner_alone_sees_which_file_plays_and_the_notices(client, author):
    file = SimpleUploadedFile("<i>scout.ipynb", notebook("!pip list", make.RANDOM).encode())
    page = upload(client, file=file)
    assert "In v1, &lt;i&gt;scout.ipynb plays." in strip_tags(page.text)
    assert "code cell 1, line 1: left out a notebook" in page.text
    route = f"/api/v1/versions/{Version.objects.get(bot__owner=author).pk}/"
    token = {"Authorization": f"Bearer {tokens.issue(user=author)}"}
    answer = client.get(route, headers=token).json()
    assert (answer["entry"], len(answer["notices"])) == ("<i>scout.ipynb", 2)
    client.logout()
    assert "ipynb" not in client.get(page.request["PATH_INFO"]).text + client.get(route).text


def test_older_code_that_is_sent_again_says_which_version_it_replaced(client, author, work):
    for code in (make.RANDOM, f"{make.RANDOM}# two"):
        upload(client, code=code)
    work()
    page = upload(client, code=make.RANDOM)
    assert "mine v1, which is now on the ladder in place of v2." in page.text
    assert page.context["shown"].number == 1


def test_an_old_versions_page_is_true_and_its_links_keep_the_version(client, author):
    old, _ = make.version(author, "mine"), make.version(author, "mine")
    page = client.get(old.get_absolute_url())
    assert "gets a rank" not in page.text
    assert "These are the figures of v1." in page.text
    root = old.bot.get_absolute_url()
    kept = {f"{root}?v=1", f"{root}versions/?v=1", f"{root}rivals/?v=1"}
    assert kept | {f"/matches/?version={old.pk}"} <= set(links(page))


@pytest.mark.parametrize(
    ("statuses", "shown"),
    [
        (["active", *["standby"] * 7], 1),
        (["standby", "standby", *["rejected"] * 7], 2),
        (["standby", "active", "standby", "checking"], 2),
        (["rejected", "checking"], 2),
    ],
)
def test_a_bots_page_shows_its_best_placed_version_however_old(client, author, statuses, shown):
    first, *_ = (make.version(author, "scout", status=status) for status in statuses)
    assert client.get(first.bot.get_absolute_url()).context["shown"].number == shown


def test_each_figure_leads_to_just_its_matches_and_challenges_are_in_none(client, work):
    sound, broken = make.version(), make.version(source=make.FORFEITS)
    make.pairs(sound, broken)
    challenges.start(challenger=sound.bot.owner, version=sound, opponent=broken, pairs=1)
    work()
    refit()
    page = client.get(sound.bot.get_absolute_url())
    assert "Its latest 2 ladder matches" in page.text
    rated = f"/matches/?version={sound.pk}&kind=ladder&rules=1"
    against = f"{rated}&rival_version={broken.pk}"
    counts = {
        rated: 2,
        f"{rated}&result=win&reason=illegal": 2,
        f"{rated}&result=win": 2,
        against: 2,
        f"{against}&result=loss": 0,
    }
    assert counts.keys() <= set(links(page))
    assert {url: len(client.get(url).context["found"].matches) for url in counts} == counts


def test_capitals_make_no_difference_to_a_user_or_a_bot(client, author):
    bot = make.version(author, "Ñandú").bot
    upload(client, name="ñANDÚ", code=make.RANDOM)
    assert (author.bots.get(), bot.versions.count()) == (bot, 2)
    assert client.get(f"/users/{author.username.upper()}/").context["owner"] == author
    found = client.get(f"/api/v1/bots/?owner={author.username.upper()}").json()["results"]
    assert [each["name"] for each in found] == ["Ñandú"]


def test_an_owner_renames_a_bot_but_not_to_a_name_that_they_use(client, author):
    bot, _ = make.version(author, "scout").bot, make.version(author, "ace")
    url = f"/bots/{bot.pk}/rename/"
    assert "already have a bot called ace" in client.post(url, {"name": "ACE"}).text
    assert "scout is now called Scout" in client.post(url, {"name": "Scout"}, follow=True).text
    for user, status in ((make.user(), 403), (author, 200)):
        token = {"Authorization": f"Bearer {tokens.issue(user=user)}"}
        assert client.post(f"/api/v1{url}", {"name": "new"}, headers=token).status_code == status
    client.force_login(make.user())
    assert client.get(url).status_code == client.post(url, {"name": "x"}).status_code == 403
    assert Bot.objects.get(pk=bot.pk).name == "new"


def test_the_pages_of_a_bot_whose_game_is_gone_still_open(client, author):
    root = make.version(author, game="gone").bot.get_absolute_url()
    for url in (f"{root}versions/", f"{root}rivals/", author.get_absolute_url(), root):
        page = client.get(url)
        assert page.status_code == 200
        assert "game=gone" not in page.text
    assert "no longer offers gone" in page.text


def test_the_leaderboard_pages_and_searches(client):
    owner = make.user()
    for n in range(51):
        make.version(owner, f"bot {n:02}")
    assert len(client.get("/games/vanguard/").context["page"]) == 50
    assert "bot 50" in client.get("/games/vanguard/?page=2").text
    assert [row.name for row in client.get("/games/vanguard/?q=T 07").context["page"]] == ["bot 07"]
    assert "No bot or owner matches" in client.get("/games/vanguard/?q=zebra").text
