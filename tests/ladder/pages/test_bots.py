"""Uploading, and the pages of a bot."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from bots.house import starter_source
from ladder.ratings.services import count_pair, refit
from ladder.roster.models import Version
from tests.support import make

pytestmark = pytest.mark.django_db


@pytest.fixture
def author(client):
    user = make.user()
    client.force_login(user)
    return user


def upload(client, **fields):
    return client.post("/upload/", {"game": "vanguard", "name": "mine", **fields}, follow=True)


def status_of(version):
    return Version.objects.get(pk=version.pk).status


def test_a_new_bot_starts_from_its_games_starter_and_a_new_version_from_nothing(client, author):
    def code(query):
        return client.get(f"/upload/?{query}").context["form"]["code"].value()

    assert code("game=nine-nations") == starter_source("nine-nations")
    assert code("game=nine-nations&name=mine") == ""


def test_pasted_code_is_checked_in_view_and_then_joins_the_ladder(client, author, work):
    page = upload(client, code=make.RANDOM.replace("\n", "\r\n"))
    assert "Waiting for a worker" in page.text
    assert 'hx-trigger="every 1s"' in page.text
    work()
    assert "Passed its check" in client.get(page.request["PATH_INFO"]).text
    assert "the same code as mine v1" in upload(client, code=make.RANDOM).text


def test_a_file_takes_the_place_of_pasted_code_and_can_wait_on_standby(client, author, work):
    file = SimpleUploadedFile("my bot.py", make.RANDOM.encode())
    upload(client, file=file, code="not this", standby="on")
    work()
    version = Version.objects.get(bot__owner=author)
    assert version.code().bundle().files == {"bot.py": make.RANDOM.encode()}
    assert "is on standby" in client.get(version.bot.get_absolute_url()).text


def test_refused_code_stays_in_the_form_with_the_cause(client, author):
    page = upload(client, code="def act(turn)\n    pass\n")
    assert "line 1" in page.text
    assert "def act(turn)\n    pass" in page.text
    assert "Choose a file" in upload(client, code=" ").text


def test_a_refused_file_does_not_leave_the_starter_ready_to_send(client, author):
    page = upload(client, file=SimpleUploadedFile("bot.py", b""), code=starter_source("vanguard"))
    assert "empty" in page.context["form"].errors["file"][0]
    assert page.context["form"]["code"].value() == ""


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
        winners = [own.pk] * wins + [rival.pk] * 10
        count_pair(game="vanguard", versions=(own.pk, rival.pk), winners=winners)
        refit()
    page = client.get(own.bot.get_absolute_url())
    assert [stretch.label for stretch in page.context["history"].stretches] == ["v1", "v2"]
    assert "30–0–10" in page.text
    assert "75%" in page.text
    assert "10–0–10" in client.get(f"{own.bot.get_absolute_url()}rivals/?v=1").text


def test_a_bots_page_tells_how_it_wins_and_loses_from_either_seat(client, work):
    sound, broken = make.version(), make.version(source=make.FORFEITS)
    make.pairs(sound, broken)
    work()
    for version, result in ((sound, "won"), (broken, "lost")):
        record = client.get(version.bot.get_absolute_url()).context["record"]
        assert record.results == [(result, [("forfeit: an illegal action", 2)])]


def test_the_leaderboard_pages_and_searches(client):
    owner = make.user()
    for n in range(51):
        make.version(owner, f"bot {n:02}")
    assert len(client.get("/games/vanguard/").context["page"]) == 50
    assert "bot 50" in client.get("/games/vanguard/?page=2").text
    assert [row.name for row in client.get("/games/vanguard/?q=T 07").context["page"]] == ["bot 07"]
    assert "No bot or owner matches" in client.get("/games/vanguard/?q=zebra").text
