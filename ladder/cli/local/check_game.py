"""`escalera check-game`."""

import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

from bots.bundle import Bundle
from bots.house import house_bundle, starter_source
from engine import Game, checks
from engine.fingerprint import fingerprint
from engine.game import BrokenGame
from engine.outcome import FAILINGS, forfeits
from engine.sources import Mistake
from ladder.cli.arguments import (
    DEFAULT_CLOCK,
    ClockText,
    GameName,
    Unconfined,
    read_game,
    read_limits,
)
from ladder.cli.local.conditions import open_arena, play_match, should_confine
from ladder.cli.terminal import Failure, say

_FINGERPRINT_ELSEWHERE = """\
import sys
from engine.fingerprint import fingerprint
from engine.registry import open_game
print(fingerprint(open_game(sys.argv[1])))
"""

Finding = tuple[str, Mistake | str | None]  # what should hold, and what is wrong or None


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
        rules = read_game(game)
    except BrokenGame as error:  # here a flaw that was found, and no wrong usage
        raise Failure(str(error)) from error
    _report(checks.run(rules, matches))
    _report(_in_other_processes(rules))
    _report(_with_bots(rules, clock, unconfined=unconfined))
    say(f"{rules.title} passed every check.")


def _report(findings: Iterable[Finding]) -> None:
    for claim, flaw in findings:
        say(f"{'WRONG' if flaw else 'ok':6}{claim}")
        if flaw:
            raise Failure(str(flaw))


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


def _with_bots(game: Game, clock: str, *, unconfined: bool) -> list[Finding]:
    bundles = {"The starter": Bundle({"bot.py": starter_source(game.name).encode()}, "bot.py")}
    bundles |= {f"The house bot {name}": house_bundle(game.name, name) for name in game.house_bots}
    rivals = [house_bundle(game.name, "random")] * (game.seats - 1)
    confined, limits = should_confine(unconfined=unconfined), read_limits(clock)
    findings: list[Finding] = []
    with open_arena(confined=confined) as arena:
        for name, bundle in bundles.items():
            played = play_match(arena, game, [bundle, *rivals], "0", limits)
            failures = (
                f"The bot in seat {seat} {FAILINGS[reason]}. {played.reports[seat].error}".strip()
                for seat, reason in forfeits(game, played.log["result"]).items()
            )
            claim = f"{name} plays a match{' in the sandbox' if confined else ''}."
            findings.append((claim, next(failures, None)))
    return findings
