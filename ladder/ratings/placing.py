"""The ratings of connected bots. They are read off the ladder's, and no fit ever sees them.

The mathematics is imported on first use, since it is large and every process loads this module.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from engine import Game
from engine.log import Log
from engine.outcome import finishes, points
from ladder.ratings.maths.counts import ScoreCounts, add_up
from ladder.ratings.maths.pairs import digest
from ladder.ratings.models import EloOrScore, Placing, Rating
from ladder.roster.models import ConnectedBot, Version

if TYPE_CHECKING:
    from ladder.ratings.maths.matchmaker import Competitor

LATEST_MATCHES = 500  # it can change unseen, so older ones say little
FEWEST_SCORES = 5  # from which to judge how much they vary


class Result(NamedTuple):
    rivals: list[int]  # versions' ids
    points: list[float]  # taken from each
    score: float | None  # if it counts
    digest: int | None


@dataclass
class Placed(EloOrScore):
    elo: float | None = None
    elo_low: float | None = None
    elo_high: float | None = None
    score: float | None = None
    score_low: float | None = None
    score_high: float | None = None
    matches: int = 0
    provisional: bool = True


def count(game: Game, log: Log, lineup: Sequence[Version | ConnectedBot]) -> None:
    """Add a finished match of one connected bot, in the transaction that stores it."""
    seats = finishes(game, log["result"])
    [(bot, own)] = [
        (each, seats[at]) for at, each in enumerate(lineup) if isinstance(each, ConnectedBot)
    ]
    rivals = {at: each.pk for at, each in enumerate(lineup) if isinstance(each, Version)}
    result = Result(
        rivals=[*rivals.values()],
        points=[points(own, seats[at]) for at in rivals],
        score=own.score if own.counts else None,
        digest=digest(log, [rivals.get(at, 0) for at in range(game.seats)]),
    )
    placing, _ = Placing.objects.select_for_update().get_or_create(bot=bot, rules=game.rules)
    placing.results = [*placing.results, result][-LATEST_MATCHES:]
    placing.save()


def ratings_of(game: Game, bots: Sequence[ConnectedBot]) -> list[Placed]:
    """Against the ladder as it stands now."""
    stored = Placing.objects.filter(bot__in=bots, rules=game.rules).values_list("bot", "results")
    results = defaultdict(list, {bot: [Result(*row) for row in rows] for bot, rows in stored})
    if game.ranked_by == "score":
        from ladder.ratings.queueing import competitors

        field = competitors(Version.objects.active().filter(bot__game=game.name))[game.name]
        return [_by_score(game, bot, results[bot.pk], field) for bot in bots]
    met = {rival for rows in results.values() for row in rows for rival in row.rivals}
    ratings = Rating.objects.filter(elo__isnull=False).in_bulk(met)
    return [_by_place(results[bot.pk], ratings) for bot in bots]


def _by_place(results: Sequence[Result], ratings: Mapping[int, Rating]) -> Placed:
    """A match that repeats an earlier one, step for step, is no news."""
    import numpy as np

    from ladder.ratings.maths.fit import is_vague
    from ladder.ratings.maths.placing import Record, place

    fresh = {result.digest or at: result for at, result in enumerate(results)}.values()
    matches, won = defaultdict[int, float](float), defaultdict[int, float](float)
    for result in fresh:
        for rival, taken in zip(result.rivals, result.points, strict=True):
            matches[rival] += 1 / len(result.rivals)
            won[rival] += taken / len(result.rivals)
    records = [
        Record(ratings[rival].figure, ratings[rival].margin, matches[rival], won[rival])
        for rival in matches.keys() & ratings.keys()
    ]
    if not records:
        return Placed(matches=len(results))
    elo, margin = place(records)
    vague = is_vague(np.array(margin), np.array(len(fresh)), caution=np.array(1.0))
    return Placed(elo, elo - margin, elo + margin, matches=len(results), provisional=bool(vague))


def _by_score(
    game: Game, bot: ConnectedBot, results: Sequence[Result], field: Sequence["Competitor"]
) -> Placed:
    """It is fitted as a retired version is, which is no part of anyone's field."""
    import numpy as np

    from ladder.ratings.maths.matchmaker import Competitor
    from ladder.ratings.maths.scores import Field, fit_scores

    own, number = len(field), {each.id: at for at, each in enumerate(field)}
    scores = [
        ((own, tuple(sorted(number[pk] for pk in rivals))), ScoreCounts(1, 1, score, score**2))
        for rivals, _, score, _ in results
        if score is not None and number.keys() >= set(rivals)
    ]
    if len(scores) < FEWEST_SCORES:
        return Placed(matches=len(results))
    everyone = [*field, Competitor(0, bot.owner.side_id, None)]
    fitted = fit_scores(add_up({}, scores), Field(everyone, np.arange(own + 1) < own, game.seats))
    score, margin = float(fitted.figure[own]), float(fitted.margin[own])
    return Placed(
        score=score,
        score_low=score - margin,
        score_high=score + margin,
        matches=len(results),
        provisional=bool(fitted.provisional[own]),
    )
