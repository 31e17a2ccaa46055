"""An analysis is asked for by a page or a script, made by a worker, and then kept."""

import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from bots.analyst import analyse
from bots.analyst.edition import edition_in_place
from bots.analyst.model import model_of
from engine.games.nine_nations.house import model as nine_nations
from ladder.analysis import services
from ladder.analysis.models import Review
from ladder.matches.models import Match, StoredLog
from tests.ladder.api.calling import Caller, error
from tests.support import make

QUITS = """import random
def act(turn):
    return random.choice(turn.actions) if turn.view["round"] < 4 else None
"""


@pytest.fixture
def version(db):
    return make.version(game="nine-nations", source=QUITS)


@pytest.fixture
def queued(version):
    make.pairs(version, make.version(game="nine-nations"))
    return Match.objects.earliest("id")


@pytest.fixture
def match(queued, work):
    work()
    return queued


def ask(match, query=""):
    return Caller().get(f"matches/{match.pk}/analysis/{query}")


def test_the_answer_is_202_until_a_worker_has_made_the_analysis(match):
    assert not services.any_asked_for()
    answers = [ask(match), ask(match), ask(match, "?seat=1")]
    assert {(answer.status_code, answer["Retry-After"]) for answer in answers} == {(202, "1")}
    assert Review.objects.count() == 2
    assert services.any_asked_for()

    services.analyse_all()
    log = Caller().read(f"matches/{match.pk}/log/")
    assert ask(match).json() == analyse(log)
    assert ask(match, "?seat=1").json() == analyse(log, 1)
    assert Caller().get(reverse("analysis:match", args=[match.pk])).json() == analyse(log)
    assert not services.any_asked_for()


def test_a_match_is_analysed_also_once_its_game_is_no_longer_offered(match, monkeypatch):
    monkeypatch.setenv("ESCALERA_GAMES", "vanguard")
    assert ask(match).status_code == 202
    assert services.any_asked_for()
    services.analyse_all()
    assert ask(match).status_code == 200


def test_a_worker_leaves_the_analysis_of_a_game_that_it_lacks_to_another(match):
    ask(match)
    Review.objects.update(game="chess")
    services.analyse_all()
    assert (ask(match).status_code, Review.objects.get().attempts) == (202, 0)


def test_an_unfinished_match_has_none(queued):
    assert error(ask(queued)) == (404, "unfinished", None)
    assert Caller().get(reverse("analysis:match", args=[queued.pk])).status_code == 404
    assert not Review.objects.exists()


def test_bad_requests_are_refused(match, settings):
    assert error(ask(match, "?seat=2")) == (400, "invalid", "seat")
    assert Caller().get(reverse("analysis:match", args=[match.pk]) + "?seat=2").status_code == 400
    assert error(Caller().post(f"matches/{match.pk}/analysis/"))[0] == 405
    assert error(Caller().get("matches/999/analysis/"))[:2] == (404, "not_found")
    StoredLog.objects.all().delete()
    assert error(ask(match))[:2] == (410, "gone")
    settings.PRIVATE = True
    assert error(ask(match))[0] == 401


def test_a_full_queue_refuses_more(match, monkeypatch):
    monkeypatch.setattr(services, "MOST_WAITING", 1)
    assert ask(match).status_code == 202
    assert error(ask(match, "?seat=0"))[:2] == (503, "unavailable")


def test_one_caller_fills_only_their_own_share_of_the_places(match, client, monkeypatch):
    monkeypatch.setattr(services, "MOST_FOR_AN_ASKER", 1)
    assert ask(match).status_code == 202
    assert error(ask(match, "?seat=0"))[:2] == (503, "unavailable")
    client.force_login(make.user())  # at the same address
    assert client.get(reverse("analysis:match", args=[match.pk]), {"seat": 0}).status_code == 202


def test_askers_take_turns_at_the_analyst_and_are_then_forgotten(match, monkeypatch):
    log, made = Caller().read(f"matches/{match.pk}/log/"), []
    services.ask(dict.fromkeys("abc", log), asker="greedy", seat=0, watched=True)
    services.ask({"d": log}, asker="polite", seat=1)
    monkeypatch.setattr(
        services, "analyse", lambda *asked: made.append(asked[1]) or analyse(*asked)
    )
    services.analyse_all()
    assert (sorted(made[:2]), made[2:]) == ([0, 1], [0, 0])
    assert set(Review.objects.values_list("status", "asker")) == {("done", "")}


@pytest.mark.parametrize(("minutes", "taken_over"), [(1, False), (-3, True), (60, True)])
def test_a_claim_lapses_also_when_the_clock_was_set_back(match, minutes, taken_over):
    ask(match)
    Review.objects.update(lease_expires=timezone.now() + timedelta(minutes=minutes))
    services.analyse_all()
    assert ask(match).status_code == (200 if taken_over else 202)


