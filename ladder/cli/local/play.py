"""`escalera play`."""

import json
import textwrap
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from bots.analyst import analyse
from bots.arena import Arena, Played
from bots.named import NamedBot, short_names
from bots.uploads import Upload
from engine import Game, apart
from engine.frames import lines_and_steps, player_names
from engine.log import Log, step_of_forfeit
from engine.outcome import finishes
from engine.telling import listed
from ladder.cli import arguments
from ladder.cli.local.conditions import Conditions, open_arena, play_match, should_confine
from ladder.cli.local.human import play_by_hand
from ladder.cli.local.logfiles import check_can_save
from ladder.cli.local.review import say_review
from ladder.cli.terminal import Unusable, command_line, say, say_wrapped

Print = tuple[int, str, str]  # the index of the step, who printed, and what


def play(
    game: arguments.GameName,
    named: Annotated[
        list[str],
        typer.Argument(metavar="BOT...", help=f"{arguments.A_BOT} Or human, to play yourself."),
    ],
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

    The first bot has seat 0, and the last fills the seats that are left. What each bot prints
    is shown under the turn in which it printed it.
    """
    conditions = Conditions.read(game, clock, unconfined=unconfined)
    rules = conditions.game
    bots = _bots_by_seat(rules, named)
    has_person = len(bots) < rules.seats
    if debug and has_person:
        raise Unusable("--debug is for bots alone, since a debugger needs the terminal.")
    if log:
        check_can_save(log)
    names = dict(zip(bots, short_names(list(bots.values())), strict=True))
    seats = [names.get(seat, arguments.HUMAN) for seat in range(rules.seats)]
    _say_what_plays(list(bots.values()))

    seed = arguments.read_seed(seed)
    with open_arena(confined=should_confine(unconfined=unconfined)) as arena:
        if has_person:
            played = play_by_hand(arena, conditions, bots, seats, seed)
        else:
            played = _between_bots(arena, conditions, [*bots.values()], seed, debug=debug)
    for player, name in zip(played.log["players"], seats, strict=True):
        player["name"] = name
    if log:
        log.write_text(json.dumps(played.log) + "\n", encoding="utf-8")

    prints = _prints(played)
    if has_person:  # the match was told as it went, but a bot's prints might have told its secrets
        for printed in prints:
            _say_print(*printed)
    else:
        _tell(played.log, prints)
    _say_failures(played, bots)
    _say_result(rules, played, bots)
    if has_person and rules.value_model:
        [own] = set(range(rules.seats)) - bots.keys()
        has_lost = played.log["result"]["winner"] == 1 - own
        say_review(played.log, analyse(played.log), own if has_lost else None)
        review = command_line("view", str(log or "FILE"))
        say(f"\nTo review every step{'' if log else ', add --log FILE, and then'}: {review}")
    say(f"To play it again: {conditions.play_command(named, seed)}")


def _bots_by_seat(game: Game, named: Sequence[str]) -> dict[int, NamedBot]:
    """A person's seat is left out."""
    seated = [*named, *[named[-1]] * (game.seats - len(named))]
    try:
        game.check_seats(len(seated))
    except ValueError as error:
        raise Unusable(str(error)) from error
    if sum(map(arguments.is_human, seated)) > 1:
        cure = "Name a bot last, to fill the rest." if len(named) < len(seated) else ""
        raise Unusable(f"Only one seat can be human. {cure or 'To play a friend, use a site.'}")
    bots = {
        each: arguments.read_bot(game, each)
        for each in dict.fromkeys(named)
        if not arguments.is_human(each)
    }
    return {seat: bots[each] for seat, each in enumerate(seated) if each in bots}


def _say_what_plays(bots: Sequence[NamedBot]) -> None:
    for bot in {bot.source: bot for bot in bots}.values():
        if isinstance(bot.bundle, Upload):
            say(f"{bot.source}: {bot.bundle.shown_entry} plays.")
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
        raise Unusable("--debug runs your own bot, so one of them must be Python at a path.")
    # With its constants replaced, the bot is no longer the file in which breakpoints are set.
    source = None if bots[own[0]].values else bots[own[0]].path
    return arena.play_in_process(game, bundles, seed, limits, seat=own[0], source=source)


def _prints(played: Played) -> deque[Print]:
    by_name = zip(player_names(played.log), played.reports, strict=True)
    prints = [(step, name, text) for name, report in by_name for step, text in report.prints]
    return deque(sorted(prints, key=lambda printed: printed[0]))


def _tell(log: Log, unshown: deque[Print]) -> None:
    *turns, (ending, _) = apart.with_log(lines_and_steps, log)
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


def _say_failures(played: Played, bots: dict[int, NamedBot]) -> None:
    names = player_names(played.log)
    for seat, bot in bots.items():
        if error := played.reports[seat].error:
            say(f"\n{names[seat]} failed at step {step_of_forfeit(played.log, seat)}:")
            say(textwrap.indent(bot.in_own_name(error), "    "))


def _say_result(game: Game, played: Played, bots: dict[int, NamedBot]) -> None:
    result, names = played.log["result"], player_names(played.log)
    seats = sorted(zip(finishes(game, result), names, strict=True), key=lambda each: each[0].place)
    if game.ranked_by == "score":
        outcome = listed(f"{name} scores {finish.score:,.10g}" for finish, name in seats)
    elif result["winner"] is not None:
        outcome = f"{names[result['winner']]} wins ({result['reason']})"
    else:
        outcome = f"{'a draw' if game.seats == 2 else 'no single winner'} ({result['reason']})"
    times = ", ".join(f"{names[seat]} {played.reports[seat].seconds:.2f} s" for seat in bots)
    say(f"\nResult: {outcome}.{times and f' Time used: {times}.'}")
    if game.ranked_by == "place" and game.seats > 2:
        say(f"Places: {', '.join(f'{finish.place}. {name}' for finish, name in seats)}.")
