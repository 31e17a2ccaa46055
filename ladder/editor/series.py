"""Is the draft better than the active version? They meet as they would in a challenge."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from engine import Game
from engine.log import Log
from engine.outcome import finishes, seating
from ladder.challenges import lineups
from ladder.ratings.maths.pairs import PairResult, Seed, digest
from ladder.ratings.maths.sequential import Difference, Evidence

# It ends by its length and never by its score, so that its margin is honest.
MOST_SEEDS = 200
SECONDS = 10
LEAST_SEEDS = 3

DRAFT = 0
"""Among the ids of versions in a lineup."""

Play = Callable[[Sequence[int], str], Log]


class Tally(Struct):
    seeds: int = 0
    matches: int = 0
    seconds: float = 0
    results: list[PairResult] = []
    differences: list[float] = []
    digests: set[int] = set()

    @property
    def is_complete(self) -> bool:
        return self.seeds >= MOST_SEEDS or (self.seeds >= LEAST_SEEDS and self.seconds >= SECONDS)

    def play_seed(
        self, game: Game, play: Play, seed: str, *, active: int, house: Sequence[int]
    ) -> None:
        """The first of the `house` fills the spare seats of a game that is ranked by place."""
        shape = {"seats": game.seats, "seed_number": self.seeds}
        if game.ranked_by == "score":
            both = lineups.by_score(DRAFT, active, house, **shape)
            own, other = (self._rotate(game, play, each, seed).score() for each in both)
            if own is not None and other is not None:
                self.differences.append(own - other)
        else:
            lineup = lineups.by_place(DRAFT, active, house[0], **shape)
            played = self._rotate(game, play, lineup, seed)
            legs = [(leg[0], leg[lineup.index(active)]) for leg in played.legs]
            self.results.append(played._replace(legs=legs).result())
        self.seeds += 1

    def _rotate(self, game: Game, play: Play, lineup: Sequence[int], seed: str) -> Seed:
        legs, repeats = [], 0
        for leg in range(game.seats):
            log = play(seating(lineup, leg), seed)
            legs.append(seating(finishes(game, log["result"]), -leg))
            if (course := digest(log, seating(lineup, leg))) is not None:
                repeats += course in self.digests
                self.digests.add(course)
        self.matches += game.seats
        return Seed(lineup, legs, repeats=repeats)

    def verdict(self, game: Game, active: str) -> str:
        if game.ranked_by == "place":
            lead, low, high = Evidence.of(self.results).estimate()
            margin = f"{lead:+.0f} Elo, give or take {high - lead:.0f}"
        elif len(self.differences) >= LEAST_SEEDS:
            lead, low, high = Difference.of(self.differences).estimate()
            margin = f"{lead:+,.2f} in mean score, give or take {high - lead:,.2f}"
        else:
            return "There is no answer, as other bots failed in too many of the matches."
        if low > 0:
            answer = f"Yes, it is better than {active}"
        elif high < 0:
            answer = f"No, it is worse than {active}"
        else:
            answer = f"It is too close to tell from {active}"
        return f"{answer}: {margin}, over {self.matches:,} matches."
