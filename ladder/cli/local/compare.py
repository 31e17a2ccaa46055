"""`escalera compare`."""

import gzip
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bots.named import NamedBot, short_names, told_apart
from ladder.cli import arguments
from ladder.cli.local.conditions import Conditions
from ladder.cli.local.logfiles import check_can_save
from ladder.cli.local.pool import Side, open_pool
from ladder.cli.local.score import Forfeits, Score, verdict_in_words
from ladder.cli.local.series import Pair, Pairing, Series
from ladder.cli.terminal import INTERRUPTED, Unusable, progress, say, say_table, warn
from ladder.ratings.maths.sequential import GAIN, most_pairs

_LEAST_GAIN, _MOST_GAIN = 1, 1000


def compare(
    game: arguments.GameName,
    first: arguments.FirstBot,
    second: arguments.SecondBot,
    matches: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Play exactly N matches, and give no verdict."),
    ] = None,
    gain: Annotated[
        float,
        typer.Option(metavar="ELO", help="The lead to look for. Half takes four times as long."),
    ] = GAIN,
    logs: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save every log, as JSON Lines.")
    ] = None,
    raw: arguments.Raw = False,
    jobs: arguments.Jobs = None,
    clock: arguments.ClockText = arguments.DEFAULT_CLOCK,
    seed: arguments.RunSeed = None,
    as_json: arguments.AsJson = False,
    unconfined: arguments.Unconfined = False,
) -> None:
    """Find out whether the first bot is stronger than the second.

    Plays pairs of matches, with the seats swapped, until the answer is clear.
    """
    if not _LEAST_GAIN <= gain <= _MOST_GAIN:
        raise Unusable(f"--gain is a lead from {_LEAST_GAIN} to {_MOST_GAIN} Elo, not {gain:g}.")
    if matches and gain != GAIN:
        warn("--gain changes nothing here, since --matches asks for no verdict.")
    conditions = Conditions.read(game, clock, unconfined=unconfined)
    bots = arguments.read_bots(conditions.game, [first, second])
    if logs:
        check_can_save(logs)
    seed, most = arguments.read_seed(seed), matches or 2 * most_pairs(gain)
    score, forfeits, status = Score(), Forfeits(), 0
    try:
        with (
            _saving(logs, bots) as save,
            open_pool(conditions, bots, jobs=jobs, matches=most, keeps_logs=bool(logs)) as pool,
            progress("Starting", matches) as show,
        ):
            for pair in Series(conditions.game, pool.play, raw=raw).play(_pairings(seed, most)):
                save(pair)
                score.add(pair)
                forfeits.add(pair)
                show(score.total.matches, f"{score.total.brief}  {score.lead_in_words()}")
                if not matches and score.evidence.verdict(gain):
                    break
    except KeyboardInterrupt:
        status = INTERRUPTED
    verdict = None if matches else score.evidence.verdict(gain) or "undecided"
    if as_json:
        say(json.dumps(_as_json(score, forfeits) | {"verdict": verdict, "seed": seed}))
    else:
        _report(conditions, bots, score, forfeits, verdict, gain)
    raise typer.Exit(status)


def _pairings(seed: str, matches: int) -> Iterator[Pairing]:
    for number, played in enumerate(range(0, matches, 2), start=1):
        yield Pairing(Side(0), Side(1), f"{seed}-{number}", min(2, matches - played))


@contextmanager
def _saving(file: Path | None, bots: Sequence[NamedBot]) -> Iterator[Callable[[Pair], None]]:
    if file is None:
        yield lambda pair: None
        return
    names = short_names(bots)
    with (gzip.open if file.suffix == ".gz" else open)(file, "wb") as lines:

        def save(pair: Pair) -> None:
            for seat, outcome in enumerate(pair.outcomes):
                assert outcome.log
                sides = pair.pairing.seats(seat)
                for player, side in zip(outcome.log["players"], sides, strict=True):
                    player["name"] = names[side.bot]
                lines.write(json.dumps(outcome.log, separators=(",", ":")).encode() + b"\n")

        yield save


def _as_json(score: Score, forfeits: Forfeits) -> dict[str, object]:
    loss = forfeits.first.get(0) or score.first_loss
    return {
        "matches": score.total.matches,
        **asdict(score.total),
        **score.lead(),
        "luck": score.luck,
        "repeats": score.repeats,
        "by_seat": [asdict(record) for record in score.by_seat],
        "moving_first": asdict(score.moving_first),
        "moving_second": asdict(score.moving_second),
        "by_ending": {reason: asdict(record) for reason, record in score.by_ending.items()},
        "forfeits": [forfeits.reasons[0], forfeits.reasons[1]],
        "loss": loss and {"seed": loss.pairing.seed, "seat": loss.first_seat},
    }


def _report(
    conditions: Conditions,
    bots: Sequence[NamedBot],
    score: Score,
    forfeits: Forfeits,
    verdict: str | None,
    gain: float,
) -> None:
    names = told_apart([bot.argument for bot in bots])
    say(f"{names[0]} against {names[1]}, {score.total}.")
    if not score.total.matches:
        return
    score.say_lead(names[0])
    if verdict:
        say(f"Verdict: {verdict_in_words(verdict, names, gain)}")
    _say_breakdown(score)
    if score.first_loss:
        say(f"\nA loss to look at: {score.first_loss.command(conditions, bots)}")
    forfeits.say(conditions, bots, names)


def _say_breakdown(score: Score) -> None:
    endings = sorted(score.by_ending.items(), key=lambda ending: -ending[1].matches)
    records = {
        **{f"in seat {seat}": record for seat, record in enumerate(score.by_seat)},
        "moving first": score.moving_first,
        "moving second": score.moving_second,
        **{f"ended by {reason}": record for reason, record in endings},
    }
    rows = [
        (label, record.wins, record.draws, record.losses, f"{record.share:.1%}")
        for label, record in records.items()
        if record.matches
    ]
    say()
    say_table(("", "wins", "draws", "losses", "score"), rows, text_column=0)
