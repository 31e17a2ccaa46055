"""Names for a bot's mistakes, by which the analyst groups them into habits."""

from collections import Counter
from collections.abc import Iterator

from .facts import LENGTHS, MARKERS
from .odds import advance_chance
from .view import View

MUCH_SAFER = 0.05  # in the chance that the next roll fits the markers
MUCH_AT_STAKE = 5  # spaces


def situations(view: View, made: str, better: str) -> list[str]:
    if view["phase"] == "setup":
        return [_setting_up({made.split()[2], better.split()[2]})]
    if view["phase"] == "advance":
        return [*_advancing(view, made, better)] or ["Advances in the less useful columns"]
    return [_stopping(view)] if made == "stop" else [*_rolling(view)]


def _setting_up(ranks: set[str]) -> str:
    for rank in ("general", "traitor"):
        if rank in ranks:
            return f"Sets up its {rank} in a poor column"
    return "Sets up its officers in poor columns"


def _stopping(view: View) -> str:
    markers = _markers(view)
    marching = {piece["column"] for piece in view["mine"] if piece["status"] == "marching"}
    if _arrivals(markers) & _columns_of(view, "traitor"):
        return "Stops and brings its own traitor home"
    if _duels(view, markers):
        return "Stops on an enemy piece when it should roll on"
    if len(markers) < min(MARKERS, len(marching)):
        return "Stops too early with a marker still free"
    return "Stops too early with no marker left to place"


def _rolling(view: View) -> Iterator[str]:
    markers, at_stake = _markers(view), sum(marker["gain"] for marker in view["markers"])
    arrivals, duels = _arrivals(markers), _duels(view, markers)
    if arrivals:
        yield "Rolls on when a stop would bring a piece home"
    if duels:
        yield "Rolls on when a stop would start a good duel"
    if at_stake >= MUCH_AT_STAKE or not (arrivals or duels):
        yield "Rolls on with too much to lose"


def _advancing(view: View, made: str, better: str) -> Iterator[str]:
    taken, missed = _markers(view, made), _markers(view, better)

    def lead(rank: str) -> int:
        """How much further the bot took that piece than the better advance would have."""
        return sum(_orders(made)[c] - _orders(better)[c] for c in _columns_of(view, rank))

    if lead("general") < 0:
        yield "Leaves its general behind"
    if lead("traitor") > 0:
        yield "Advances its own traitor"
    if _arrivals(missed) - _arrivals(taken):
        yield "Passes up an advance that would bring a piece home"
    if _duels(view, missed) - _duels(view, taken):
        yield "Passes up a good duel"
    if _duels(view, taken) - _duels(view, missed):
        yield "Puts a marker on an enemy piece that is best avoided"
    if len(taken) > len(missed):
        yield "Uses up a marker that it could keep free"
    elif len(missed) == MARKERS and advance_chance(missed) > advance_chance(taken) + MUCH_SAFER:
        yield "Picks columns that are hard to roll again"


def _orders(advance: str) -> Counter[int]:
    return Counter(map(int, advance.split()[1:]))


def _markers(view: View, advance: str = "") -> dict[int, int]:
    """The progress of each marker, by column, after the advance if one is given."""
    markers = {marker["column"]: marker["progress"] for marker in view["markers"]}
    marching = [piece for piece in view["mine"] if piece["status"] == "marching"]
    for column, spaces in _orders(advance).items():
        rear = min(piece["progress"] for piece in marching if piece["column"] == column)
        markers[column] = markers.get(column, rear) + spaces
    return markers


def _columns_of(view: View, rank: str) -> set[int]:
    own = (piece for piece in view["mine"] if piece["status"] == "marching" and not piece["turned"])
    return {piece["column"] for piece in own if piece["rank"] == rank}


def _arrivals(markers: dict[int, int]) -> set[int]:
    return {column for column, progress in markers.items() if progress == LENGTHS[column]}


def _duels(view: View, markers: dict[int, int]) -> set[int]:
    """The columns in which a marker stands on an enemy piece."""
    enemy = {(p["column"], p["progress"]) for p in view["enemy"] if p["status"] == "marching"}
    return {c for c, progress in markers.items() if (c, LENGTHS[c] + 1 - progress) in enemy}
