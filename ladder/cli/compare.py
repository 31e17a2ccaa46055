"""`escalera compare`."""

import json
import textwrap
from contextlib import closing
from typing import Annotated

import typer

from engine import load_game
from ladder.cli import arguments
from ladder.cli.cores import usable_cores
from ladder.cli.local import repeat_command, should_confine, terminated_like_ctrl_c
from ladder.cli.pool import Outcome, Run, outcomes
from ladder.cli.progress import progress
from ladder.cli.score import Score
from ladder.cli.terminal import INTERRUPTED, counted, say
from ladder.ratings.maths.sequential import GAIN, MAX_PAIRS

_VERDICTS = {
    "stronger": "{0} is stronger than {1}.",
    "not-stronger": f"{{0}} is not stronger than {{1}}, or by less than {GAIN} Elo.",
    "undecided": "undecided. These matches did not tell {0} and {1} apart.",
}


def compare(
    game: arguments.GameName,
    first: arguments.FirstBot,
    second: arguments.SecondBot,
    matches: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Play exactly N matches, and give no verdict."),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Matches at a time.", show_default="one a core"),
    ] = None,
    clock: arguments.ClockText = arguments.DEFAULT_CLOCK,
    seed: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Play the same dice as another comparison.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    unconfined: arguments.Unconfined = False,
) -> None:
    """Find out whether the first bot is stronger than the second.

    Plays pairs of matches, with the seats swapped, until the answer is clear.
    """
    rules, limits = arguments.read_game(game), arguments.read_limits(clock)
    entrants = arguments.read_entrant(rules, first), arguments.read_entrant(rules, second)
    confined = should_confine(unconfined=unconfined)
    run = Run(game, entrants, arguments.read_seed(seed), limits, confined)
    score, status = Score(), 0
    try:
        _play(run, score, matches, jobs or usable_cores())
    except KeyboardInterrupt:
        status = INTERRUPTED
    verdict = None if matches else score.verdict() or "undecided"
    if as_json:
        say(json.dumps(_as_json(run, score, verdict)))
    else:
        _report(run, score, verdict)
    raise typer.Exit(status)


def _play(run: Run, score: Score, matches: int | None, jobs: int) -> None:
    with (
        terminated_like_ctrl_c(),
        progress("Starting", matches) as show,
        closing(outcomes(run, matches or 2 * MAX_PAIRS, jobs)) as results,
    ):
        for outcome in results:
            score.add(outcome)
            show(score.matches, f"+{score.wins} ={score.draws} -{score.losses}  {_elo(score)}")
            if not matches and score.verdict():
                return


def _elo(score: Score) -> str:
    elo, low, high = map(round, score.estimate())
    return f"Elo {elo:+} (95% interval {low:+} to {high:+})"


def _as_json(run: Run, score: Score, verdict: str | None) -> dict[str, object]:
    elo, low, high = (round(value, 1) for value in score.estimate())
    loss = score.first_forfeits.get(0) or score.first_loss
    return {
        "matches": score.matches,
        "wins": score.wins,
        "draws": score.draws,
        "losses": score.losses,
        "elo": elo,
        "elo_low": low,
        "elo_high": high,
        "verdict": verdict,
        "forfeits": score.forfeits,
        "seed": run.seed,
        "loss": loss and {"seed": run.seed_of(loss.number), "seat": loss.number % 2},
    }


def _report(run: Run, score: Score, verdict: str | None) -> None:
    names = [entrant.argument for entrant in run.entrants]
    played = counted(score.matches, "match", "matches")
    results = [counted(score.wins, "win"), counted(score.draws, "draw")]
    results.append(counted(score.losses, "loss", "losses"))
    say(f"{names[0]} against {names[1]}, {played}: {', '.join(results)}.")
    if not score.matches:
        return
    say(f"Score {(score.wins + score.draws / 2) / score.matches:.1%}. {_elo(score)}.")
    if verdict:
        say(f"Verdict: {_VERDICTS[verdict].format(*names)}")
    if score.first_loss:
        say(f"A loss to look at: {_command(run, score.first_loss)}")
    for bot, outcome in sorted(score.first_forfeits.items()):
        forfeits = score.forfeits[bot]
        kinds = ", ".join(f"{reason} {count:,}" for reason, count in forfeits.most_common())
        say(f"\n{names[bot]} lost {forfeits.total():,} of these by forfeit ({kinds}). The first:")
        say(textwrap.indent(arguments.in_own_name(outcome.error, run.entrants[bot].path), "    "))
        say(f"To see it: {_command(run, outcome)}")


def _command(run: Run, outcome: Outcome) -> str:
    seats, seed = run.seats(outcome.number), run.seed_of(outcome.number)
    return repeat_command(load_game(run.game), seats, seed, run.limits)
