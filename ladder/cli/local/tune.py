"""`escalera tune`."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from typing import Annotated

import typer

from bots.analyst import edition_of
from bots.named import NamedBot, told_apart
from ladder.cli import arguments
from ladder.cli.local.conditions import Conditions
from ladder.cli.local.journal import Journal, game_digest
from ladder.cli.local.pool import Side, open_pool
from ladder.cli.local.ranges import Range, read_ranges
from ladder.cli.local.score import Forfeits, Score
from ladder.cli.local.series import Pair, Pairing, Series
from ladder.cli.terminal import INTERRUPTED, counted, progress, quoted, say, warn
from ladder.ratings.maths.sequential import Evidence
from ladder.ratings.maths.tuning import Point, Tuner

_MATCHES_IN_A_PROBE = 4
_SHARE_FOR_THE_SEARCH = 0.75


def tune(
    game: arguments.GameName,
    bot: arguments.FirstBot,
    rivals: Annotated[
        list[str], typer.Argument(metavar="RIVAL...", help="The bots that it is tried against.")
    ],
    vary: Annotated[
        list[str],
        typer.Option(metavar="NAME=LOW:HIGH", help="A constant and its range. Give one or more."),
    ],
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

    What it finds then plays fresh matches against the bot as it was. After Ctrl-C, the same
    command goes on from where it stopped.
    """
    conditions = Conditions.read(game, clock, unconfined=unconfined)
    rules, bots = conditions.game, arguments.read_bots(conditions.game, [bot, *rivals])
    ranges = read_ranges(bots[0], vary)
    code = [each.bundle.sha256 for each in bots]
    model = None if raw else edition_of(rules)
    subject = game_digest(rules), model, conditions.limits, code, ranges, raw, seed
    journal = Journal(subject, arguments.read_seed(seed))
    if journal.matches:
        warn(f"Going on from the {counted(journal.matches, 'match', 'matches')} already played.")

    search = _Search(ranges, len(rivals), journal.seed, matches)
    try:
        with (
            open_pool(conditions, bots, jobs=jobs, matches=matches) as pool,
            progress("Starting", matches) as show,
        ):
            series = Series(rules, partial(journal.play, pool), raw=raw)
            for played, words in enumerate(search.run(series), start=1):
                show(2 * played, words)
    except KeyboardInterrupt:
        warn("Stopped. The same command will go on from here.")
        status = INTERRUPTED
    else:
        journal.discard()
        status = 0
    if as_json:
        say(json.dumps(_as_json(search, bots[0]) | {"seed": journal.seed}))
    else:
        _report(search, conditions, bots)
    raise typer.Exit(status)


class _Search:
    """Bot 0 of the pool is the one to tune, and its rivals follow it."""

    def __init__(self, ranges: Sequence[Range], rivals: int, seed: str, matches: int) -> None:
        self.ranges = ranges
        self.matches = 0
        self.check = Score()
        self.forfeits = Forfeits()
        self._seed = seed
        self._probes = int(_SHARE_FOR_THE_SEARCH * matches / _MATCHES_IN_A_PROBE)
        self._check_pairs = (matches - _MATCHES_IN_A_PROBE * self._probes) // 2
        self._against = [Evidence() for _ in range(rivals)]
        start, grains = zip(*((each.start, each.grain) for each in ranges), strict=True)
        self._tuner = Tuner(start, grains, seed)

    @property
    def is_finished(self) -> bool:
        return self.check.total.matches == 2 * self._check_pairs

    def best(self) -> dict[str, float]:
        return self._values(self._tuner.best())

    def run(self, series: Series) -> Iterator[str]:
        """After each pair, a few words on how it stands."""
        while self._tuner.probes < self._probes:
            words = " ".join(f"{name}={value}" for name, value in self.best().items())
            for pair in self._round(series):
                self._count(pair)
                yield f"Searching: {words}"
        # These seeds are new to the search, which may have fitted its values to the others.
        tuned = self._side(self._tuner.best())
        seeds = (f"{self._seed}-check-{number + 1}" for number in range(self._check_pairs))
        for pair in series.play(Pairing(tuned, Side(0), seed) for seed in seeds):
            self._count(pair)
            self.check.add(pair)
            yield f"Checking: {self.check.lead_in_words()}"

    def _round(self, series: Series) -> Iterator[Pair]:
        """Both points of a probe meet the same rival with the same dice."""
        probes = self._tuner.next_round(self._probes - self._tuner.probes)
        pairings = [
            Pairing(self._side(point), Side(1 + at % len(self._against)), f"{self._seed}-{at + 1}")
            for at, probe in enumerate(probes, start=self._tuner.probes)
            for point in (probe.plus, probe.minus)
        ]
        pairs = []
        for pair in series.play(pairings):
            self._against[pair.pairing.second.bot - 1].add(pair.result)
            pairs.append(pair)
            yield pair
        points = [self._points(pair) for pair in pairs]
        self._tuner.learn(probes, [a - b for a, b in zip(points[::2], points[1::2], strict=True)])

    def _points(self, pair: Pair) -> float:
        """Less their luck, against a rival where that has been seen to lower the noise."""
        helps = self._against[pair.pairing.second.bot - 1].uses_luck
        return pair.result.points - ((pair.result.luck or 0) if helps else 0)

    def _count(self, pair: Pair) -> None:
        self.matches += len(pair.outcomes)
        self.forfeits.add(pair)

    def _values(self, point: Point) -> dict[str, float]:
        return {each.name: each.value(at) for each, at in zip(self.ranges, point, strict=True)}

    def _side(self, point: Point) -> Side:
        return Side(0, tuple((name, str(value)) for name, value in self._values(point).items()))


def _tuned(search: _Search, bot: NamedBot) -> NamedBot:
    return bot.with_values({name: str(value) for name, value in search.best().items()})


def _is_better(search: _Search) -> bool:
    return search.is_finished and search.check.evidence.estimate().low > 0


def _as_json(search: _Search, bot: NamedBot) -> dict[str, object]:
    check = search.check
    return {
        "best": search.best(),
        "bot": _tuned(search, bot).argument,
        "better": _is_better(search),
        **(check.lead() if check.total.matches else dict.fromkeys(check.lead())),
        **asdict(check.total),
        "luck": check.luck,
        "matches": search.matches,
    }


def _report(search: _Search, conditions: Conditions, bots: Sequence[NamedBot]) -> None:
    check, tuned, best = search.check, _tuned(search, bots[0]), search.best()
    searched = counted(search.matches - check.total.matches, "match", "matches")
    say(f"The best values after {searched}:")
    for each in search.ranges:
        was = "" if each.old is None else f"  (was {each.old})"
        say(f"    {each.name} = {best[each.name]}{was}")
    if check.total.matches:
        say(f"Against {bots[0].argument} as it was, with fresh dice, {check.total}.")
        check.say_lead("it")
    if _is_better(search):
        say(f"Verdict: the new values are better. The bot with them is {quoted(tuned.argument)}")
    elif search.is_finished:
        say("Verdict: no gain was shown. Keep the values that you have, or try more --matches.")
    search.forfeits.say(conditions, bots, told_apart([bot.argument for bot in bots]))
