"""The pages of matches and challenges, and the figures drawn from them."""

import pytest
from django.db.models import F
from django.utils import timezone

from engine import load_game
from ladder.challenges import services as challenges
from ladder.challenges.models import Challenge
from ladder.matches import queue
from ladder.matches.models import Match, Pair, Status, StoredLog
from ladder.ratings import balance as figures
from ladder.roster import services as roster
from tests.support import make, one_pair

pytestmark = pytest.mark.django_db

TALKS = "def act(turn):\n    print('my plan')\n    return turn.actions[0]\n"


def challenge(client, own, rival, **fields):
    sides = {"version": own.pk, "opponent": rival.pk}
    return client.post("/challenges/new/", {**sides, **fields}, follow=True)


def test_paging_gives_each_match_once_while_more_arrive(client):
    own, rival = make.version(), make.version()
    make.pairs(own, rival, 20)
    wanted = list(Match.objects.order_by("-id"))
    make.pairs(rival, make.version())
    query = {"status": "queued", "bot": own.bot_id}
    first = client.get("/matches/", query).context["found"]
    make.pairs(own, rival)
    last = client.get("/matches/", {**query, "before": first.next_before}).context["found"]
    assert first.matches + last.matches == wanted
    assert last.next_before is None


def test_an_unknown_filter_value_is_an_error_that_names_it(client):
    answer = client.get("/matches/?game=chess")
    assert answer.status_code == 400
    assert "game: Select a valid choice" in answer.text


@pytest.mark.parametrize(
    ("query", "words"),
    [
        (
            "opponent=1",
            "There is none called &#x27;opponent&#x27;. Use: player, against, result, game",
        ),
        ("result=win", "Give `result` together with `bot` or `version`"),
        ("rival=1", "Give `rival` together with"),
        ("bot=1&result=won", "result: Select a valid choice"),
        ("bot=1&bot=2", "bot: Give this only once"),
    ],
)
def test_a_filter_that_cannot_be_applied_is_never_ignored(client, query, words):
    answer = client.get(f"/matches/?{query}")
    assert answer.status_code == 400
    assert words in answer.text


def test_the_list_says_whose_losses_against_whom_it_shows(client, work):
    own, rival = make.version(source=make.FORFEITS), make.version()
    make.pairs(own, rival)
    work()
    query = {"version": own.pk, "rival": rival.bot_id}
    losses = client.get("/matches/", query | {"result": "loss"})
    assert f"Losses of {own} against {rival.bot}." in losses.text
    assert len(losses.context["found"].matches) == 2
    assert "No such matches" in client.get("/matches/", query | {"result": "win"}).text


def test_the_list_says_what_is_running_and_waiting(client):
    make.pairs(make.version(name="busy"), make.version(), 3)
    running = one_pair.claim()
    text = client.get("/matches/").text
    assert f'href="{running.matches.get(leg=0).get_absolute_url()}">Watch' in text
    assert ">busy<" in text
    assert "4 matches waiting" in text


@pytest.mark.parametrize(
    ("status", "words"),
    [
        (Status.QUEUED, "Waiting for a worker"),
        (Status.RUNNING, "Being played"),
        (Status.CANCELLED, "was cancelled"),
        (Status.FAILED, "against no bot"),
    ],
)
def test_an_unfinished_match_says_why_and_keeps_its_seed(client, status, words):
    [pair] = make.pairs(make.version(), make.version())
    queue.move(Pair.objects.all(), status)
    url = pair.matches.first().get_absolute_url()
    text = client.get(url).text
    assert words in text
    assert pair.seed not in text
    assert client.get(f"{url}replay/").status_code == 404


def test_a_waiting_page_turns_into_the_replay_and_outlives_the_log(client, work):
    [pair] = make.pairs(make.version(), make.version())
    url, polling = pair.matches.first().get_absolute_url(), {"HX-Request": "true"}
    assert "HX-Refresh" not in client.get(url, headers=polling)
    work()
    assert client.get(url, headers=polling)["HX-Refresh"] == "true"
    assert f"{url}replay/" in client.get(url).text
    assert client.get("/").context["featured"]
    Pair.objects.update(rules=2)
    assert client.get("/").context["featured"] is None
    Pair.objects.update(rules=1)
    StoredLog.objects.all().delete()
    assert "has been removed" in client.get(url).text
    assert client.get("/").context["featured"] is None


def test_a_replay_has_prints_for_their_owner_alone(client, work):
    own, rival = make.version(source=TALKS), make.version()
    [pair] = make.pairs(own, rival)
    work()
    url = f"{pair.matches.get(leg=0).get_absolute_url()}replay/"
    assert "my plan" not in client.get(url).text
    client.force_login(rival.bot.owner)
    assert "my plan" not in client.get(url).text
    client.force_login(own.bot.owner)
    assert "my plan" in client.get(url).text
    assert "private" in client.get(url)["Cache-Control"]
    assert client.get(f"{url}?seat=1").json()["seat"] == 1
    assert client.get(f"{url}?seat=2").status_code == 400


def test_balance_counts_the_latest_matches_that_were_played_out(monkeypatch):
    make.pairs(make.version(), make.version(), 3)
    results = [
        (1, 0, "points", 999),  # too old
        (0, 0, "points", 100),
        (1, 1, "general", 200),
        (None, 0, "tie", 300),
        (0, 1, "points", 400),
        (0, 0, "crash", 3),
    ]
    for match, result in zip(Match.objects.order_by("id"), results, strict=True):
        match.status, match.finished = Status.FINISHED, timezone.now()
        match.winner, match.first_mover, match.reason, match.steps = result
        match.save()
    monkeypatch.setattr(figures, "MATCHES_READ", 5)
    balance = figures.balance(load_game("vanguard"))
    assert (balance.matches, balance.draws, balance.median_steps) == (4, 1, 250)
    assert balance.first_mover_percent == 62.5
    assert [ending.matches for ending in balance.endings] == [2, 1, 1]
    assert sum(bar.matches for bar in balance.lengths) == 4


