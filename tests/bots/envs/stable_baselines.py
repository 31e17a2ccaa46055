"""The manual's code trains with Stable-Baselines3, against real opponents in real processes.

`make test` does not collect this file, since PyTorch is large. In a venv of its own:

    pip install torch==2.13.0 sb3-contrib pytest -e '.[learn]'
    pytest --noconftest -o addopts= tests/bots/envs/stable_baselines.py
"""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.examples import example_path

GUIDE = (Path(__file__).parents[3] / "docs" / "learning.md").read_text()
TRAIN, BOT, IN_PROCESSES = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)
ITS_ENVIRONMENT = 'lambda: gymnasium_env("vanguard")'
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def changed(text, old, new):
    assert text.count(old) == 1
    return text.replace(old, new)


def run(folder, command):
    """What it printed. Its temporary files must be gone."""
    (folder / "tmp").mkdir(exist_ok=True)
    environment = os.environ | {"PATH": PATH, "TMPDIR": str(folder / "tmp"), "OMP_NUM_THREADS": "1"}
    done = subprocess.run(
        command, shell=True, cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "The opponent" not in done.stderr
    assert not list(folder.glob("tmp/escalera*"))
    return done.stdout


def test_the_worked_example_makes_a_bot_that_plays(tmp_path):
    for command in re.findall(r"(?m)^(?:escalera new|mkdir) .*", GUIDE):
        run(tmp_path, command)
    (tmp_path / "train.py").write_text(changed(TRAIN, "600_000", "500"))
    (tmp_path / "learner/bot.py").write_text(BOT)
    assert "total_timesteps" in run(tmp_path, "python train.py")
    told = run(tmp_path, "escalera play nine-nations learner starter.py --seed s")
    assert "Time used" in told
    assert "failed" not in told


@pytest.mark.parametrize(
    ("environment", "start_method"),
    [
        *(
            (f"lambda: gymnasium_env({game!r})", start_method)
            for game in ("vanguard", "nine-nations", example_path("tron"))
            for start_method in ("fork", "forkserver", "spawn")
        ),
        ('"bots.envs.ids:escalera/nine-nations-v1"', "fork"),
    ],
    ids=lambda value: re.sub(r".*[/(]\W*|\W+$", "", value),
)
def test_it_trains_in_several_processes_and_takes_only_legal_actions(
    tmp_path, environment, start_method
):
    watched = {
        "vec_env_kwargs": {"start_method": start_method},
        "monitor_dir": "matches",
        "monitor_kwargs": {"info_keywords": ("reason",)},
    }
    script = changed(IN_PROCESSES, ITS_ENVIRONMENT, environment)
    script = changed(script, "=SubprocVecEnv", f"=SubprocVecEnv, **{watched}")
    (tmp_path / "train.py").write_text(script)
    run(tmp_path, "python train.py")
    records = [path.read_text().splitlines()[1:] for path in tmp_path.glob("matches/*.csv")]
    reasons = [[row["reason"] for row in csv.DictReader(lines)] for lines in records]
    assert len(reasons) == 2
    assert all(reasons)
    assert not {"illegal", "crash", "timeout", "memory"} & set().union(*reasons)
