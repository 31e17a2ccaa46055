"""`escalera new --language`. What it writes is built and played in compilers.py."""

from pathlib import Path

import pytest

from ladder.cli.local.new import new
from ladder.cli.terminal import Unusable


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_two_bots_in_a_folder_share_a_helper_and_each_quotes_its_own_build(folder, capsys):
    new("vanguard", Path("my bots"), "go")
    new("nine-nations", Path("my bots/other.go"), "go")
    written = {path.name: path.read_text() for path in (folder / "my bots").iterdir()}
    assert set(written) == {"bot.go", "other.go", "turn.go"}
    assert "go build -o other.wasm other.go turn.go" in written["other.go"]
    said = capsys.readouterr().out
    assert "-o 'my bots/bot.wasm' 'my bots/bot.go' 'my bots/turn.go'" in said
    assert "escalera play vanguard 'my bots/bot.wasm' random" in said


@pytest.mark.parametrize(
    ("path", "language", "words"),
    [
        ("mine.rs", "python", "Add --language rust"),
        ("turn.rs", "rust", "needs the name turn.rs"),
        ("mine.c", "c", "turn.h is there already"),
    ],
)
def test_nothing_is_written_over_or_half_written(folder, path, language, words):
    (folder / "turn.h").write_text("my own")
    with pytest.raises(Unusable, match=words):
        new("vanguard", Path(path), language)
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"turn.h": "my own"}
