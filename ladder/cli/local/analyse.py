"""`escalera analyse`: why a bot loses, from the logs of its matches."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from bots.analyst import Analysis, Habits, NoModel
from bots.analyst import analyse as analysis_of
from engine import apart
from engine.frames import player_names
from engine.log import BadLog, Log, verify
from engine.telling import counted
from ladder.cli.local.logfiles import LogFiles, read_logs
from ladder.cli.terminal import Failure, Unusable, command_line, progress, say

MOMENTS_SHOWN = 5
CAUTION = (
    "A point is 1% of a win. The judge is a model and can be wrong: test a change with compare."
)

Place = tuple[Path, int]  # a file, and the number of a log in it


def analyse(
    files: LogFiles,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each log's analysis as a line of JSON.")
    ] = False,
) -> None:
    """Tell luck from play in saved matches, and show what a bot gives away."""
    if as_json:
        for _, _, analysis in _analysed(files):
            say(json.dumps(analysis))
        return
    places: list[Place] = []
    bots: dict[tuple[str, str], Habits] = defaultdict(Habits)
    with progress("Analysing") as show:
        for place, log, analysis in _analysed(files):
            for seat, name in enumerate(player_names(log)):
                bots[log["game"], name].add(len(places), log, analysis, seat)
            places.append(place)
            show(len(places), f"Analysed {counted(len(places), 'log')}")
    # One bot's logs from a ladder hold many rivals, each met too seldom to judge.
    for (game, name), habits in bots.items():
        if habits.matches == max(h.matches for (other, _), h in bots.items() if other == game):
            _report(f"{name} in {game}", habits, places)
    say(CAUTION)


def _analysed(files: list[Path]) -> Iterator[tuple[Place, Log, Analysis]]:
    for path in files:
        for number, log in enumerate(read_logs(path), start=1):
            try:
                apart.with_log(verify, log)
                yield (path, number), log, analysis_of(log)
            except BadLog as error:
                raise Failure(f"{path}, log {number}: {error}") from error
            except NoModel as error:
                raise Unusable(f"{path}, log {number}: {error}") from error


def _report(title: str, habits: Habits, places: list[Place]) -> None:
    each = 100 / habits.matches
    say(f"{title}, {counted(habits.matches, 'match', 'matches')}")
    say(f"It scored {habits.score * each:.0f}%, and luck gave it {habits.luck * each:+.1f} points.")
    if habits.forfeits:
        say(f"It lost {habits.forfeits:,} by forfeit, which no figure below counts.")
    say(f"\n  {'decision':24}{'made':>7}  points given away in a match")
    for habit in habits.costliest_first():
        say(f"  {habit.title:24}{habit.decisions:7,}  {habit.loss * each:5.1f}")
    worst = sorted((m for habit in habits.by_kind.values() for m in habit.worst), reverse=True)
    if worst:
        say("\n  Its worst moments:")
    for loss, match, step, action, best in worst[:MOMENTS_SHOWN]:
        path, number = places[match]
        say(f"  {100 * loss:5.1f} points at step {step}: '{action}', where '{best}' was better")
        say(" " * 16 + command_line("view", str(path), "--match", str(number)))
    say()
