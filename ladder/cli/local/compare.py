"""`escalera compare`."""

import gzip
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bots.house import house_bots, house_bundle, pinned_bot
from bots.named import NamedBot, short_names, told_apart
from engine import Game
from ladder.cli import arguments
from ladder.cli.local.conditions import Conditions
from ladder.cli.local.duel import Duel, duel_for
from ladder.cli.local.logfiles import check_can_save
from ladder.cli.local.pool import Side, open_pool
from ladder.cli.local.series import Forfeits, Pair, Series
from ladder.cli.terminal import INTERRUPTED, Unusable, progress, say, say_table, warn
from ladder.cli.words import verdict_in_words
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

    Plays each seed with the bots in each seat, until the answer is clear.
    """
    if not _LEAST_GAIN <= gain <= _MOST_GAIN:
        raise Unusable(f"--gain is a lead from {_LEAST_GAIN} to {_MOST_GAIN} Elo, not {gain:g}.")
    if matches and gain != GAIN:
        warn("--gain changes nothing here, since --matches asks for no verdict.")
    conditions = Conditions.read(game, clock, unconfined=unconfined)
    rules = conditions.game
    bots = arguments.read_bots(rules, [first, second])
    bots += _house(rules, bots)
    if logs:
        check_can_save(logs)
        is_in_the_game = any(map(logs.resolve().is_relative_to, rules.origin.files))
        if is_in_the_game and logs.suffix == ".json":
            raise Unusable(f"{logs} would count as one of the game's own files. End it in .jsonl.")
    duel = duel_for(rules, Side(0), Side(1), [Side(at) for at in range(2, len(bots))])
    seed, most = arguments.read_seed(seed), matches or duel.matches_a_seed * most_pairs(gain)
    forfeits, status = Forfeits(), 0
    try:
        with (
            _saving(logs, bots) as save,
            open_pool(conditions, bots, jobs=jobs, matches=most, keeps_logs=bool(logs)) as pool,
            progress("Starting", matches) as show,
        ):
            for pair in duel.play(Series(rules, pool.play, raw=raw), seed, most):
                save(pair)
                forfeits.add(pair)
                show(duel.matches, f"{duel.total.brief}  {duel.lead_in_words()}")
                if not matches and duel.verdict(gain):
                    break
    except KeyboardInterrupt:
        status = INTERRUPTED
    verdict = None if matches else duel.verdict(gain) or "undecided"
    if as_json:
        say(json.dumps(_as_json(duel, forfeits) | {"verdict": verdict, "seed": seed}))
    else:
        _report(conditions, bots, duel, forfeits, verdict, gain)
    raise typer.Exit(status)


def _house(game: Game, compared: Sequence[NamedBot]) -> list[NamedBot]:
    """The house bots that play too. `search` would take longer than all the rest."""
    names = [pinned_bot(game.name)]
    if game.ranked_by == "score":
        left_out = ["search", *(bot.argument for bot in compared if not bot.path)]
        names = [name for name in house_bots(game.name) if name not in left_out]
    return [NamedBot(name, house_bundle(game.name, name), None, {}) for name in names]


@contextmanager
def _saving(file: Path | None, bots: Sequence[NamedBot]) -> Iterator[Callable[[Pair], None]]:
    if file is None:
        yield lambda pair: None
        return
    names = short_names(bots)
    with (gzip.open if file.suffix == ".gz" else open)(file, "wb") as lines:

        def save(pair: Pair) -> None:
            for leg, outcome in enumerate(pair.outcomes):
                assert outcome.log
                sides = pair.pairing.seats(leg)
                for player, side in zip(outcome.log["players"], sides, strict=True):
                    player["name"] = names[side.bot]
                lines.write(json.dumps(outcome.log, separators=(",", ":")).encode() + b"\n")

        yield save


def _as_json(duel: Duel, forfeits: Forfeits) -> dict[str, object]:
    loss = forfeits.first.get(0) or duel.first_loss
    return {
        "matches": duel.matches,
        **duel.lead(),
        "repeats": duel.repeats,
        "by_seat": [asdict(record) for record in duel.by_seat],
        "moving_first": asdict(duel.moving_first),
        "moving_second": asdict(duel.moving_later),
        "by_ending": {reason: asdict(record) for reason, record in duel.by_ending.items()},
        "forfeits": [forfeits.reasons[0], forfeits.reasons[1]],
        "loss": loss and {"seed": loss.pairing.seed, "seat": loss.seat},
    }


def _report(
    conditions: Conditions,
    bots: Sequence[NamedBot],
    duel: Duel,
    forfeits: Forfeits,
    verdict: str | None,
    gain: float,
) -> None:
    game, names = conditions.game, told_apart([bot.argument for bot in bots])
    duel.say_lead(f"{names[0]} against {names[1]}", names[0])
    if verdict and duel.matches:
        in_elo = gain if game.ranked_by == "place" else None
        say(f"Verdict: {verdict_in_words(verdict, names[:2], in_elo)}")
    if game.ranked_by == "place" and duel.matches:
        _say_breakdown(duel)
    if duel.first_loss:
        say(f"\nA loss to look at: {duel.first_loss.command(conditions, bots)}")
    forfeits.say(conditions, bots, names)


def _say_breakdown(duel: Duel) -> None:
    endings = sorted(duel.by_ending.items(), key=lambda ending: -ending[1].matches)
    records = {
        **{f"in seat {seat}": record for seat, record in enumerate(duel.by_seat)},
        "moving first": duel.moving_first,
        "moving later": duel.moving_later,
        **{f"ended by {reason}": record for reason, record in endings},
    }
    rows = [
        (label, record.wins, record.draws, record.losses, f"{record.share:.1%}")
        for label, record in records.items()
        if record.matches
    ]
    say()
    say_table(("", "wins", "draws", "losses", "score"), rows, text_column=0)
