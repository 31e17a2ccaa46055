import io
import os
from pathlib import Path
from typing import NamedTuple

import pytest

from ladder.cli import main


class Done(NamedTuple):
    status: int
    out: str
    err: str

    def failed_with(self, status):
        """The one line that a failure prints."""
        assert (self.status, len(self.err.splitlines())) == (status, 1), self
        return self.err


@pytest.fixture(autouse=True)
def _empty_folder_and_no_settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    for name in [name for name in os.environ if name.startswith("ESCALERA_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def escalera(monkeypatch, capsys):
    """Runs a command through `main`, in this process."""

    def run(*arguments, stdin=""):
        stream = io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin.encode())))
        monkeypatch.setattr("sys.stdin", stream)
        monkeypatch.setattr("sys.argv", ["escalera", *map(str, arguments)])
        return Done(main(), *capsys.readouterr())

    return run


@pytest.fixture
def pig(escalera):
    """A quick game in pig.py, and in bot.py a bot for it with one constant that matters."""
    escalera("new-game", "pig")
    Path("bot.py").write_text(
        "HOLD = 20\nIDLE = 0.5\n"
        "def act(turn):\n    return 'hold' if turn.view['at_stake'] >= HOLD else 'roll'\n"
    )
    return "pig.py"
