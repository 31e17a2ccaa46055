"""The house bots and the starter of any game. Each could be uploaded as it stands."""

from pathlib import Path

from bots.bundle import Bundle
from engine import load_game

_HERE = Path(__file__).parent

# For the digest of a house bot's code, that of an earlier release which plays just the same.
# A site that has the earlier one keeps it, and so its rating. An edit to a bot ends its link.
_MASTER_OF_1_1 = "1213dae7bca3408d4fb032e96766af4c39f6bb04a06e9007dc3af8715478c48c"
PLAYS_AS = {
    "2fe95b22413d8e00dead5302132a57fb81bed8b17b22c1e156a40ec0cdbd329f": _MASTER_OF_1_1,
    "807c70f9a97f977f53e9fc9297c15e935d44cf4f2fa7c502eab94bde17cabdf3": _MASTER_OF_1_1,
}


def house_bots(game: str) -> tuple[str, ...]:
    """The names of a game's house bots: its own, and the two that play every game."""
    return tuple(_files(game))


def pinned_bot(game: str) -> str:
    """The house bot whose rating fixes the game's scale."""
    return "greedy" if "greedy" in house_bots(game) else "random"


def house_bundle(game: str, name: str) -> Bundle:
    """The house bot of that name for that game."""
    files = _files(game)
    if name not in files:
        raise ValueError(f"There is no house bot {name!r}. They are: {', '.join(files)}.")
    path = files[name]
    if not path.is_dir():
        return Bundle({"bot.py": _content(path)}, "bot.py")
    inside = (file for file in path.rglob("*") if file.is_file() and file.suffix != ".pyc")
    return Bundle({file.relative_to(path).as_posix(): _content(file) for file in inside}, "bot.py")


def starter_source(game: str) -> str:
    """A commented bot for a newcomer to change."""
    return (load_game(game).starter or _HERE / "starter.py").read_text(encoding="utf-8")


def _files(game: str) -> dict[str, Path]:
    own = load_game(game).house_bots
    return {"random": _HERE / "random.py", **own, "search": own.get("search", _HERE / "search.py")}


def _content(file: Path) -> bytes:
    """With the same line ends in any checkout, so that a bot's digest is the same everywhere."""
    return file.read_text(encoding="utf-8").encode() if file.suffix == ".py" else file.read_bytes()
