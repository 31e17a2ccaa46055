"""The house bots and the starters. Each could be uploaded as it stands."""

from pathlib import Path

from bots.bundle import Bundle
from engine import load_game

_HERE = Path(__file__).parent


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
