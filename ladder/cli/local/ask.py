"""`escalera ask`: what a bot saw at a step of a match, and what it would do there now."""

import json
import math
import textwrap
from typing import Annotated

import typer

from bots.named import NamedBot
from bots.turns import Answer, Decision, ask_again, decision_at, step_of
from engine import apart
from engine.frames import player_names
from engine.log import Log, game_of, moments
from engine.plain_story import as_text
from engine.telling import counted
from ladder.cli import arguments
from ladder.cli.local.conditions import open_arena, should_confine
from ladder.cli.local.logfiles import LogFile, MatchNumber, chosen_log
from ladder.cli.terminal import Failure, Unusable, say


def ask(
    file: LogFile,
    bot: Annotated[str | None, typer.Argument(metavar="[BOT]", help=arguments.A_BOT)] = None,
    *,
    step: Annotated[int, typer.Option(metavar="N", min=0, help="As the replay counts it.")],
    match: MatchNumber = None,
    seat: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Whose turn.", show_default="the last to act"),
    ] = None,
    as_json: arguments.AsJson = False,
    clock: arguments.ClockText = arguments.DEFAULT_CLOCK,
    unconfined: arguments.Unconfined = False,
) -> None:
    """Show the turn at a step of a match, and what a bot would do there."""
    log = chosen_log(file, match)
    decision = _decision(log, step, seat)
    found = step_of(log, decision)
    named = arguments.read_bots(game_of(log), [bot])[0] if bot else None
    answer = _answer(named, log, decision, clock, unconfined=unconfined) if named else None
    if as_json:
        _say_json(found, decision, answer)
    else:
        _say_turn(log, found, decision)
        _say_answer(decision, answer)
    if answer and answer.action is None:
        raise Failure(answer.words)


def _decision(log: Log, step: int, seat: int | None) -> Decision:
    game, steps = game_of(log), len(apart.with_log(moments, log))
    if log["seed"] is None:
        raise Unusable("This log has no seed, so its turns cannot be made again.")
    if step > steps + 1:
        raise Unusable(f"The match has {counted(steps, 'step')}, so there is no step {step}.")
    if seat is None and game.at_once and game.seats > 1:
        raise Unusable(f"The seats of {game.title} move at once, so choose one with --seat.")
    if seat is not None and seat >= game.seats:
        raise Unusable(f"The seats of {game.title} go from 0 to {game.seats - 1}.")
    if decision := decision_at(log, range(game.seats) if seat is None else [seat], step):
        return decision
    raise Unusable(f"{'No seat made a' if seat is None else f'Seat {seat} made no'} decision.")


def _answer(bot: NamedBot, log: Log, decision: Decision, clock: str, *, unconfined: bool) -> Answer:
    game, seat, limits = game_of(log), decision.turn.seat, arguments.read_limits(clock)
    with (
        open_arena(confined=should_confine(unconfined=unconfined)) as arena,
        arena.seat(game, bot.bundle, seat, log["seed"], limits) as seated,
    ):
        answer = ask_again(seated, log, seat, decision.at)
    return answer._replace(error=answer.error and bot.in_own_name(answer.error))


def _say_json(step: int, decision: Decision, answer: Answer | None) -> None:
    turn = decision.fields()
    if math.isinf(turn["time_left"]):
        turn["time_left"] = None
    told = {"step": step, "turn": turn, "played": decision.action}
    if answer:
        printed = "".join(text for _, text in answer.prints)
        told |= {"answer": answer.action, "printed": printed, "error": answer.error}
    say(json.dumps(told))


def _say_turn(log: Log, step: int, decision: Decision) -> None:
    say(f"The turn of {player_names(log)[decision.turn.seat]} at step {step}:\n")
    for name, value in decision.fields_as_python().items():
        start = f"turn.{name} = "
        say(start + value.replace("\n", "\n" + " " * len(start)))
    say(f"\n{apart.call(game_of(log), as_text, decision.turn.view)}\n")


def _say_answer(decision: Decision, answer: Answer | None) -> None:
    if answer is None:
        say(f"It played “{decision.action}”." if decision.action else "It failed on this turn.")
        return
    for _, text in answer.prints:
        say(textwrap.indent(text.removesuffix("\n"), "    | "))
    say(answer.error if answer.action is None else answer.words)
