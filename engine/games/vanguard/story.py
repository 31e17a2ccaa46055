"""A match of Vanguard in words."""

from engine.state import Result
from engine.telling import NAMES, Mark, Odds, Story, Telling, article, counted, listed, percent

from .aids import paired
from .facts import LENGTHS, POWERS
from .story_board import Board, Piece, board, lead

_HINTS = {
    "goal": "Two armies march across the board from opposite ends. Get your general across, "
    "and as much power as you can.",
    "place": "Each side puts one piece at the gate of each column, face down. The middle "
    "columns are rolled most often, and are the longest. The general is the piece with power 4: "
    "if only one side's gets across, that side wins.",
    "dice": "Four dice are split into two pairs. The sum of each pair names a column.",
    "advance": "Markers move instead of the pieces, and there are only three. Their gains "
    "count once the player stops.",
    "roll": "Rolling again stakes all that the markers have gained in this turn.",
    "bust": "If no pair of dice names a column that can move, the markers come off and "
    "the turn is lost.",
    "stop": "Stopping is safe: the pieces move up to their markers, and the turn passes.",
    "duel": "Enemies on one space are revealed (a gold rim). The weaker dies, and the stronger "
    "advances by the difference. Equals both die.",
    "turned": "A beaten traitor does not die. It marches on for the winner, and is now "
    "worth +1 instead of −1.",
    "arrival": "A piece that reaches the far space has arrived. Only arrived pieces score.",
    "end": "The match ends when one side has nobody left marching. A lone arrived general "
    "wins; otherwise points decide, then officers, then pieces.",
}


def chapter(before: Board) -> str:
    return "Set-up" if before.phase in ("setup", "first") else f"Turn {before.turn + 1}"


def tell(before: Board, step: str, after: Board) -> Telling:
    kind, *words = step.split()
    if kind == "first":
        return Telling(f"A coin toss lets {NAMES[int(words[0])]} start.", "dice")
    mover = NAMES[before.mover or 0]
    if kind == "place":
        piece = "a hidden piece" if words[1] == "?" else article(words[1])
        return Telling(f"{mover} places {piece} in column {words[0]}.", "place")
    if kind == "dice":
        return _dice(mover, before, [int(word) for word in words], after)
    if kind == "advance":
        return _advance(mover, before, [int(word) for word in words])
    risk = _risk(before)
    if kind == "roll":
        return Telling(f"{mover} rolls again at {risk}, with {_stake(before)} at stake.", "roll")
    dodged = f"rather than run {risk}" if before.risk else "though it could not have busted"
    return _stop(f"{mover} stops and keeps {_stake(before)}, {dodged}.", before, after)


def odds(board: Board) -> Odds | None:
    questions = {
        "dice": "{}'s next roll",
        "advance": "The odds of {}'s roll were",
        "decide": "If {} rolls again",
    }
    if board.phase not in questions or board.mover is None:
        return None
    outcomes = [("moves on", 1 - board.risk, board.mover), ("busts", board.risk, None)]
    return Odds(questions[board.phase].format(NAMES[board.mover]), outcomes)


def ending(board: Board, result: Result) -> str:
    marching = {piece.seat for piece in board.pieces.values() if piece.status == "marching"}
    spent = [NAMES[seat] for seat in (0, 1) if seat not in marching]
    why = ["", f" {''.join(spent)} has nobody left marching.", " Nobody is left marching."]
    if result.winner is None:
        return f"A draw: generals, points, officers and pieces are all level.{why[len(spent)]}"
    won, lost = board.armies[result.winner].points, board.armies[1 - result.winner].points
    how = {
        "general": ": its general is the only one that arrived",
        "points": f" on points, {won} to {lost}",
        "officers": f": points are level at {won}, but its arrived officers are stronger",
        "pieces": ": points and officers are level, but more of its pieces arrived",
    }
    return f"{NAMES[result.winner]} wins{how[result.reason]}.{why[len(spent)]}"


def _risk(board: Board) -> str:
    return f"{article(percent(board.risk))} risk" if board.risk else "no risk"


def _stake(board: Board) -> str:
    return counted(sum(marker.gain for marker in board.markers), "space")


def _dice(mover: str, before: Board, dice: list[int], after: Board) -> Telling:
    rolls = f"{mover} rolls {listed(dice)}"
    if after.phase == "advance":
        return Telling(f"{rolls}.", "dice", scene={"dice": dice, "rolled": True}, seat=before.mover)
    loss = f", losing {_stake(before)}" if before.markers else ""
    words = f"{rolls} at {_risk(before)}, and busts{loss}."
    scene = {"dice": dice, "rolled": True, "bust": before.mover, "lost": before.markers}
    return Telling(words, "bust", [Mark("bust", before.mover)], scene, before.mover)


def _advance(mover: str, before: Board, columns: list[int]) -> Telling:
    dice = paired(before.dice or (), columns[0])
    sums = listed(f"{a} + {b}" for a, b in (dice[:2], dice[2:])[: len(columns)])
    if len(set(columns)) == 2:
        where = f"in columns {listed(columns)}"
    else:
        where = f"{'twice ' if len(columns) == 2 else ''}in column {columns[0]}"
    scene = {"dice": dice, "sums": columns}
    return Telling(f"{mover} takes {sums} to advance {where}.", "advance", scene=scene)


def _stop(stops: str, before: Board, after: Board) -> Telling:
    sentences, marks, duels = [stops], [], []
    for marker in before.markers:
        keys = [key for key, piece in before.pieces.items() if piece.column == marker.column]
        if any(after.pieces[key].revealed and not before.pieces[key].revealed for key in keys):
            words, mark = _duel(*(after.pieces[key] for key in keys))
            sentences.append(words)
            marks.append(mark)
            duels.append(marker)
        for key in keys:
            if (piece := after.pieces[key]).status == "arrived" != before.pieces[key].status:
                rank = "turned traitor" if piece.turned else piece.rank or "hidden piece"
                sentences.append(f"{NAMES[piece.seat]}'s {rank} arrives in column {piece.column}.")
                marks.append(Mark("arrival", piece.seat))
    kinds = {mark.kind for mark in marks}
    hint = next((kind for kind in ("turned", "duel", "arrival") if kind in kinds), "stop")
    return Telling(" ".join(sentences), hint, marks, {"stopped": before.mover, "duels": duels})


def _duel(one: Piece, other: Piece) -> tuple[str, Mark]:
    """Two pieces as they are after their duel."""
    where = f"Duel in column {one.column}:"
    if one.rank == other.rank:
        return f"{where} two {one.rank}s meet, and both die.", Mark("duel")
    loser, winner = sorted((one, other), key=lambda piece: POWERS[piece.rank or ""])
    beats = f"{where} {NAMES[winner.seat]}'s {winner.rank} beats {NAMES[1 - winner.seat]}'s"
    if loser.turned:
        return f"{beats} traitor, which changes sides.", Mark("turned", winner.seat)
    return f"{beats} {loser.rank}.", Mark("duel", winner.seat)


STORY = Story(
    board=board,
    chapter=chapter,
    tell=tell,
    ending=ending,
    odds=odds,
    lead=lead,
    lead_measures="the power of each living piece, more as it marches, and double for a general",
    facts={"lengths": LENGTHS, "powers": POWERS},
    hints=_HINTS,
    marks={"bust": "Bust", "duel": "Duel", "turned": "Traitor turned", "arrival": "Arrival"},
)
