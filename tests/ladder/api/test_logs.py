import gzip
import json
import random

import pytest
from django.db import connection

from ladder.accounts import services as accounts
from ladder.core.api import streaming
from ladder.matches import export
from ladder.matches.models import Match, StoredLog
from ladder.roster.models import Version
from tests.ladder.api.calling import error
from tests.ladder.api.results import claim_all, finish, finished_pairs
from tests.support import make

TALKS = "def act(turn):\n    print('{}')\n    raise KeyError\n"


@pytest.fixture
def match(mine, rival):
    return finished_pairs(mine, rival)[0].matches.get(leg=0)


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(export, "BATCH", 2)


def sequences(lines):
    return [json.loads(line)["sequence"] for line in lines]


def test_a_log_has_a_file_name_and_is_compressed_on_request(visitor, match):
    path = f"matches/{match.pk}/log/"
    plain, packed = visitor.get(path), visitor.get(path, headers={"Accept-Encoding": "gzip"})
    assert plain["Content-Disposition"] == f'attachment; filename="vanguard-{match.pk}.json"'
    assert gzip.decompress(packed.content) == plain.content
    assert visitor.logs()[0] == plain.json()


@pytest.mark.parametrize("encoding", ["identity", "gzip"])
def test_an_etag_holds_until_the_log_changes(visitor, owner, match, encoding):
    path, headers = f"matches/{match.pk}/log/", {"Accept-Encoding": encoding}
    headers["If-None-Match"] = visitor.get(path, headers=headers)["ETag"]
    assert visitor.get(path, headers=headers).status_code == 304
    accounts.delete(owner.user)
    assert visitor.get(path, headers=headers).status_code == 200


def test_a_match_in_play_has_no_log_or_output_yet(owner, mine, rival):
    match = make.pairs(mine, rival)[0].matches.first()
    claim_all()
    assert owner.read(f"matches/{match.pk}/")["status"] == "running"
    assert error(owner.get(f"matches/{match.pk}/log/")) == (404, "unfinished", None)
    assert error(owner.get(f"matches/{match.pk}/output/")) == (404, "unfinished", None)
    assert owner.logs() == []


def test_a_removed_log_is_gone_but_its_result_stays(visitor, match):
    match.stored_log.delete()
    assert error(visitor.get(f"matches/{match.pk}/log/")) == (410, "gone", None)
    assert visitor.read(f"matches/{match.pk}/")["winner"] == 1


def test_each_owner_reads_only_their_own_output(owner, other, work):
    sides = {owner: "my plan", other: "their plan"}
    first, second = (make.version(c.user, source=TALKS.format(sides[c])) for c in sides)
    match = make.pairs(first, second)[0].matches.get(leg=0)
    work()
    [own] = owner.all(f"matches/{match.pk}/output/")
    assert (own["seat"], own["prints"]) == (0, [{"step": 0, "text": "my plan\n"}])
    assert "KeyError" in own["error"]
    assert other.all(f"matches/{match.pk}/output/") == [{"seat": 1, "prints": [], "error": ""}]


def test_an_error_names_the_file_as_its_author_did(owner, rival, work):
    version = make.version(owner.user, source=TALKS)
    Version.objects.filter(pk=version.pk).update(entry="climber.py")
    match = make.pairs(version, rival)[0].matches.get(leg=0)
    work()
    [own] = owner.all(f"matches/{match.pk}/output/")
    assert "climber.py" in own["error"]
    assert "bot.py" not in own["error"]


@pytest.mark.usefixtures("small_batches")
def test_a_poller_gets_each_match_once_in_whatever_order_they_finish(visitor, mine, rival):
    make.pairs(mine, rival, 12)
    playing, rng, got = claim_all(), random.Random(1), []
    rng.shuffle(playing)

    def poll():
        new = visitor.logs(f"limit=3&after={got[-1]['sequence'] if got else 0}")
        got.extend(new)
        return new

    for pair in playing:
        finish(pair)
        if rng.random() < 0.6:
            poll()
    while poll():
        pass
    ids = [log["id"] for log in got]
    assert ids != sorted(ids) == sorted(Match.objects.values_list("id", flat=True))
    assert [log["sequence"] for log in got] == list(range(1, 25))


@pytest.mark.usefixtures("small_batches")
def test_removed_logs_do_not_shorten_a_page_even_when_they_go_midway(visitor, mine, rival):
    finished_pairs(mine, rival, 6)
    StoredLog.objects.filter(match__sequence__in=[1, 2, 3]).delete()
    lines = iter(visitor.get("logs/?limit=6"))
    first = next(lines)
    StoredLog.objects.filter(match__sequence__in=[6, 7]).delete()
    assert sequences([first, *lines]) == [4, 5, 8, 9, 10, 11]


@pytest.mark.usefixtures("small_batches")
def test_few_exports_run_at_once_and_each_gives_its_place_back(visitor, mine, rival):
    finished_pairs(mine, rival, 2)
    running = [visitor.get("logs/") for _ in range(streaming.AT_ONCE)]
    for path in ("logs/", "matches/?format=csv"):
        assert error(visitor.get(path)) == (429, "throttled", None)
        assert int(visitor.get(path)["Retry-After"]) > 0
    assert len(visitor.logs("after=2")) == 2, "a short answer needs no place"
    assert visitor.send("HEAD", "logs/").status_code == 200
    assert sequences(running.pop()) == [1, 2, 3, 4]
    assert len(visitor.logs()) == 4
    assert [sequences(answer) for answer in running] == [[1, 2, 3, 4]]


@pytest.mark.django_db(transaction=True)
@pytest.mark.usefixtures("small_batches")
def test_an_export_loads_a_batch_at_a_time_with_no_transaction_open(visitor, mine, rival):
    finished_pairs(mine, rival, 3)
    queries, seen = [], []

    def note(execute, sql, *rest):
        queries.append(sql)
        return execute(sql, *rest)

    answer = visitor.get("logs/")
    with connection.execute_wrapper(note):
        for _ in answer:
            assert not connection.in_atomic_block
            seen.append(len(queries))
    assert seen == [2, 2, 4, 4, 6, 6]
