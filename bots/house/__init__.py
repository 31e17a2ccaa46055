"""The house bots and the starter of any game. Each could be uploaded as it stands."""

from pathlib import Path

from bots.bundle import Bundle
from engine import load_game

_HERE = Path(__file__).parent

# For the digest of a house bot's code, that of an earlier release which plays just the same.
# A site that has the earlier one keeps it, and so its rating. An edit to a bot ends its link.
_MASTER_OF_1_1 = "1213dae7bca3408d4fb032e96766af4c39f6bb04a06e9007dc3af8715478c48c"
_SEARCH_OF_1_1 = "88237f87ad9fb8234f931f28c262c281ac5c1488b347a79775485590a24f2e88"
PLAYS_AS = {
    "959fd128e6d0a91ba8304e4e90161660bf60d41c8d3d2855090c950418c6f458": _SEARCH_OF_1_1,
    "2fe95b22413d8e00dead5302132a57fb81bed8b17b22c1e156a40ec0cdbd329f": _MASTER_OF_1_1,
    "807c70f9a97f977f53e9fc9297c15e935d44cf4f2fa7c502eab94bde17cabdf3": _MASTER_OF_1_1,
}


def house_bots(game: str, rules: int | None = None) -> tuple[str, ...]:
    """The names of a game's house bots: its own, `random`, and `search` where it can play."""
    return tuple(_files(game, rules))


def pinned_bot(game: str, rules: int | None = None) -> str:
    """The house bot whose rating fixes the game's scale."""
    return "greedy" if "greedy" in house_bots(game, rules) else "random"


def house_bundle(game: str, name: str, rules: int | None = None) -> Bundle:
    """The house bot of that name for that game."""
    files = _files(game, rules)
    if name not in files:
        raise ValueError(f"There is no house bot {name!r}. They are: {', '.join(files)}.")
    path = files[name]
    if not path.is_dir():
        return Bundle({"bot.py": _content(path)}, "bot.py")
    inside = (file for file in path.rglob("*") if file.is_file() and file.suffix != ".pyc")
    return Bundle({file.relative_to(path).as_posix(): _content(file) for file in inside}, "bot.py")


def starter_source(game: str) -> str:
    """A commented bot for a newcomer to change."""
    rules = load_game(game)
    can_see_a_win = rules.can_sample and rules.ranked_by == "place" and not rules.at_once
    usual = _HERE / ("starter.py" if can_see_a_win else "starter_plain.py")
    return (rules.starter or usual).read_text(encoding="utf-8")


def _files(game: str, number: int | None) -> dict[str, Path]:
    rules = load_game(game, number)
    files = {"random": _HERE / "random.py", **rules.house_bots}
    if rules.can_sample:
        files.setdefault("search", _HERE / "search.py")
    return files


def _content(file: Path) -> bytes:
    """With the same line ends in any checkout, so that a bot's digest is the same everywhere."""
    return file.read_text(encoding="utf-8").encode() if file.suffix == ".py" else file.read_bytes()
