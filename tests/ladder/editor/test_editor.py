"""The editor's calls, with the lane's own code playing each trial in the real sandbox."""

import json
import re
from datetime import timedelta
from uuid import uuid4

import pytest
from django.test import Client
from django.utils import timezone

from bots.bundle import Bundle
from bots.house import starter_source
from bots.uploads import UploadLimits
from engine.log import verify
from engine.registry import offered_names
from ladder.accounts import services as accounts
from ladder.assignments.models import Assignment
from ladder.classes import services as classes
from ladder.classes.models import Cohort, Member
from ladder.editor import drafts, lane, series
from ladder.editor.models import Draft, Trial
from ladder.matches.models import Match, Pair
from ladder.matches.packing import pack_log, unpack, unpack_log
from ladder.roster.house import house_version
from ladder.roster.models import Bot, Version
from ladder.submissions.services import upload
from tests.support import make

TELLS = "def act(turn):\n    print(turn.actions)\n    return turn.actions[0]\n"


class Tab:
    """An open editor, which sends what its scripts would."""

    def __init__(self, user, query="", game="vanguard"):
        self.client = Client()
        self.client.force_login(user)
        self.page = self.client.get(f"/games/{game}/write/{query}")
        self.opened = self.page.context["opened"]
        self.work = {key: self.opened[key] for key in ("game", "owner", "base", "sources")}
        self.work["name"] = self.page.context["name"] or "scout"
        self.seen = {key: self.opened[key] for key in ("draft", "revision")}
        self.id, self.edits = uuid4().hex, 0

    def post(self, route, source=None, **more):
        if source is not None:
            self.work["sources"]["bot.py"] = source
        body = {"user": self.opened["user"], "work": self.work, **more}
        return self.client.post(f"/editor/{route}/", json.dumps(body), "application/json")

    def save(self, source):
        self.edits += 1
        answer = self.post("save", source, tab=self.id, edits=self.edits, **self.seen).json()
        self.seen = {key: answer.get(key, seen) for key, seen in self.seen.items()}
        return answer

    def get(self, part, **query):
        return self.client.get(self.trial["url"] + part, query).json()


@pytest.fixture
def ana(db):
    return make.user("ana")


@pytest.fixture
def run(arena):
    def run(tab, source=None, kind="match", **more):
        if kind == "match":
            more.setdefault("opponent", house_version(tab.work["game"], "random").pk)
        started = tab.post("run", source, kind=kind, **more).json()
        tab.trial = started if kind == "match" else getattr(tab, "trial", None)
        while Trial.objects.unfinished().take():
            lane.attend(arena, lane.Place(Trial.objects.unfinished().get()))
        return tab.client.get(started["url"]).json()

    return run


def saved():
    return [unpack(draft.sources)["bot.py"] for draft in Draft.objects.order_by("pk")]


def test_it_opens_on_the_starter_and_then_on_the_saved_draft(ana):
    tab = Tab(ana)
    assert tab.work["sources"] == {"bot.py": starter_source("vanguard")}
    assert {"phase", "mine"} <= tab.opened["viewKeys"]["top"].keys()
    assert "rank" in tab.opened["viewKeys"]["inner"]
    tab.save("# </script> \0 ñ")
    assert Tab(ana).work["sources"] == {"bot.py": "# </script> \0 ñ"}
    assert Tab(ana, "?starter").opened["draft"] is None


def test_a_stale_tab_gets_a_draft_of_its_own(ana):
    Tab(ana).save("first")
    one, other = Tab(ana), Tab(ana)
    one.save("newer")
    other.save("stale")
    one.save("newest")
    other.save("stale again")
    assert saved() == ["newest", "stale again"]


