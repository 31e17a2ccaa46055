"""`escalera play`."""

import json
import textwrap
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from bots.arena import Arena, Played
from bots.named import NamedBot, short_names
from bots.uploads import Upload
from engine.frames import lines_and_steps, player_names
from engine.log import Log
from ladder.cli import arguments
from ladder.cli.local.conditions import (
    Conditions,
    play_match,
    sandbox_faults_explained,
    should_confine,
    terminated_like_ctrl_c,
)
from ladder.cli.local.human import play_by_hand
from ladder.cli.local.logfiles import check_can_save
from ladder.cli.terminal import Unusable, command_line, say, say_wrapped

Print = tuple[int, str, str]  # the index of the step, who printed, and what


def play(
    game: arguments.GameName,
    first: Annotated[
        str, typer.Argument(metavar="BOT", help=f"{arguments.A_BOT} Or human, to play yourself.")
    ],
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
    conditions = Conditions.read(game, clock, unconfined=unconfined)
    bots = {
        seat: arguments.read_bot(conditions.game, argument)
        for seat, argument in enumerate((first, second))
        if not arguments.is_human(argument)
    }
    if not bots:
        raise Unusable("Only one seat can be human. To play a friend, use a site.")
    if debug and len(bots) == 1:
        raise Unusable("--debug needs two bots, since you and a debugger would share one terminal.")
    if log:
        check_can_save(log)
    names = dict(zip(bots, short_names(list(bots.values())), strict=True))
    seats = [names.get(seat, arguments.HUMAN) for seat in (0, 1)]
    _say_what_plays(list(bots.values()))

    seed = arguments.read_seed(seed)
    with terminated_like_ctrl_c(), Arena(confined=should_confine(unconfined=unconfined)) as arena:
        if len(bots) == 1:
            [(seat, bot)] = bots.items()
            played = play_by_hand(arena, conditions, bot, seat, seats, seed)
        else:
            played = _between_bots(arena, conditions, [bots[0], bots[1]], seed, debug=debug)
    for player, name in zip(played.log["players"], seats, strict=True):
        player["name"] = name
    if log:
        log.write_text(json.dumps(played.log) + "\n", encoding="utf-8")

    prints = _prints(played)
    if len(bots) == 2:
        _tell(played.log, prints)
    else:  # the match was told as it went, but a bot's prints might have told its secrets
        for printed in prints:
            _say_print(*printed)
    _say_result(played, bots)
    say(f"To play it again: {conditions.play_command([first, second], seed)}")
    if len(bots) == 1 and conditions.game.value_model:
        review = command_line("analyse", str(log or "FILE"))
        say(f"To review your play{'' if log else ', add --log FILE, and then'}: {review}")


def _say_what_plays(bots: Sequence[NamedBot]) -> None:
    for bot in {bot.source: bot for bot in bots}.values():
        if isinstance(bot.bundle, Upload):
            say(f"{bot.source}: {bot.bundle.plays} plays.")
        for notice in bot.notices:
            say(f"Notice: {notice}")


def _between_bots(
    arena: Arena, conditions: Conditions, bots: Sequence[NamedBot], seed: str, *, debug: bool
) -> Played:
    game, bundles, limits = conditions.game, [bot.bundle for bot in bots], conditions.limits
    if not debug:
        return play_match(arena, game, bundles, seed, limits)
    own = [seat for seat, bot in enumerate(bots) if bot.path and bot.bundle.runtime == "python"]
    if not own:
        raise Unusable("--debug runs your own bot, so one of the two must be Python at a path.")
    # With its constants replaced, the bot is no longer the file in which breakpoints are set.
    source = None if bots[own[0]].values else bots[own[0]].path
    with sandbox_faults_explained():
        return arena.play_in_process(game, bundles, seed, limits, seat=own[0], source=source)


def _prints(played: Played) -> deque[Print]:
    by_name = zip(player_names(played.log), played.reports, strict=True)
    prints = [(step, name, text) for name, report in by_name for step, text in report.prints]
    return deque(sorted(prints, key=lambda printed: printed[0]))


def _tell(log: Log, unshown: deque[Print]) -> None:
    *turns, (ending, _) = lines_and_steps(log)
    for line, steps_told in turns:
        say_wrapped(line)
        while unshown and unshown[0][0] < steps_told:
            _say_print(*unshown.popleft())
    for printed in unshown:
        _say_print(*printed)
    say_wrapped(ending)


def _say_print(step: int, name: str, text: str) -> None:
    for line in text.removesuffix("\n").split("\n"):
        say(f"    {name}, step {step + 1} | {line.removesuffix(chr(13))}")


def _say_result(played: Played, bots: dict[int, NamedBot]) -> None:
    log, names = played.log, player_names(played.log)
    for seat, bot in bots.items():
        if error := played.reports[seat].error:
            say(f"\n{names[seat]} failed at step {len(log['steps']) + 1}:")
            say(textwrap.indent(bot.in_own_name(error), "    "))
    result = log["result"]
    outcome = "a draw" if result["winner"] is None else f"{names[result['winner']]} wins"
    times = (f"{names[seat]} {played.reports[seat].seconds:.2f} s" for seat in bots)
    say(f"\nResult: {outcome} ({result['reason']}). Time used: {', '.join(times)}.")
