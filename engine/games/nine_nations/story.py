"""A match of Nine Nations in words."""

from functools import partial

from engine.state import Result
from engine.telling import NAMES, Mark, Odds, Story, Telling, article, counted, listed, percent

from .odds import chance_to_claim, ends_of_battle
from .story_board import Board, board, lead
from .world import CARDS, ORIGINAL, TO_CLAIM_AFTER_BATTLE, World

_HINTS = {
    "goal": "Nine countries, and the first to claim four of them wins. A country can only be "
    "claimed when its conflict card comes up.",
    "setup": "The players take turns to put four units each on the map, one to a country.",
    "draw": "Each player holds three tactic cards in secret, and draws one after playing one.",
    "counting": "When the pile runs out, the cards that a player has not seen must be in the "
    "other's hand. Both can work that out, so those cards are shown face up.",
    "place": "A turn is one new unit in any open country, then one tactic card.",
    "reinforce": "Reinforce adds a unit to a country where the player already has one.",
    "march": "March moves any number of the player's units across one border.",
    "airlift": "Airlift moves one or two of the player's units to any open country.",
    "strike": "Strike removes one enemy unit in, or next to, a country that the player holds.",
    "repel": "Repel pushes up to two enemy units across a border, from a country in or next to "
    "the player's own.",
    "subvert": "Subvert replaces a lone enemy unit in, or next to, a country that the player "
    "holds.",
    "discard": "A player with no playable card spends one without effect.",
    "conflict": "Each round ends with a conflict card. Three unopposed units claim its country; "
    "if both players are there, they fight.",
    "battle": "One die for each unit, highest against highest. The lower die loses a unit, and "
    "a tie loses none. A survivor with two units left claims the country.",
    "claim": "A claimed country is closed for good. Its units go home, and the claimer places "
    "one more unit.",
    "end": "Four countries win at once. After 200 rounds, whoever has more wins.",
}


def story_for(world: World, **facts: object) -> Story:
    """The story of matches in a world. `facts` are more for its drawing."""
    return Story(
        board=partial(board, world.deck),
        chapter=chapter,
        tell=tell,
        ending=ending,
        odds=odds,
        lead=lead,
        lead_measures="claimed countries, plus half of the chance to claim each open one",
        facts={"to_win": world.to_win, **facts},
        hints=_HINTS if world is ORIGINAL else _HINTS | _hints_with_numbers(world),
        marks={"battle": "Battle", "claim": "Claim"},
    )


def _hints_with_numbers(world: World) -> dict[str, str]:
    return {
        "goal": f"The first to claim {world.to_win} of the {len(world.countries)} countries wins. "
        "A country can only be claimed when its conflict card comes up.",
        "setup": f"The players take turns to put {counted(world.opening_units, 'unit')} each on "
        "the map, one to a country.",
        "end": f"Claiming {world.to_win} wins at once. After 200 rounds, whoever has more wins.",
    }


def chapter(before: Board) -> str:
    if not before.round:
        return "Set-up"
    if before.phase in ("conflict", "battle", "claim"):
        return f"Round {before.round}, conflict"
    return f"Round {before.round}, {'first' if before.mover == before.leader else 'second'} turn"


def tell(before: Board, step: str, after: Board) -> Telling:
    kind, *words = step.split()
    seat = before.mover or 0
    if kind == "first":
        return Telling(f"A coin toss lets {NAMES[int(words[0])]} lead.", "setup")
    if kind == "place":
        hint = before.phase if before.phase in ("setup", "claim") else "place"
        places = f"{NAMES[seat]} places a unit in {words[0].title()}."
        return Telling(places, hint, scene={"seat": seat, "to": words[0]})
    if kind == "draw":
        return _draw(seat, before, words[0], after)._replace(seat=seat)
    if kind == "conflict":
        return _conflict(before, words[0], after)
    if kind == "dice":
        thrown = _dice(before, [int(word) for word in reversed(words)])
        return thrown._replace(seat=0 if before.dice is None else 1)
    if kind == "discard":
        return Telling(f"{NAMES[seat]} can play no card, and discards {words[0].title()}.", kind)
    return _card(seat, before, kind, words, after)


def odds(board: Board) -> Odds | None:
    if board.conflict:
        names = [board.conflict]
        question = f"Who claims {board.conflict.title()}?"
        question += " (Before these dice.)" if board.dice else ""
    elif board.round and board.phase != "over":
        names, question = board.conflict_pile, "Who claims, if a conflict comes up now?"
    else:
        return None
    units = [board.countries[name].units for name in names]
    first = sum(chance_to_claim(a, b) for a, b in units) / len(units)
    second = sum(chance_to_claim(b, a) for a, b in units) / len(units)
    nobody = ("nobody", max(0, 1 - first - second), None)
    return Odds(question, [(NAMES[0], first, 0), nobody, (NAMES[1], second, 1)])


