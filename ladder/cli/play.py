"""`escalera play`."""

import json
import shutil
import sys
import textwrap
from collections import deque
from collections.abc import Sequence
from itertools import accumulate, groupby
from pathlib import Path
from typing import Annotated

import typer

from bots.arena import Arena, Played, SandboxFault
from bots.limits import Limits
from engine import Game
from engine.frames import frames, narrate, player_names
from ladder.cli import arguments
from ladder.cli.arguments import Entrant
from ladder.cli.local import (
    play_match,
    repeat_command,
    should_confine,
    terminated_like_ctrl_c,
)
from ladder.cli.terminal import Failure, Unusable, say


def play(
    game: arguments.GameName,
    first: arguments.FirstBot,
    second: arguments.SecondBot,
    seed: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Repeat the match that had this seed.")
    ] = None,
    clock: arguments.ClockText = arguments.DEFAULT_CLOCK,
    log: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the log, for `view` or `verify`.")
    ] = None,
    debug: Annotated[
        bool,
        typer.Option(
            "--debug", help="Run your bot in this process, with no clock, so that breakpoints work."
        ),
    ] = False,
    unconfined: arguments.Unconfined = False,
) -> None:
    """Play one match in the site's sandbox, and tell it in words.

    The first bot has seat 0. What each bot prints is shown under the turn in which it printed it.
    """
    rules, limits = arguments.read_game(game), arguments.read_limits(clock)
    seats = [arguments.read_entrant(rules, bot) for bot in (first, second)]
    seed = arguments.read_seed(seed)
    if log:
        _check_can_save(log, seats)
    with terminated_like_ctrl_c(), Arena(confined=should_confine(unconfined=unconfined)) as arena:
        played = (_debug if debug else play_match)(arena, rules, seats, seed, limits)
    for player, entrant in zip(played.log["players"], seats, strict=True):
        player["name"] = entrant.name
    if log:
        log.write_text(json.dumps(played.log) + "\n", encoding="utf-8")
    _tell(played, seats)
    say(f"To play it again: {repeat_command(rules, seats, seed, limits)}")


def _check_can_save(log: Path, seats: Sequence[Entrant]) -> None:
    if log.is_dir() or not log.parent.is_dir():
        raise Unusable(f"The log cannot be saved as {log}. Name a file in a folder that exists.")
    if log.exists() and any(bot.path and bot.path.samefile(log) for bot in seats):
        raise Unusable(f"The log would replace your bot {log}. Give it another name.")


def _debug(arena: Arena, game: Game, seats: Sequence[Entrant], seed: str, limits: Limits) -> Played:
    own = [seat for seat, entrant in enumerate(seats) if entrant.path]
    if not own:
        raise Unusable("--debug runs your own bot, so one of the two must be a file or a folder.")
    bundles = [entrant.bundle for entrant in seats]
    try:
        return arena.play_in_process(
            game, bundles, seed, limits, seat=own[0], source=seats[own[0]].path
        )
    except SandboxFault as fault:
        raise Failure(f"The opponent could not be played: {fault}") from fault


def _tell(played: Played, seats: Sequence[Entrant]) -> None:
    log, names = played.log, player_names(played.log)
    *turns, ending = narrate(log)
    chapters = groupby(frames(log), key=lambda frame: frame.chapter)
    frames_told = accumulate(len(list(chapter)) for _, chapter in chapters)
    prints = [
        (step, names[seat], text)
        for seat, report in enumerate(played.reports)
        for step, text in report.prints
    ]
    unshown = deque(sorted(prints, key=lambda printed: printed[0]))
    for line, told in zip(turns, frames_told, strict=False):
        _say_wrapped(line)
        steps_told = told - 1  # the first frame is the empty board
        while unshown and unshown[0][0] < steps_told:
            _show_print(*unshown.popleft())
    for printed in unshown:
        _show_print(*printed)
    _say_wrapped(ending)

    for name, entrant, report in zip(names, seats, played.reports, strict=True):
        if report.error:
            say(f"\n{name} failed at step {len(log['steps']) + 1}:")
            say(textwrap.indent(arguments.in_own_name(report.error, entrant.path), "    "))
    result = log["result"]
    outcome = "a draw" if result["winner"] is None else f"{names[result['winner']]} wins"
    times = (f"{name} {r.seconds:.2f} s" for name, r in zip(names, played.reports, strict=True))
    say(f"\nResult: {outcome} ({result['reason']}). Time used: {', '.join(times)}.")


def _say_wrapped(line: str) -> None:
    """A pipe gets one line for each turn. A terminal gets it broken between words."""
    width = shutil.get_terminal_size().columns
    say(textwrap.fill(line, width, subsequent_indent="  ") if sys.stdout.isatty() else line)


def _show_print(step: int, name: str, text: str) -> None:
    for line in text.removesuffix("\n").split("\n"):
        say(f"    {name}, step {step + 1} | {line.removesuffix(chr(13))}")
