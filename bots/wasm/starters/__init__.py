"""The starters in compiled languages.

A game may have its own beside its starter in Python, under the same name. A language's folder has
`any` for the other games, and `turn`, which reads the turns for all of them.
"""

from pathlib import Path
from typing import NamedTuple

from engine import load_game

_HERE = Path(__file__).parent


class Language(NamedTuple):
    """`build` is the command that makes {module} from {source} and {helper}."""

    suffix: str
    helper: str
    build: str
    needs: str


LANGUAGES = {
    "c": Language(
        ".c",
        "turn.h",
        "python -m ziglang cc -target wasm32-wasi -O2 -g -o {module} {source}",
        "Zig's C compiler (pip install ziglang)",
    ),
    "rust": Language(
        ".rs",
        "turn.rs",
        "rustc --edition 2021 --target wasm32-wasip1 -O -g -o {module} {source}",
        "Rust's WASI target (rustup target add wasm32-wasip1)",
    ),
    "go": Language(
        ".go",
        "turn.go",
        "GOOS=wasip1 GOARCH=wasm go build -o {module} {source} {helper}",
        "Go 1.21 or later",
    ),
}


def starter_files(game: str, language: str, build: str) -> tuple[str, str]:
    """The text of the bot, which quotes the command `build`, and of its helper."""
    suffix, helper, *_ = LANGUAGES[language]
    own = load_game(game).starter
    bot = own.with_suffix(suffix) if own else None
    if bot is None or not bot.exists():
        bot = _HERE / language / f"any{suffix}"
    return (
        bot.read_text(encoding="utf-8").replace("BUILD", build),
        (_HERE / language / helper).read_text(encoding="utf-8"),
    )
