"""Swiss pairings, as a maximum-weight matching of the players and, in an odd field, the bye."""

from collections import Counter
from collections.abc import Sequence, Set
from itertools import combinations

from ladder.tournaments.rules.series import Pairing, Result


def usual_rounds(players: int) -> int:
    """Enough to leave one player unbeaten at most."""
    return (players - 1).bit_length()


def pair(players: int, results: Sequence[Result], out: Set[int] = frozenset()) -> list[Pairing]:
    """The next round of those who are not `out`, leaders first and the bye last.

    Each aim outweighs all that follow it: no second bye; fewest rematches; the bye to a low
    score; closest scores; the top half of a score group against its bottom half.
    """
    import rustworkx

    halves = {seed: n for seed, n in _half_points(players, results).items() if seed not in out}
    if (players := len(halves)) < 2:
        return []
    order = sorted(halves, key=lambda player: (-halves[player], player))
    met = Counter(frozenset((result.first, result.second)) for result in results)
    group_size = Counter(halves.values())

    # One unit of an aim costs more than a whole round can cost in the aims below it.
    score_unit = players**3
    bye_unit = score_unit * players * (max(halves.values()) + 1) ** 2
    rematch_unit = bye_unit * (max(halves.values()) + 1)
    second_bye_unit = rematch_unit * (len(results) + 1)

    edges = []
    for (high, first), (low, second) in combinations(enumerate(order), 2):
        gap = halves[first] - halves[second]
        ideal_distance = 1 if gap else group_size[halves[first]] // 2
        cost = gap**2 * score_unit + (low - high - ideal_distance) ** 2
        edges.append((high, low, cost + met[frozenset((first, second))] * rematch_unit))
    if players % 2:
        for place, player in enumerate(order):
            cost = halves[player] * bye_unit + (players - place) * players
            edges.append((place, players, cost + met[frozenset((player, None))] * second_bye_unit))

    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list(edges)
    dearest = max(cost for _, _, cost in edges)
    matching = rustworkx.max_weight_matching(
        graph, max_cardinality=True, weight_fn=lambda cost: dearest + 1 - cost
    )
    places = sorted((min(edge), max(edge)) for edge in matching)
    series = [Pairing(order[high], order[low]) for high, low in places if low < players]
    return series + [Pairing(order[high]) for high, low in places if low == players]


def _half_points(players: int, results: Sequence[Result]) -> dict[int, int]:
    """Scores in whole numbers, as the matching needs them."""
    halves = dict.fromkeys(range(1, players + 1), 0)
    for result in results:
        for player in filter(None, (result.first, result.second)):
            halves[player] += int(2 * result.points(player))
    return halves