def test_team_mates_share_a_draft_and_neither_overwrites_the_other(ana):
    cohort, bo = Cohort.objects.current(), make.user("bo")
    for user in (ana, bo):
        member = Member.objects.create(cohort=cohort, username=user.username, user=user)
        classes.change(member, {"team": "Red"})
    shared = Tab(ana).save("ours")["draft"]
    hers, his = Tab(ana), Tab(bo)
    assert his.work["sources"] == {"bot.py": "ours"}
    assert his.save("his")["draft"] == shared
    assert hers.save("hers")["draft"] != shared
    assert saved() == ["his", "hers"]

    classes.change(member, {"team": "Blue"})
    assert "refusal" in his.save("after leaving")
    assert saved() == ["his", "hers"]
    assert Tab(bo).opened["draft"] is None


def test_a_lost_answer_makes_no_second_draft_and_a_late_save_undoes_nothing(ana):
    tab = Tab(ana)
    for edits in (1, 3, 2):
        tab.post("save", f"edit {edits}", tab=tab.id, edits=edits, draft=None, revision=0)
    assert saved() == ["edit 3"]


def test_work_never_passes_to_whoever_signs_in_next(ana):
    tab = Tab(ana)
    tab.client.force_login(make.user("ben"))
    assert "Somebody else" in tab.save("mine")["refusal"]
    assert saved() == []


def test_drafts_versions_and_runs_are_their_owners_alone(ana, run):
    tab, version = Tab(ana), make.version(ana)
    draft = tab.save(TELLS)["draft"]
    run(tab)
    ben = Tab(make.user("ben", is_staff=True))
    for query in (f"draft={draft}", f"version={version.pk}"):
        assert ben.client.get(f"/games/vanguard/write/?{query}").status_code == 404
    for part in ("", "replay/", "log/", "turn/"):
        assert ben.client.get(tab.trial["url"] + part).status_code == 410
    ben.client.post(f"/editor/drafts/{draft}/delete/")
    ben.seen = dict(tab.seen)
    ben.save("ben's")
    assert saved() == [TELLS, "ben's"]
    ben.work["base"] = version.pk
    assert ben.post("submit", hand_ins=[]).status_code == 404


def test_a_draft_past_a_limit_is_refused_and_the_saved_one_stays(ana, settings, monkeypatch):
    settings.UPLOAD_LIMITS = UploadLimits(upload_mb=1)
    tab = Tab(ana)
    tab.save("#" * 500_000)
    assert "limit of 1 MB" in tab.save("#" * 2**20)["refusal"]
    monkeypatch.setattr(drafts, "MOST_DRAFTS", 1)
    assert "limit is 1 drafts" in Tab(ana, "?starter").save("another")["refusal"]
    assert saved() == ["#" * 500_000]


def test_a_run_leaves_only_its_last_result_and_a_kept_seed_repeats_it(ana, run):
    tab, logs, seed = Tab(ana), [], ""
    for _ in range(2):
        seed = run(tab, TELLS, seed=seed)["seed"]
        verify(log := tab.get("log/"))
        logs.append([step["action"] for step in log["steps"]])
    assert logs[0] == logs[1]
    assert run(tab)["seed"] != seed
    assert (Trial.objects.count(), Pair.objects.count(), Match.objects.count()) == (1, 0, 0)
    assert not ana.bots.exists()


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        ("def act(turn):\n    x = 1\n    return turn.actions()[0]\n", 3, "with no brackets"),
        ("import os\ndef act(turn)\n    return 1\n", 2, "expected ':'"),
    ],
)
def test_an_error_names_its_line(ana, run, source, line, words):
    result = run(Tab(ana), source)
    assert result["place"] == ["bot.py", line]
    assert words in result["error"]


def test_prints_and_turns_go_with_their_steps_in_every_shape(ana, run, example_games, monkeypatch):
    monkeypatch.setattr(series, "MOST_SEEDS", 3)
    for game in offered_names():
        tab = Tab(ana, game=game)
        assert run(tab, TELLS)["error"] == ""
        [report] = tab.get("replay/")["reports"]
        for frame, printed in (report["prints"][0], report["prints"][-1]):
            shown = tab.get("turn/", frame=frame)["turn"]["actions"]
            assert shown.split() == printed.split()
        make.version(ana, "scout", game=game)
        assert re.search(r"ana/scout v1: .* give or take", run(tab, kind="series")["words"])


