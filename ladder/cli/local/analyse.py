"""`escalera analyse`: why a bot loses, from the logs of its matches."""

import json
import textwrap
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from bots.analyst import Analysis, Habits, NoModel
from bots.analyst import analyse as analysis_of
from bots.analyst.habits import Habit
from engine import apart
from engine.frames import player_names
from engine.log import BadLog, Log, verify
from engine.telling import counted
from ladder.cli.local.logfiles import LogFiles, read_logs
from ladder.cli.local.review import as_it_stood, say_review
from ladder.cli.terminal import Failure, Unusable, command_line, progress, say

POSITIONS_SHOWN = 3
CAUTION = "The judge is a model and can be wrong: test a change with compare."

Place = tuple[Path, int, bytes]  # a file, the number of a log in it, and that log packed


def analyse(
    files: LogFiles,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each log's analysis as a line of JSON.")
    ] = False,
) -> None:
    """Tell luck from play in saved matches, and show a bot's costly habits."""
    if as_json:
        for *_, analysis in _analysed(files):
            say(json.dumps(analysis))
        return
    places: list[Place] = []
    bots: dict[tuple[str, str], Habits] = defaultdict(Habits)
    with progress("Analysing") as show:
        for path, number, log, analysis in _analysed(files):
            for seat, name in enumerate(player_names(log)):
                bots[log["game"], name].add(len(places), log, analysis, seat)
            # Standard input cannot be read again, and thousands of logs as objects fill a memory.
            places.append((path, number, zlib.compress(json.dumps(log).encode())))
            show(len(places), f"Analysed {counted(len(places), 'log')}")
    if len(places) == 1:
        say_review(log, analysis, None)
        say()
    # One bot's logs from a ladder hold many rivals, each met too seldom to judge.
    for (game, name), habits in bots.items():
        if habits.matches == max(h.matches for (other, _), h in bots.items() if other == game):
            _report(f"{name} in {game}", habits, places)
    say(CAUTION)


def _analysed(files: list[Path]) -> Iterator[tuple[Path, int, Log, Analysis]]:
    for path in files:
        for number, log in enumerate(read_logs(path), start=1):
            try:
                apart.with_log(verify, log)
                yield path, number, log, analysis_of(log)
            except BadLog as error:
                raise Failure(f"{path}, log {number}: {error}") from error
            except NoModel as error:
                raise Unusable(f"{path}, log {number}: {error}") from error


def _report(title: str, habits: Habits, places: list[Place]) -> None:
    each = 100 / habits.matches
    say(f"{title}, {counted(habits.matches, 'match', 'matches')}")
    luck = f"{'cost' if habits.luck < 0 else 'gave'} it {abs(habits.luck) * each:.0f}% chance"
    say(f"It scored {habits.score * each:.0f}%, and luck {luck} a match.")
    if habits.forfeits:
        say(f"It lost {habits.forfeits:,} by forfeit, which no habit below counts.")
    found = habits.costliest()
    if not found:
        say("The judge finds no fault in its decisions.")
    for rank, habit in enumerate(found, start=1):
        times = counted(len(habit.mistakes), "time")
        say(f"\n{rank}. {habit.title}: {100 * habit.cost:.1f}% chance a match ({times})")
        say(textwrap.indent(_worst_case(habit, places, drawn=rank <= POSITIONS_SHOWN), "   "))
    say()


def _worst_case(habit: Habit, places: list[Place], *, drawn: bool) -> str:
    worst = habit.mistakes[0]
    step, (path, number, packed) = worst.step, places[worst.match]
    lines = [
        f"At step {step} it played '{worst.action}'.",
        f"Better by {worst.loss:.0%} chance: '{worst.best}'. {worst.best_in_words}",
    ]
    if drawn:
        position, _ = apart.with_log(as_it_stood, json.loads(zlib.decompress(packed)), step - 1)
        lines.append(f"\n{position}\n")
    where = ["--match", str(number), "--step", str(step)]
    lines.append(f"To watch it: {command_line('view', str(path), *where)}")
    lines.append(f"To test it:  {command_line('ask', str(path), 'bot.py', *where)}")
    return "\n".join(lines)