def ending(board: Board, result: Result) -> str:
    if result.winner is None:
        return f"A draw, with {board.claims(0)} claimed on each side."
    won, lost = board.claims(result.winner), board.claims(1 - result.winner)
    last = "its fourth country" if won == 4 else "enough countries"
    how = f"by claiming {last}" if result.reason == "countries" else "on countries"
    return f"{NAMES[result.winner]} wins {how}, {won} to {lost}."


def _draw(seat: int, before: Board, card: str, after: Board) -> Telling:
    if card in CARDS:
        chance = f"{before.unseen[card]} in {sum(before.unseen.values())}"
        words = f"{NAMES[seat]} draws {card.title()}, a chance of {chance}."
    else:
        words = f"{NAMES[seat]} draws a hidden card."
    if _face_up(after) > _face_up(before) + (card in CARDS):
        return Telling(f"{words} It was the last, so both hands can be worked out.", "counting")
    return Telling(words, "draw")


def _face_up(board: Board) -> int:
    return sum(card is not None for hand in board.hands for card in hand)


def _card(seat: int, before: Board, card: str, words: list[str], after: Board) -> Telling:
    places = [word for word in words if word in before.countries]
    here, there = places[0].title(), places[-1].title()
    side = 1 - seat if card == "repel" else seat
    moved = before.countries[places[0]].units[side] - after.countries[places[0]].units[side]
    effect = {
        "reinforce": f"adds a unit in {here}",
        "march": f"moves {counted(moved, 'unit')} from {here} to {there}",
        "airlift": f"flies {counted(moved, 'unit')} from {here} to {there}",
        "strike": f"removes an enemy unit from {here}",
        "repel": f"pushes {counted(moved, 'enemy unit')} from {here} to {there}",
        "subvert": f"replaces the lone enemy unit in {here} with its own",
    }[card]
    scene = {"seat": seat, "card": card, "to": places[-1]}
    if len(places) == 2:
        scene |= {"from": places[0], "side": side}
    return Telling(f"{NAMES[seat]} plays {card.title()} and {effect}.", card, scene=scene)


def _conflict(before: Board, name: str, after: Board) -> Telling:
    units = before.countries[name].units
    cards = len(before.conflict_pile)
    chance = f"a chance of 1 in {cards}" if cards > 1 else "the last in the pile"
    drawn = f"The conflict card is {name.title()}, {chance}."
    scene = {"conflict": name}
    if all(units):
        wins = sum(share for (left, _), share in ends_of_battle(*units).items() if left)
        favourite = int(units[1] > units[0])
        words = f"{drawn} A battle, {max(units)} against {min(units)}: "
        if units[0] == units[1]:
            words += "each side is as likely to survive."
        else:
            survives = percent(1 - wins if favourite else wins)
            words += f"{NAMES[favourite]} has {article(survives)} chance to survive."
        return Telling(words, "battle", [Mark("battle")], scene)
    if not any(units):
        return Telling(f"{drawn} Nobody is there.", "conflict", scene=scene)
    seat = int(units[1] > 0)
    holds = f"{NAMES[seat]} has {counted(units[seat], 'unit')} there"
    if after.countries[name].claimed_by is None:
        return Telling(f"{drawn} {holds}, too few to claim it.", "conflict", scene=scene)
    return Telling(f"{drawn} {holds}, and claims it.", "claim", [Mark("claim", seat)], scene)


def _dice(before: Board, dice: list[int]) -> Telling:
    name = before.conflict or ""
    if before.dice is None:
        waiting = {"conflict": name, "dice": [dice, []], "losers": []}
        return Telling(f"{NAMES[0]} rolls {listed(dice)}.", "battle", scene=waiting)

    rolls = [before.dice[::-1], dice]
    losers = [None if a == b else int(b < a) for a, b in zip(*rolls, strict=False)]
    lost = [losers.count(seat) for seat in (0, 1)]
    left = [units - loss for units, loss in zip(before.countries[name].units, lost, strict=True)]
    losses = [f"{NAMES[seat]} loses {counted(lost[seat], 'unit')}" for seat in (0, 1) if lost[seat]]
    words = f"{NAMES[1]} rolls {listed(dice)}: {listed(losses or ['nobody loses a unit'])}."
    scene = {"conflict": name, "dice": rolls, "losers": losers}
    if all(left):
        return Telling(words, "battle", scene=scene)

    seat = int(left[1] > 0)
    words += f" {NAMES[seat]} survives with {counted(left[seat], 'unit')}"
    if left[seat] < TO_CLAIM_AFTER_BATTLE:
        return Telling(f"{words}, too few to claim {name.title()}.", "battle", scene=scene)
    return Telling(f"{words} and claims {name.title()}.", "claim", [Mark("claim", seat)], scene)
