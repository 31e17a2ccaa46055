"""`escalera check-game`."""

import os
import subprocess
import sys
from collections.abc import Iterator
from itertools import chain
from typing import Annotated

import typer

from bots.arena import Arena
from bots.bundle import Bundle
from bots.house import house_bundle, starter_source
from engine import Game, checks, open_game
from engine.fingerprint import fingerprint
from engine.game import BrokenGame, UnknownGame
from engine.log import FORFEITS
from ladder.cli.arguments import (
    DEFAULT_CLOCK,
    ClockText,
    GameName,
    Unconfined,
    read_limits,
)
from ladder.cli.local.conditions import play_match, should_confine, terminated_like_ctrl_c
from ladder.cli.terminal import Failure, Unusable, counted, say

_FINGERPRINT_ELSEWHERE = """\
import sys
from engine.fingerprint import fingerprint
from engine.registry import open_game
print(fingerprint(open_game(sys.argv[1])))
"""

Finding = tuple[str, str | None]  # what should hold, and what is wrong or None


def check_game(
    game: GameName,
    matches: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many random matches to look at.")
    ] = 20,
    clock: ClockText = DEFAULT_CLOCK,
    unconfined: Unconfined = False,
) -> None:
    """Test a game's rules, and say what to mend."""
    try:
        rules = open_game(game)
    except BrokenGame as error:
        raise Failure(str(error)) from error
    except UnknownGame as error:
        raise Unusable(str(error)) from error
    # Real matches would only meet the same flaws again, and say less about them.
    failed = _report(checks.run(checks.Trial(rules, matches))) or _report(
        chain(_in_other_processes(rules), _with_bots(rules, clock, unconfined=unconfined))
    )
    if failed:
        raise Failure(f"{rules.title} failed {counted(len(failed), 'check')}. First: {failed[0]}")
    say(f"{rules.title} passed every check.")


def _report(findings: Iterator[Finding]) -> list[str]:
    flaws = []
    for claim, flaw in findings:
        say(f"{'WRONG' if flaw else 'ok':6}{claim}")
        if flaw:
            say(f"{'':6}{flaw}")
            flaws.append(flaw)
    return flaws


def _in_other_processes(game: Game) -> Iterator[Finding]:
    """Each Python orders a set of strings in its own way, and a site has many processes."""
    prints = {fingerprint(game)}
    for hash_seed in "12":
        elsewhere = subprocess.run(
            [sys.executable, "-P", "-c", _FINGERPRINT_ELSEWHERE, game.origin.source],
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            capture_output=True,
            text=True,
        )
        prints.add(elsewhere.stdout.strip().rpartition("\n")[2])
    flaw = "Another process played otherwise. Sort whatever you take from a set, and use no hash()."
    yield "It plays the same in every process.", flaw if len(prints) > 1 else None


def _with_bots(game: Game, clock: str, *, unconfined: bool) -> Iterator[Finding]:
    bundles = {"The starter": Bundle({"bot.py": starter_source(game.name).encode()}, "bot.py")}
    bundles |= {f"The house bot {name}": house_bundle(game.name, name) for name in game.house_bots}
    rival = house_bundle(game.name, "random")
    confined, limits = should_confine(unconfined=unconfined), read_limits(clock)
    with terminated_like_ctrl_c(), Arena(confined=confined) as arena:
        for name, bundle in bundles.items():
            claim = f"{name} plays a match{' in the sandbox' if confined else ''}."
            try:
                played = play_match(arena, game, [bundle, rival], "0", limits)
            except Failure as failure:
                yield claim, str(failure)
                return
            result = played.log["result"]
            errors = "".join(report.error for report in played.reports).strip()
            yield claim, f"{result['detail']} {errors}" if result["reason"] in FORFEITS else None