def test_the_present_code_answers_the_turn_on_which_a_run_failed(ana, run):
    tab = Tab(ana)
    counts = "seen = []\ndef act(turn):\n    seen.append(1)\n    print(len(seen))\n    return {}\n"
    run(tab, counts.format("turn.actions[0] if len(seen) < 3 else None"))
    failed = tab.get("turn/", frame=10**6)
    assert failed["action"] is None
    question = {"kind": "question", "match": tab.trial["id"], "step": failed["index"]}
    answer = run(tab, counts.format("turn.actions[-1]"), **question)
    assert re.search("“(.*?)”", answer["words"])[1] == failed["turn"]["actions"].split("'")[-2]
    assert answer["printed"] == "3\n"


@pytest.fixture
def ladder_match(ana, work):
    """Ana's bot has seat 0, and fails at its third turn."""
    source = "def act(turn):\n    return turn.actions[0] if len(turn.view['mine']) < 2 else None\n"
    make.pairs(make.version(ana, "scout", source=source), make.version())
    work()
    return next(each for each in Match.objects.all() if each.players[0].owner == "ana")


def test_a_step_of_a_ladder_match_opens_beside_the_bots_latest_code(ana, run, ladder_match):
    query = f"?match={ladder_match.pk}&step=2&seat=0"
    make.version(ana, "scout", source=TELLS)
    make.version(ana, "other")
    tab = Tab(ana, query)
    assert tab.work["sources"]["bot.py"].startswith(TELLS)
    seen = tab.client.get(tab.opened["moment"]["turns"], {"frame": 2}).json()
    assert (seen["step"], seen["seat"]) == (2, 0)
    answer = run(tab, kind="question", match=ladder_match.pk, seat=0, step=seen["index"])
    assert answer["printed"].split() == seen["turn"]["actions"].split()
    assert answer["words"].endswith(f"In the match it played “{seen['action']}”.")
    tab.save("# a draft")
    assert Tab(ana, query).work["sources"]["bot.py"] == "# a draft"


def test_only_a_bots_author_is_offered_its_turns(ana, client, ladder_match):
    pk, stranger = ladder_match.pk, Tab(make.user())
    for reader in (client, stranger.client):
        assert "own-turn" not in reader.get(f"/matches/{pk}/").text
        assert reader.get(f"/matches/{pk}/turn/").status_code == 404
    assert stranger.post("run", kind="question", match=pk, seat=0).status_code == 404
    client.force_login(ana)
    assert f"/write/?match={pk}" in client.get(f"/matches/{pk}/").text
    assert client.get(f"/matches/{pk}/turn/?of=1").status_code == 404
    assert client.get(f"/games/vanguard/write/?match={pk}&seat=1").status_code == 404
    assert client.get(f"/games/nine-nations/write/?match={pk}&seat=0").status_code == 409


def test_a_turn_under_rules_that_the_site_has_lost_is_refused(ana, client, ladder_match):
    stored = ladder_match.stored_log
    stored.data = pack_log(unpack_log(stored.data) | {"rules": 99})
    stored.save()
    client.force_login(ana)
    answer = client.get(f"/matches/{ladder_match.pk}/turn/")
    assert (answer.status_code, "no longer has the rules" in answer.text) == (409, True)


def test_a_series_says_which_is_better(ana, run, monkeypatch):
    monkeypatch.setattr(series, "MOST_SEEDS", 6)
    monkeypatch.setattr("ladder.editor.playing.SLICE_SECONDS", 0)
    tab = Tab(ana)
    assert "no active version" in tab.post("run", kind="series").json()["refusal"]
    make.version(ana, "scout", source=make.FORFEITS)
    assert re.match(r"Yes, .* v1: \+.* 12 matches", run(tab, TELLS, "series")["words"])
    assert run(tab, make.FORFEITS, "series")["place"] == ["bot.py", 2]
    make.version(ana, "scout", source=starter_source("vanguard"))
    never_stops = "def act(turn):\n    return 'roll' if 'roll' in turn.actions else turn.actions[0]"
    assert run(tab, never_stops, "series")["words"].startswith("No, it is worse than ana/scout v2")