@pytest.mark.parametrize("damage", [{"data": b"no log"}, {"attempts": services.MOST_ATTEMPTS}])
def test_a_failure_stops_no_other_and_is_tried_again_later(match, damage):
    ask(match)
    Review.objects.update(**damage)
    ask(match, "?seat=0")
    services.analyse_all()
    assert (ask(match).status_code, ask(match, "?seat=0").status_code) == (503, 200)
    Review.objects.update(created=timezone.now() - timedelta(hours=2))
    assert (ask(match).status_code, ask(match, "?seat=0").status_code) == (202, 200)


def test_old_analyses_are_removed(match):
    ask(match)
    services.analyse_all()
    Review.objects.update(created=timezone.now() - timedelta(days=31))
    services.analyse_all()
    assert not Review.objects.exists()


@pytest.fixture
def restart(monkeypatch):
    def forget():
        monkeypatch.setattr(services, "_STARTED", timezone.now())
        model_of.cache_clear()
        edition_in_place.cache_clear()

    yield forget
    forget()


def test_an_analysis_lasts_until_its_model_is_edited(client, version, match, restart, monkeypatch):
    url = reverse("bot-analysis", args=[version.bot_id])
    client.get(url)
    services.analyse_all()
    restart()
    assert ask(match).status_code == 200

    monkeypatch.setattr(type(nine_nations.MODEL), "values", lambda _, states: [0.25] * len(states))
    restart()
    assert ask(match).status_code == 202
    assert "2 matches to go" in client.get(url).text
    services.analyse_all()
    assert ask(match).json()["steps"][-1]["value"] == 0.25


def test_an_analysis_by_an_unknown_edition_is_made_again_but_only_once(match, restart):
    ask(match)
    services.analyse_all()
    Review.objects.update(edition="")  # as earlier releases stored it
    restart()
    assert ask(match).status_code == 202
    services.analyse_all()
    Review.objects.update(edition="a worker's own")
    assert ask(match).status_code == 200


def test_a_model_that_no_longer_loads_is_the_analysts_failure(match, restart, monkeypatch):
    ask(match)
    services.analyse_all()
    monkeypatch.delattr(nine_nations, "MODEL")
    restart()
    assert ask(match).status_code == 202
    services.analyse_all()
    assert error(ask(match))[:2] == (503, "unavailable")


def test_a_bots_page_says_what_it_gives_away_and_links_to_the_step(client, version, match):
    url = reverse("bot-analysis", args=[version.bot_id])
    assert "2 matches to go" in client.get(url).text
    services.analyse_all()
    page = client.get(url).text
    assert "to go" not in page
    assert "It forfeited 2" in page
    assert "can be wrong" in page
    assert "escalera ask" not in page
    client.force_login(version.bot.owner)
    assert "escalera ask nine-nations-" in client.get(url).text
    pk, step, action = re.search(r"/matches/(\d+)/#step=(\d+)&.*?<code>(.*?)<", page).groups()
    log = Caller().read(f"matches/{pk}/log/")
    made = log["steps"][int(step) - 1]
    assert made["action"] == action
    assert log["players"][made["actor"]]["version_id"] == version.pk


def test_a_bots_page_gives_no_figure_until_every_match_is_analysed(client, version, match):
    ask(match)
    services.analyse_all()
    page = client.get(reverse("bot-analysis", args=[version.bot_id])).text
    assert "1 match to go" in page
    assert "scored" not in page
    assert "% chance" not in page


def test_a_bots_page_owns_up_to_analyses_that_failed(client, version, match):
    url = reverse("bot-analysis", args=[version.bot_id])
    client.get(url)
    Review.objects.filter(subject=str(match)).update(data=b"no log")
    services.analyse_all()
    assert "failed on 1 more" in client.get(url).text
    Review.objects.update(status="failed")
    assert "The fault is ours" in client.get(url).text


def test_a_habits_position_is_what_its_seat_saw_before_the_decision(client, match):
    steps = Caller().read(f"matches/{match.pk}/log/")["steps"]
    step = max(n for n, each in enumerate(steps, start=1) if each["actor"] == 1)
    shown = client.get(reverse("analysis:position", args=[match.pk, step])).json()
    whole = client.get(reverse("matches:replay", args=[match.pk]), {"seat": 1}).json()
    assert shown["seat"] == 1
    assert [each["words"] for each in shown["frames"]] == [whole["frames"][step - 1]["words"]]
    for no_decision in (1, len(steps) + 1):
        answer = client.get(reverse("analysis:position", args=[match.pk, no_decision]))
        assert answer.status_code == 404


def test_a_bot_without_matches_has_nothing_to_analyse(client, version):
    assert "nothing to analyse" in client.get(reverse("bot-analysis", args=[version.bot_id])).text
