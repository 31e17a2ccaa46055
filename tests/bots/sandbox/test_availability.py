"""What is used, or said, on machines that lack something."""

import json
import os
import re
import subprocess
import sys

import pytest

from bots import trial
from bots.arena import Arena
from bots.sandbox.availability import probe
from engine.registry import open_game
from tests.bots.sandbox.playing import GAME, KINDS, require

NO_LANDLOCK = """
import errno, pyseccomp
kernel = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
kernel.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
kernel.load()
"""
NO_LIBSECCOMP = "import ctypes.util; ctypes.util.find_library = lambda name: None"
READS_A_FILE_LATE = """
from dataclasses import replace
from pathlib import Path
from engine import load_game

rules = Path(__file__).with_name("rules.txt")
GAME = replace(load_game("vanguard"), name="late", state_from_view=lambda *_: rules.read_text())
"""
PROBE_AND_PLAY = """
import json, sys
from bots.arena import Arena, NoSandbox
from bots.house import house_bundle
from bots.sandbox.availability import probe
from engine import load_game

try:
    with Arena(confined=sys.argv[1] == "True") as arena:
        bundles = [house_bundle("nine-nations", "random")] * 2
        outcome = arena.play(load_game("nine-nations"), bundles, "s").log["result"]["reason"]
except NoSandbox as refusal:
    outcome = str(refusal)
print(json.dumps(vars(probe()) | {"outcome": outcome}))
"""


def on_a_machine(lack, path=os.environ["PATH"], confined=True):
    command = [sys.executable, "-c", lack + PROBE_AND_PLAY, str(confined)]
    return json.loads(subprocess.check_output(command, env=os.environ | {"PATH": str(path)}))


@pytest.mark.parametrize("kind", KINDS)
def test_the_probe_names_the_layers_in_force(kind):
    require(kind)
    found = probe(kind)
    assert (found.kind, found.problem) == (kind, "")
    assert found.layers[0].lower().startswith(kind)
    assert "seccomp allow-list" in found.layers


def test_without_landlock_bubblewrap_takes_over():
    require("bubblewrap")
    found = on_a_machine(NO_LANDLOCK)
    assert (found["kind"], found["outcome"]) == ("bubblewrap", "countries")


@pytest.mark.parametrize(
    ("lack", "bwrap", "cure"),
    [
        (NO_LANDLOCK, None, "install the package `bubblewrap`"),
        (NO_LANDLOCK, "echo 'bwrap: No permissions' >&2; exit 1", "bwrap: No permissions"),
        (NO_LIBSECCOMP, None, "install the package `libseccomp2`"),
    ],
    ids=["neither", "bubblewrap blocked", "no libseccomp"],
)
def test_with_no_sandbox_no_bot_runs_and_the_cure_is_named(tmp_path, lack, bwrap, cure):
    require()
    if bwrap:
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\n{bwrap}")
        (tmp_path / "bwrap").chmod(0o755)
    found = on_a_machine(lack, path=tmp_path)
    assert (found["kind"], found["layers"]) == (None, [])
    assert cure in found["problem"]
    assert found["outcome"] == found["problem"]


def test_a_python_that_cannot_start_under_bubblewrap_is_not_blamed_on_namespaces(tmp_path):
    require()
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'python: no libgcc_s.so.1' >&2; exit 127")
    (tmp_path / "bwrap").chmod(0o755)
    problem = on_a_machine(NO_LANDLOCK, path=tmp_path)["problem"]
    assert problem.endswith("python: no libgcc_s.so.1")
    assert "namespaces" not in problem


def test_a_python_without_memfd_create_confines_its_bots():
    require()
    assert on_a_machine("import os; vars(os).pop('memfd_create', 0)")["outcome"] == "countries"


def test_the_doctors_trial_finds_a_file_that_a_bot_cannot_read(arena, tmp_path):
    (tmp_path / "rules.txt").touch()
    (tmp_path / "late.py").write_text(READS_A_FILE_LATE)
    assert trial.python_problem(arena, GAME) == trial.wasm_problem(arena, GAME) == ""
    problem = trial.python_problem(arena, open_game(str(tmp_path / "late.py")))
    assert re.search(r"(PermissionError|FileNotFoundError).*rules\.txt", problem)


def test_on_another_system_there_is_no_sandbox_but_an_authors_own_files_play():
    elsewhere = "import sys, bots.arena; sys.platform = 'darwin'"
    assert "needs Linux" in on_a_machine(elsewhere)["outcome"]
    assert on_a_machine(elsewhere, confined=False)["outcome"] == "countries"


def test_an_unknown_kind_is_refused():
    with pytest.raises(ValueError, match="The kinds are: landlock, bubblewrap"):
        Arena(kind="docker")


def test_importing_the_arena_loads_nothing_heavy_or_only_for_linux():
    code = "import sys, bots.arena; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"numpy", "ctypes", "landlock", "pyseccomp", "resource", "termios"}