def test_a_bot_of_several_files_keeps_its_data(ana, run):
    files = {
        "bot.py": b"from helper import act\n",
        "helper.py": b"open('w.bin', 'rb').read()\ndef act(turn):\n    return turn.actions[0]\n",
        "w.bin": bytes(range(256)),
    }
    data = Bundle(files).pack()
    first = upload(owner=ana, game="vanguard", name="net", filename="a.zip", data=data).version
    tab = Tab(ana, f"?version={first.pk}")
    assert tab.opened["dataFiles"] == ["w.bin"]
    assert "same code as ana/net v1" in tab.post("submit", hand_ins=[]).json()["words"]
    tab.work["sources"]["helper.py"] += "1 / 0\n"
    assert run(tab)["place"] == ["helper.py", 4]
    assert tab.post("submit", hand_ins=[]).json()["words"] == "Submitted as ana/net v2."
    assert first.bot.versions.get(number=2).code().bundle().files["w.bin"] == files["w.bin"]


def unlisted(source):
    version = make.version(source=source, status="standby")
    Bot.objects.filter(pk=version.bot_id).update(unlisted=True)
    Version.objects.filter(pk=version.pk).update(unlisted=True)
    return version


def test_an_assignment_opens_only_its_open_opponents_and_warns_of_a_hand_in(ana, run):
    tab = Tab(ana)
    shown, hidden = unlisted(TELLS.replace("turn.actions)", "'secret')")), unlisted(TELLS)
    assert tab.post("run", kind="match", opponent=shown.pk).status_code == 403
    cohort, deadline = Cohort.objects.current(), timezone.now() + timedelta(days=1)
    Member.objects.create(cohort=cohort, username="ana", user=ana)
    assignment = Assignment.objects.create(
        cohort=cohort, name="Week 1", game="vanguard", pairs=1, deadline=deadline
    )
    assignment.opponents.create(version=shown, points=1)
    assignment.opponents.create(version=hidden, points=1, hidden=True)
    for other in (hidden, make.version()):
        assert tab.post("run", kind="match", opponent=other.pk).status_code == 403
    assert hidden.bot.name not in Tab(ana).page.text
    assert run(tab, opponent=shown.pk)["error"] == ""
    assert "'secret'" not in str(unpack(Trial.objects.get().result))

    asked = tab.post("submit", hand_ins=[]).json()
    assert "staff can read it" in asked["question"]
    assert not ana.bots.exists()
    assert "hand-in for Week 1" in tab.post("submit", hand_ins=asked["handIns"]).json()["words"]


def test_submit_says_when_it_will_not_be_marked(ana):
    cohort, now = Cohort.objects.current(), timezone.now()
    member = Member.objects.create(cohort=cohort, username="ana", user=ana)
    assignment = Assignment.objects.create(
        cohort=cohort, name="Week 1", game="vanguard", pairs=1, deadline=now + timedelta(days=1)
    )
    tab = Tab(ana)

    def told():
        return tab.post("submit", hand_ins=[assignment.pk]).json()["words"]

    assignment.choices.create(owner=ana, version=make.version(ana, "old"), made=now)
    assert "ana/old v1 will be marked" in told()
    Assignment.objects.update(deadline=now)
    assert "too late for Week 1" in told()
    Assignment.objects.update(deadline=now + timedelta(days=1))
    classes.change(member, {"team": "Red"})
    assert "not a hand-in for Week 1, which takes the bots of Red" in told()


def test_deleting_an_account_erases_its_drafts_and_runs(ana):
    tab = Tab(ana)
    tab.save(TELLS)
    tab.post("run", kind="match", opponent=house_version("vanguard", "random").pk)
    assert (Draft.objects.count(), Trial.objects.count()) == (1, 1)
    accounts.delete(ana)
    assert (Draft.objects.count(), Trial.objects.count()) == (0, 0)
