"""`escalera tune`."""

import json
from functools import partial
from typing import Annotated

import typer

from bots.analyst import edition_of
from bots.named import told_apart
from engine.telling import counted
from ladder.cli import arguments
from ladder.cli.local.conditions import Conditions
from ladder.cli.local.journal import Journal, game_digest
from ladder.cli.local.pool import Side, open_pool
from ladder.cli.local.ranges import read_ranges
from ladder.cli.local.series import Series
from ladder.cli.terminal import INTERRUPTED, Unusable, progress, say, warn


def tune(
    game: arguments.GameName,
    bot: arguments.FirstBot,
    vary: Annotated[
        list[str],
        typer.Option(
            metavar="NAME=VALUES",
            help="A constant, with a range such as 0:30 or a list such as 1,2,5. Give one or more.",
        ),
    ],
    rivals: Annotated[
        list[str] | None,
        typer.Argument(metavar="RIVAL...", help="Its opponents. A game of one seat has none."),
    ] = None,
    matches: Annotated[
        int,
        typer.Option(metavar="N", min=6, help="How many to play. A quarter check the result."),
    ] = 2000,
    raw: arguments.Raw = False,
    jobs: arguments.Jobs = None,
    clock: arguments.ClockText = arguments.DEFAULT_CLOCK,
    seed: arguments.RunSeed = None,
    as_json: arguments.AsJson = False,
    unconfined: arguments.Unconfined = False,
) -> None:
    """Search for better values of a bot's constants.

    Looks across each whole range, and spends its matches on the best. The winner then plays the
    bot as it was, on fresh seeds. After Ctrl-C, the same command goes on from where it stopped.
    """
    from ladder.cli.local import findings  # which loads numpy and scipy
    from ladder.cli.local.search import Search

    conditions = Conditions.read(game, clock, unconfined=unconfined)
    rules, rivals = conditions.game, rivals or []
    if rules.seats == 1 and rivals:
        raise Unusable(f"{rules.title} has one seat, so there is no rival. Name only your bot.")
    if rules.seats > 1 and not rivals:
        raise Unusable(f"Name a rival after {bot}. The bot itself is a good one.")
    if matches < (fewest := 3 * rules.seats):
        raise Unusable(f"It takes at least {fewest} matches to tune a bot for {rules.title}.")
    bots = arguments.read_bots(rules, [bot, *rivals])
    ranges = read_ranges(bots[0], vary)
    code = [each.bundle.sha256 for each in bots]
    model = None if raw else edition_of(rules)
    subject = game_digest(rules), model, conditions.limits, code, ranges, raw, seed
    journal = Journal(subject, arguments.read_seed(seed))
    if journal.matches:
        warn(f"Going on from the {counted(journal.matches, 'match', 'matches')} already played.")

    sides = [Side(0 if digest == code[0] else at) for at, digest in enumerate(code)]
    search = Search(rules, ranges, sides[1:], journal.seed)
    try:
        with (
            open_pool(conditions, bots, jobs=jobs, matches=matches) as pool,
            progress("Starting", matches) as show,
        ):
            series = Series(rules, partial(journal.play, pool), raw=raw)
            for words in search.run(series, matches):
                show(search.matches, words)
    except KeyboardInterrupt:
        warn("Stopped. The same command will go on from here.")
        status = INTERRUPTED
    else:
        journal.discard()
        status = 0
    if as_json:
        say(json.dumps(findings.as_json(search, bots[0]) | {"seed": journal.seed}, default=repr))
    else:
        findings.report(search, bots[0])
        search.forfeits.say(conditions, bots, told_apart([each.argument for each in bots]))
    raise typer.Exit(status)
