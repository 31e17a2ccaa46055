import copy
import gzip
import json
import random
import resource
import subprocess
import sys
import tracemalloc
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine import CHANCE, load_game
from engine.referee import Referee
from ladder.cli.local import logfiles
from ladder.cli.local.logfiles import read_logs
from ladder.cli.terminal import Unusable


def played(game):
    rng = random.Random(1)
    log = Referee(load_game(game), "seed").play([lambda turn: rng.choice(turn.actions)] * 2)
    return log | {"players": [{"name": "Ñandú"}, {"name": "}\n["}]}


LOGS = [played("vanguard"), played("nine-nations")] * 4
LINES = "".join(json.dumps(log, ensure_ascii=False) + "\n" for log in LOGS)
FILE = Path("logs.json")
SAVED = {
    "JSON Lines": LINES.encode(),
    "blank lines": LINES.replace("\n", "\n\n").encode(),
    "CRLF and a BOM": LINES.replace("\n", "\r\n").encode("utf-8-sig"),
    "files joined with their BOMs": LINES.replace("\n", "\n\ufeff").encode("utf-8-sig"),
    "UTF-16": LINES.encode("utf-16"),
    "an array": json.dumps(LOGS).encode(),
    "an indented array": json.dumps(LOGS, indent=4).encode(),
    "indented objects": "\n".join(json.dumps(log, indent=2) for log in LOGS).encode(),
    "gzip": gzip.compress(LINES.encode()),
    "gzipped UTF-16": gzip.compress(LINES.encode("utf-16")),
}


@pytest.mark.parametrize("form", SAVED)
def test_logs_are_read_as_other_tools_save_them(form):
    FILE.write_bytes(SAVED[form])
    assert list(read_logs(FILE)) == LOGS


def test_json_lines_are_read_one_log_at_a_time():
    FILE.write_text(LINES * 40, "utf-8")
    tracemalloc.start()
    count = sum(1 for _ in read_logs(FILE))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 320
    assert peak < FILE.stat().st_size / 2


@settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(list(SAVED.values())), st.integers(0, 3000), st.binary())
def test_any_bytes_give_objects_or_a_clear_refusal(start, length, rest):
    FILE.write_bytes(start[:length] + rest)
    try:
        read = list(read_logs(FILE))
    except Unusable as refusal:
        read = str(refusal)
    assert read[0] == {} or read.startswith("logs.json")


def test_true_logs_are_counted(escalera):
    FILE.write_bytes(SAVED["gzip"])
    done = escalera("verify", FILE, "-", stdin=json.dumps(LOGS[0] | {"seed": None}))
    assert done.status == 0
    assert "logs.json: 8 logs verified.\n" in done.out
    assert "The dice of 1 with no seed were not checked" in done.out


def test_whole_numbers_may_be_saved_with_a_point(escalera):
    FILE.write_text(json.dumps(json.loads(json.dumps(LOGS), parse_int=float)))
    assert escalera("verify", FILE).status == 0


def test_a_changed_die_is_named_by_its_log_and_step(escalera):
    log = copy.deepcopy(LOGS[0]) | {"id": 17}
    index = next(n for n, step in enumerate(log["steps"]) if step["action"].startswith("dice"))
    log["steps"][index] = {"actor": CHANCE, "action": "dice 6 6 6 6"}
    FILE.write_text(json.dumps([LOGS[1], log, LOGS[1]]))
    done = escalera("verify", FILE)
    assert f"log 2 (match 17): Step {index + 1} " in done.failed_with(1)
    assert "1 of 3 logs failed" in done.out


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"steps": [{"actor": 0, "action": "stop"}]}, "Step 1"),
        ({"steps": LOGS[0]["steps"][:50]}, "cut off"),
        ({"result": {"winner": 0, "reason": "timeout"}}, "The result says"),
    ],
)
def test_a_false_log_fails_the_check(escalera, change, words):
    FILE.write_text(json.dumps(LOGS[0] | change))
    assert words in escalera("verify", FILE).failed_with(1)


@pytest.mark.parametrize(
    ("content", "status", "words"),
    [
        (LINES.encode()[:-100], 1, "line 8: the log is cut off"),
        (SAVED["an array"][:-1], 1, "cut off"),
        (SAVED["gzip"][:-100], 1, "gzip file is cut off"),
        (b'{"a":' * 100_000 + b"}", 1, "deep nesting"),
        (b'{"a":' * 100_000, 1, "is not JSON"),
        (b'[{"a": "%b"}]' % (b"x" * 2**23), 1, "log 1: the log passes the limit of 8 MB"),
        (b"[1]", 2, "is not a log"),
        (b"", 2, "has no log"),
        (b"[]", 2, "has no log"),
        (b"def act(turn): ...", 2, "is not a log"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_broken_file_is_never_passed(escalera, content, status, words):
    FILE.write_bytes(content)
    assert words in escalera("verify", FILE).failed_with(status)


def test_a_missing_file_does_not_stop_the_others(escalera):
    FILE.write_text(json.dumps(LOGS[0]))
    done = escalera("verify", "nothing.json", FILE)
    assert "nothing.json: No such file" in done.failed_with(2)
    assert "1 log verified" in done.out


def test_a_small_gzip_of_one_huge_log_is_refused_within_bounded_memory():
    Path("bomb.gz").write_bytes(gzip.compress(b'{"steps": [') + gzip.compress(b"{}," * 10**6) * 20)
    cap = partial(resource.setrlimit, resource.RLIMIT_AS, (500 << 20, 500 << 20))
    command = [sys.executable, "-m", "ladder.cli", "verify", "bomb.gz"]
    done = subprocess.run(command, preexec_fn=cap, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("bomb.gz, line 1: the log passes the limit of 8 MB")


@pytest.mark.parametrize("start", ["[", "{\n"])
def test_a_file_that_must_be_read_whole_has_a_limit(monkeypatch, start):
    monkeypatch.setattr(logfiles, "_LONGEST_WHOLE_FILE_MB", 1)
    FILE.write_text(f"{start}\n{' ' * 2**20}")
    with pytest.raises(logfiles.DamagedFile, match=r"limit of 1 MB .* Save it as JSON Lines"):
        next(logfiles.read_logs(FILE))


def test_a_file_is_left_after_a_thousand_failures(escalera):
    Path("empty.json").write_text("{}\n" * 5000)
    lines = escalera("verify", "empty.json").err.splitlines()
    assert lines[1000:] == ["empty.json: stopped at the limit of 1,000 failed logs."]
