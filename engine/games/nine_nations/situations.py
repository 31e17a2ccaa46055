"""Names for a bot's mistakes, by which the analyst groups them into habits."""

from collections.abc import Iterator

from .view import View
from .world import ORIGINAL, TO_CLAIM_AFTER_BATTLE, TO_CLAIM_UNOPPOSED


def situations(view: View, made: str, better: str) -> list[str]:
    if view["phase"] == "setup":
        return ["Sets up in a poor country"]
    if made.startswith("place"):
        named = _placing(view, made.split()[1], better.split()[1])
        return [*named] or ["Places in a less useful country"]
    if made.startswith("discard"):
        return ["Discards the wrong card"]
    return [*_playing(made, better)]


def _placing(view: View, made: str, better: str) -> Iterator[str]:
    here, there = view["countries"][made], view["countries"][better]
    if better in view["conflict_pile"] and made not in view["conflict_pile"]:
        yield "Places where the next conflict cannot fall"
    if here["mine"] >= TO_CLAIM_UNOPPOSED and here["mine"] - here["enemy"] >= TO_CLAIM_AFTER_BATTLE:
        yield "Piles units where it already has enough to claim"
    if here["enemy"] > here["mine"] and there["enemy"] <= there["mine"]:
        yield "Places where it is outnumbered"
    if there["enemy"] > there["mine"] and here["enemy"] <= here["mine"]:
        yield "Fails to contest a country where the enemy leads"
    if there["mine"] and not here["mine"] + here["enemy"]:
        yield "Spreads into an empty country when it should build up"


def _playing(made: str, better: str) -> Iterator[str]:
    taken, missed = ORIGINAL.tactics.plays[made], ORIGINAL.tactics.plays[better]
    if missed.units > max(1, taken.units):
        yield "Passes up moving several units at once"
    if taken.card != missed.card:
        yield f"Plays {taken.card} when another card is better"
        yield f"Holds back {missed.card} when it is the best card"
    elif taken.units > missed.units:
        yield "Moves too many units at once"
    elif not taken.units and taken.country != missed.country:
        yield f"Plays {taken.card} in the wrong country"
    elif taken.card == "repel":
        yield "Repels the enemy into the wrong country"
    elif taken.units == missed.units:
        yield f"Moves units {'out of' if taken.to == missed.to else 'into'} the wrong country"