def test_the_balance_interval_is_wider_when_both_matches_of_a_pair_go_the_same_way():
    pairs = make.pairs(make.version(), make.version(), 100)
    Match.objects.update(status=Status.FINISHED, reason="points", first_mover=0, winner=0)
    Match.objects.filter(pair__in=pairs[:50]).update(winner=1)
    assert figures.balance(load_game("vanguard")).first_mover_margin == pytest.approx(9.8, abs=0.1)


def test_one_challenge_does_not_fill_the_balance_sample(monkeypatch):
    own, rival = make.version(), make.version()
    make.pairs(own, rival, 10)
    challenges.start(challenger=own.bot.owner, version=own, opponent=rival, pairs=50)
    Match.objects.update(status=Status.FINISHED, reason="points", first_mover=0, winner=F("leg"))
    monkeypatch.setattr(figures, "MATCHES_READ", 100)
    assert figures.balance(load_game("vanguard")).matches == 20 + figures.MOST_OF_A_SERIES


def test_the_lists_download_names_bots_and_opens_in_a_spreadsheet(client, work):
    own, rival = make.version(name="Ñandú"), make.version(source=make.FORFEITS)
    make.pairs(own, rival)
    work()
    make.pairs(own, rival)
    query = client.get("/matches/", {"bot": own.bot_id, "reason": "illegal"}).context["csv_query"]
    answer = client.get(f"/matches/matches.csv?{query}")
    header, *rows = b"".join(answer).decode().splitlines()
    answer.close()
    assert header.startswith("\ufeffid,game")
    assert len(rows) == 2
    assert f"{own},{rival},{own},forfeit: an illegal action" in rows[1]


def test_the_api_takes_rival_and_result_for_matches_and_logs(client, work):
    own, rival = make.version(source=make.FORFEITS), make.version()
    make.pairs(own, rival)
    make.pairs(own, make.version())
    work()
    query = {"bot": own.bot_id, "rival": rival.bot_id, "result": "loss"}
    assert len(client.get("/api/v1/matches/", query).json()["results"]) == 2
    assert len(client.get("/api/v1/logs/", query).text.splitlines()) == 2
    assert client.get("/api/v1/logs/", query | {"result": "win"}).text == ""
    alone = client.get("/api/v1/logs/", {"result": "win"})
    assert (alone.status_code, "together with" in alone.text) == (400, True)


def test_a_rival_that_has_withdrawn_is_refused_with_the_reason(client):
    own, rival = make.version(), make.version()
    client.force_login(own.bot.owner)
    roster.withdraw(user=rival.bot.owner, bot=rival.bot)
    assert "withdrawn or replaced" in challenge(client, own, rival, length="sequential").text
    assert "withdrawn or replaced" in client.get("/challenges/new/", {"opponent": rival.pk}).text
    assert not Challenge.objects.exists()


def test_a_fixed_challenge_shows_its_progress_and_then_its_score(client, work):
    own, rival = make.version(), make.version(source=make.FORFEITS)
    client.force_login(own.bot.owner)
    assert "Say how many" in challenge(client, own, rival, length="fixed").text
    assert "The limit is 500" in challenge(client, own, rival, length="fixed", pairs=501).text
    page = challenge(client, own, rival, length="fixed", pairs=2)
    assert "0 of 2 pairs played" in page.text
    assert "hx-trigger" in page.text
    work()
    assert "hx-trigger" not in client.get(page.request["PATH_INFO"]).text
    assert "4–0–0" in client.get("/challenges/?mine").text


def test_a_sequential_challenge_gives_its_verdict_in_words(client, work, monkeypatch):
    monkeypatch.setattr("ladder.challenges.services.AHEAD", 5)
    own = make.version(name="sound", status="standby")
    rival = make.version(source=make.FORFEITS)
    client.force_login(own.bot.owner)
    url = challenge(client, own, rival, length="sequential").request["PATH_INFO"]
    work()
    page = client.get(url).text
    assert "sound v1 is stronger" in page
    assert f'href="{own.get_absolute_url()}"' in page
    assert f'action="/versions/{own.pk}/activate/"' in page
    client.force_login(rival.bot.owner)
    assert "Activate" not in client.get(url).text

    client.force_login(own.bot.owner)
    monkeypatch.setenv("ESCALERA_GAMES", "nine-nations")
    page = client.get(url).text
    assert "sound v1 is stronger" in page
    assert "Activate" not in page


def test_only_the_challenger_can_cancel(client):
    own, rival = make.version(), make.version()
    client.force_login(own.bot.owner)
    url = challenge(client, own, rival, length="sequential").request["PATH_INFO"]
    client.force_login(rival.bot.owner)
    assert "cancel/" not in client.get(url).text
    assert client.post(f"{url}cancel/").status_code == 403
    client.force_login(own.bot.owner)
    client.post(f"{url}cancel/")
    assert Challenge.objects.get().status == "cancelled"
    assert "already cancelled" in client.post(f"{url}cancel/", follow=True).text


def test_the_opponents_on_offer_are_active_bots_and_ones_own_versions(client):
    owner = make.user()
    old, new = make.version(owner, "mine"), make.version(owner, "mine")
    rival, withdrawn = make.version(), make.version()
    roster.withdraw(user=withdrawn.bot.owner, bot=withdrawn.bot)
    make.version(game="nine-nations")
    client.force_login(owner)
    form = client.get("/challenges/new/").context["form"]
    assert set(form.fields["opponent"].queryset) == {old, new, rival}
