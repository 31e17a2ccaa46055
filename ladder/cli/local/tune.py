"""`escalera tune`."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import fmean
from typing import Annotated

import typer

from bots.analyst import edition_of
from bots.named import NamedBot, told_apart
from engine import Game
from engine.outcome import points
from engine.telling import counted
from ladder.cli import arguments
from ladder.cli.local.conditions import Conditions
from ladder.cli.local.duel import duel_for
from ladder.cli.local.journal import Journal, game_digest
from ladder.cli.local.pool import Side, open_pool
from ladder.cli.local.ranges import Range, read_ranges
from ladder.cli.local.series import Forfeits, Pair, Pairing, Series
from ladder.cli.terminal import INTERRUPTED, Unusable, progress, quoted, say, warn
from ladder.cli.words import ELO
from ladder.ratings.maths.pairs import Seed
from ladder.ratings.maths.sequential import Evidence
from ladder.ratings.maths.tuning import Point, Tuner

_SHARE_FOR_THE_SEARCH = 0.75


def tune(
    game: arguments.GameName,
    bot: arguments.FirstBot,
    vary: Annotated[
        list[str],
        typer.Option(metavar="NAME=LOW:HIGH", help="A constant and its range. Give one or more."),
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

    What it finds then plays fresh matches against the bot as it was. After Ctrl-C, the same
    command goes on from where it stopped.
    """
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

    search = _Search(rules, ranges, len(rivals), journal.seed, matches)
    try:
        with (
            open_pool(conditions, bots, jobs=jobs, matches=matches) as pool,
            progress("Starting", matches) as show,
        ):
            series = Series(rules, partial(journal.play, pool), raw=raw)
            for words in search.run(series):
                show(search.matches, words)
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

    def __init__(
        self, game: Game, ranges: Sequence[Range], rivals: int, seed: str, matches: int
    ) -> None:
        self.ranges = ranges
        self.matches = 0
        self.is_finished = False
        self.forfeits = Forfeits()
        self._game, self._seed = game, seed
        self._probes = int(_SHARE_FOR_THE_SEARCH * matches / (2 * game.seats))
        self._check_matches = matches - 2 * game.seats * self._probes
        self._rivals = [Side(1 + at) for at in range(rivals)]
        self._against = defaultdict[Sequence[int], Evidence](Evidence)
        start, grains = zip(*((each.start, each.grain) for each in ranges), strict=True)
        self._tuner = Tuner(start, grains, seed)
        self.check = duel_for(game, Side(0), Side(0), self._rivals)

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
        self.check = duel_for(self._game, self._side(self._tuner.best()), Side(0), self._rivals)
        for pair in self.check.play(series, f"{self._seed}-check", self._check_matches // 2 * 2):
            self._count(pair)
            yield f"Checking: {self.check.lead_in_words()}"
        self.is_finished = True

    def _round(self, series: Series) -> Iterator[Pair]:
        """Both points of a probe meet the same rivals with the same dice."""
        probes = self._tuner.next_round(self._probes - self._tuner.probes)
        pairings = [
            Pairing(self._lineup(point, at), f"{self._seed}-{at + 1}", self._game.seats)
            for at, probe in enumerate(probes, start=self._tuner.probes)
            for point in (probe.plus, probe.minus)
        ]
        seeds = []
        for pair in series.play(pairings):
            if pair.seed.luck is not None:
                self._against[pair.seed.lineup].add(pair.seed.result())
            seeds.append(pair.seed)
            yield pair
        merits = [self._merit(seed) for seed in seeds]
        both = zip(merits[::2], merits[1::2], strict=True)
        self._tuner.learn(probes, [0 if a is None or b is None else a - b for a, b in both])

    def _lineup(self, point: Point, probe: int) -> tuple[Side, ...]:
        seats = range(probe, probe + self._game.seats - 1)
        return self._side(point), *(self._rivals[at % len(self._rivals)] for at in seats)

    def _merit(self, seed: Seed) -> float | None:
        """Its score, or else its points, less any luck that has been seen to be worth taking."""
        if self._game.ranked_by == "score":
            return seed.score()
        won = sum(fmean(points(own, other) for other in others) for own, *others in seed.legs)
        return won - ((seed.luck or 0) if self._against[seed.lineup].uses_luck else 0)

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
    evidence = search.check.evidence
    return search.is_finished and evidence.pairs > 0 and evidence.estimate().low > 0


def _as_json(search: _Search, bot: NamedBot) -> dict[str, object]:
    check = search.check
    return {
        "best": search.best(),
        "bot": _tuned(search, bot).argument,
        "better": _is_better(search),
        **check.lead(),
        **({} if check.matches else dict.fromkeys(ELO)),
        "matches": search.matches,
    }


def _report(search: _Search, conditions: Conditions, bots: Sequence[NamedBot]) -> None:
    check, tuned, best = search.check, _tuned(search, bots[0]), search.best()
    searched = counted(search.matches - check.matches, "match", "matches")
    say(f"The best values after {searched}:")
    for each in search.ranges:
        was = "" if each.old is None else f"  (was {each.old})"
        say(f"    {each.name} = {best[each.name]}{was}")
    if check.matches:
        check.say_lead(f"Against {bots[0].argument} as it was, with fresh dice", "it")
    if _is_better(search):
        say(f"Verdict: the new values are better. The bot with them is {quoted(tuned.argument)}")
    elif search.is_finished:
        say("Verdict: no gain was shown. Keep the values that you have, or try more --matches.")
    search.forfeits.say(conditions, bots, told_apart([bot.argument for bot in bots]))
