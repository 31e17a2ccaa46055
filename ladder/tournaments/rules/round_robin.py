"""Everyone meets once, by the circle method."""

from ladder.tournaments.rules.results import Pairing


def rounds(players: int) -> int:
    """With an odd number of players, each sits one round out."""
    return players if players % 2 else players - 1


def pair(players: int, round: int) -> list[Pairing]:
    """The top seed stays put while the others turn, so the top two meet in the last round."""
    others = range(2, rounds(players) + 2)
    circle = [1, *(others[(place - round + 1) % len(others)] for place in range(len(others)))]
    meetings = (sorted((circle[place], circle[-1 - place])) for place in range(len(circle) // 2))
    return [Pairing(first, second) for first, second in sorted(meetings) if second <= players]
