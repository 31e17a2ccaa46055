"""`escalera league`."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bots.house import pinned_bot
from bots.named import told_apart
from ladder.cli import arguments
from ladder.cli.local.conditions import Conditions
from ladder.cli.local.pool import Side, open_pool
from ladder.cli.local.score import Forfeits, Record, say_repeats
from ladder.cli.local.series import Pairing, Series
from ladder.cli.terminal import INTERRUPTED, Unusable, counted, progress, say, say_table
from ladder.ratings.maths.elo import PIN_ELO, Z95

if TYPE_CHECKING:
    from ladder.ratings.maths.fit import Fit

_MATCHES_FOR_EACH_BOT = 200


def league(
    game: arguments.GameName,
    entered: Annotated[list[str], typer.Argument(metavar="BOT BOT...", help=arguments.A_BOT)],
    matches: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            help="How many to play in all.",
            show_default=f"{_MATCHES_FOR_EACH_BOT} times the number of bots",
        ),
    ] = None,
    raw: arguments.Raw = False,
    jobs: arguments.Jobs = None,
    clock: arguments.ClockText = arguments.DEFAULT_CLOCK,
    seed: arguments.RunSeed = None,
    as_json: arguments.AsJson = False,
    unconfined: arguments.Unconfined = False,
) -> None:
    """Rate several bots at once.

    Each two meet, and then most matches go to those whose order is still in doubt.
    """
    from ladder.ratings.maths.league import League  # which loads numpy and scipy

    if len(entered) < 2:
        raise Unusable("A league needs at least two bots.")
    pairs, fewest = (matches or _MATCHES_FOR_EACH_BOT * len(entered)) // 2, len(entered) - 1
    if pairs < fewest:
        raise Unusable(f"It takes at least {2 * fewest} matches to rate {len(entered)} bots.")
    conditions = Conditions.read(game, clock, unconfined=unconfined)
    bots = arguments.read_bots(conditions.game, entered)
    names, seed = told_apart([bot.argument for bot in bots]), arguments.read_seed(seed)
    pinned = pinned_bot(conditions.game.name)
    pin = next((at for at, bot in enumerate(bots) if not bot.path and names[at] == pinned), None)

    table, records, forfeits = League(len(bots), pin), [Record() for _ in bots], Forfeits()
    status = 0
    try:
        with (
            open_pool(conditions, bots, jobs=jobs, matches=2 * pairs) as pool,
            progress("Starting", 2 * pairs) as show,
        ):
            series = Series(conditions.game, pool.play, raw=raw)
            while (played := len(table.results)) < pairs:
                pairings = [
                    Pairing(Side(first), Side(second), f"{seed}-{number}")
                    for number, (first, second) in enumerate(
                        table.next_round(pairs - played), start=played + 1
                    )
                ]
                for pair in series.play(pairings):
                    first, second = pair.pairing.first.bot, pair.pairing.second.bot
                    table.results.append((first, second, pair.result))
                    forfeits.add(pair)
                    for seat, outcome in enumerate(pair.outcomes):
                        records[first].add(seat, outcome.winner)
                        records[second].add(1 - seat, outcome.winner)
                    show(2 * len(table.results), f"{2 * len(table.results):,} of {2 * pairs:,}")
    except KeyboardInterrupt:
        status = INTERRUPTED
    if not table.results:
        say("[]" if as_json else "No pair of matches was finished.")
        raise typer.Exit(status)

    standings = table.standings()
    order = sorted(range(len(bots)), key=lambda bot: -standings.elo[bot])
    rows = [_row(standings, bot, names[bot], records[bot], forfeits) for bot in order]
    if as_json:
        say(json.dumps(rows))
    else:
        origin = "Their mean" if pin is None else pinned
        total = counted(2 * len(table.results), "match", "matches")
        _say_rows(rows)
        say(f"\n{total}. {origin} stands at {PIN_ELO:.0f}. ± is a 95% interval.")
        _say_doubts(standings, order, names)
        if standings.uses_luck:
            say("The Elo has the luck taken out. --raw leaves it in.")
        say_repeats(sum(result.repeats for _, _, result in table.results))
        forfeits.say(conditions, bots, names)
    raise typer.Exit(status)


def _row(
    standings: "Fit", bot: int, name: str, record: Record, forfeits: Forfeits
) -> dict[str, Any]:
    elo, margin = float(standings.elo[bot]), float(standings.margin[bot])
    return {
        "name": name,
        "elo": round(elo, 1),
        "elo_low": round(elo - margin, 1),
        "elo_high": round(elo + margin, 1),
        "matches": record.matches,
        **asdict(record),
        "forfeits": forfeits.reasons[bot],
        "luck_taken_out": standings.uses_luck,
    }


def _say_rows(rows: Sequence[dict[str, Any]]) -> None:
    counts = ("matches", "wins", "draws", "losses")
    lines = [
        (
            place,
            row["name"],
            f"{row['elo']:.0f}",
            f"±{row['elo_high'] - row['elo']:.0f}",
            *(row[count] for count in counts),
        )
        for place, row in enumerate(rows, start=1)
    ]
    say_table(("", "bot", "Elo", "", *counts), lines, text_column=1)


def _say_doubts(standings: "Fit", order: Sequence[int], names: Sequence[str]) -> None:
    from ladder.ratings.maths.league import gaps_in_errors

    sureness = gaps_in_errors(standings)
    close = [f"{names[a]} and {names[b]}" for a, b in pairwise(order) if sureness[a, b] < Z95]
    say(f"Too close to order: {'; '.join(close)}." if close else "Their order is clear.")
