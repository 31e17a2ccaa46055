"""`escalera league`."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict
from itertools import pairwise
from typing import Annotated, Any

import typer

from bots.house import pinned_bot
from bots.named import told_apart
from engine import Game
from engine.telling import counted
from ladder.cli import arguments
from ladder.cli.local.conditions import Conditions
from ladder.cli.local.pool import Side, open_pool
from ladder.cli.local.series import Forfeits, Pairing, Series
from ladder.cli.terminal import INTERRUPTED, Unusable, progress, say, say_table
from ladder.cli.words import ELO, SCORE, Record, figure_and_margin, say_repeats
from ladder.ratings.maths.elo import PIN_ELO
from ladder.ratings.maths.pairs import Seed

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

    conditions = Conditions.read(game, clock, unconfined=unconfined)
    rules, seats = conditions.game, conditions.game.seats
    if len(entered) < min(2, seats):
        raise Unusable("A league needs at least two bots.")
    seeds = (matches or _MATCHES_FOR_EACH_BOT * len(entered)) // seats
    fewest = len(entered) if seats == 1 else math.ceil((len(entered) - 1) / (seats - 1))
    if seeds < fewest:
        raise Unusable(f"It takes at least {seats * fewest} matches to rate {len(entered)} bots.")
    bots = arguments.read_bots(rules, entered)
    names, seed = told_apart([bot.argument for bot in bots]), arguments.read_seed(seed)
    pinned = pinned_bot(rules.name)
    pin = next((at for at, bot in enumerate(bots) if not bot.path and names[at] == pinned), None)

    table = League(len(bots), pin, seats, by_score=rules.ranked_by == "score")
    forfeits, status = Forfeits(), 0
    try:
        with (
            open_pool(conditions, bots, jobs=jobs, matches=seats * seeds) as pool,
            progress("Starting", seats * seeds) as show,
        ):
            series = Series(rules, pool.play, raw=raw)
            while (played := len(table.results)) < seeds:
                pairings = [
                    Pairing(tuple(map(Side, lineup)), f"{seed}-{number}", seats)
                    for number, lineup in enumerate(table.next_round(seeds - played), played + 1)
                ]
                for pair in series.play(pairings):
                    table.results.append(pair.seed)
                    forfeits.add(pair)
                    done = seats * len(table.results)
                    show(done, f"{done:,} of {seats * seeds:,}")
    except KeyboardInterrupt:
        status = INTERRUPTED
    if not table.results:
        say("[]" if as_json else "No seed was played to its end.")
        raise typer.Exit(status)

    standings = table.standings()
    figures = [-math.inf if math.isnan(figure) else figure for figure in standings.figure]
    order = sorted(range(len(bots)), key=lambda bot: -figures[bot])
    rows = [
        {
            "name": names[bot],
            **_figures(rules, float(standings.figure[bot]), float(standings.margin[bot])),
            **_results(table.results, bot),
            "forfeits": forfeits.reasons[bot],
            "luck_taken_out": standings.uses_luck,
        }
        for bot in order
    ]
    if as_json:
        say(json.dumps(rows))
        raise typer.Exit(status)
    _say_rows(rules, rows)
    scale = f"{'Their mean' if pin is None else pinned} stands at {PIN_ELO:.0f}."
    if rules.ranked_by == "score":
        scale = "Each has its mean score" + (" against the others." if seats > 1 else ".")
    total = counted(seats * len(table.results), "match", "matches")
    say(f"\n{total}. {scale} ± is a 95% interval.")
    close = [f"{names[a]} and {names[b]}" for a, b in pairwise(order) if table.too_close(a, b)]
    if len(bots) > 1:
        say(f"Too close to order: {'; '.join(close)}." if close else "Their order is clear.")
    if standings.uses_luck:
        say("The Elo has the luck taken out. --raw leaves it in.")
    if rules.ranked_by == "place":
        say_repeats(sum(each.repeats for each in table.results))
    forfeits.say(conditions, bots, names)
    raise typer.Exit(status)


def _figures(game: Game, figure: float, margin: float) -> dict[str, float | None]:
    """Null where no score counted, or too few for an interval."""
    keys, digits = (SCORE, 4) if game.ranked_by == "score" else (ELO, 1)
    values = figure, figure - margin, figure + margin
    known = (round(value, digits) if math.isfinite(value) else None for value in values)
    return dict.fromkeys(ELO) | dict(zip(keys, known, strict=True))


def _results(seeds: Sequence[Seed], bot: int) -> dict[str, int]:
    """A win is first place alone, and a draw is a share of it."""
    record = Record()
    for seed in seeds:
        for leg in seed.legs if bot in seed.lineup else ():
            own = leg[seed.lineup.index(bot)]  # a bot that sits twice is counted once
            is_shared = sum(finish.place == 1 for finish in leg) > 1
            record.add(0 if own.place > 1 or own.forfeit else 0.5 if is_shared else 1)
    return {"matches": record.matches, **asdict(record)}


def _say_rows(game: Game, rows: Sequence[dict[str, Any]]) -> None:
    counts = ("matches", "wins", "draws", "losses") if game.ranked_by == "place" else ("matches",)
    lines = [
        (place, row["name"], *figure_and_margin(row), *(row[count] for count in counts))
        for place, row in enumerate(rows, start=1)
    ]
    heading = "Elo" if game.ranked_by == "place" else "score"
    say_table(("", "bot", heading, "", *counts), lines, text_column=1)
