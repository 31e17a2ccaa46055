"""Two bots compared: which matches they play, and what those show."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import count
from typing import Any

from engine import Game
from engine.outcome import points
from engine.telling import counted
from ladder.challenges import lineups
from ladder.cli.local.pool import Side
from ladder.cli.local.series import Loss, Pair, Pairing, Series
from ladder.cli.terminal import say
from ladder.cli.words import ELO, LEAD, Record, lead_in_words, luck_in_words, say_repeats
from ladder.ratings.maths.sequential import Difference, Evidence


class _Duel:
    """All figures are the first side's. `others` fill the seats that are left, in turn."""

    evidence: Evidence | Difference

    def __init__(self, game: Game, first: Side, second: Side, others: Sequence[Side]) -> None:
        self._seats, self._first, self._second, self._others = game.seats, first, second, others
        self.matches = self.repeats = 0
        self.total = Record()
        self.by_seat = [Record() for _ in range(game.seats)]
        self.moving_first, self.moving_later = Record(), Record()
        self.by_ending: defaultdict[str, Record] = defaultdict(Record)
        self.first_loss: Loss | None = None

    def _record(self, pair: Pair, leg: int, won: float) -> None:
        """One match of the first side, in which it `won` 1, 0.5 or 0 from the second."""
        outcome, seat = pair.outcomes[leg], pair.pairing.seat_of(0, leg)
        records = [self.total, self.by_seat[seat], self.by_ending[outcome.reason]]
        if outcome.first_mover is not None:
            records.append(self.moving_first if outcome.first_mover == seat else self.moving_later)
        for record in records:
            record.add(won)
        if not (won or outcome.finishes[seat].forfeit or self.first_loss):
            self.first_loss = Loss(pair.pairing, leg, seat)

    def _legs(self, matches: int) -> Iterator[tuple[int, int]]:
        """Each seed's number, from 0, and its matches. The last may not go all round the table."""
        for number, played in zip(count(), range(0, matches, self._seats)):
            yield number, min(self._seats, matches - played)

    def _rounded(self, keys: Sequence[str], digits: int) -> dict[str, Any]:
        figures = (round(figure, digits) for figure in self.evidence.estimate())
        return dict(zip(keys, figures, strict=True))


class DuelByPlace(_Duel):
    """Both sit in each match, and the one that finishes ahead of the other wins."""

    evidence: Evidence

    def __init__(self, game: Game, first: Side, second: Side, others: Sequence[Side]) -> None:
        super().__init__(game, first, second, others)
        self.evidence = Evidence()
        self.matches_a_seed = game.seats

    def play(self, series: Series, seed: str, matches: int) -> Iterator[Pair]:
        """Each pair, once it has been counted."""
        pairings = (
            Pairing(self._lineup(number), f"{seed}-{number + 1}", legs)
            for number, legs in self._legs(matches)
        )
        for number, pair in enumerate(series.play(pairings)):
            second = lineups.opponents_place(number, self._seats)
            two = pair.seed._replace(legs=[(leg[0], leg[second]) for leg in pair.seed.legs])
            self.evidence.add(two.result(), weight=len(two.legs) / self._seats)
            for leg, finishes in enumerate(two.legs):
                self._record(pair, leg, points(*finishes))
            self.matches += len(two.legs)
            self.repeats += two.repeats
            yield pair

    def verdict(self, gain: float) -> str | None:
        return self.evidence.verdict(gain)

    def lead(self) -> dict[str, Any]:
        luck = round(self.evidence.luck, 2) if self.evidence.uses_luck else None
        return self._rounded(ELO, 1) | asdict(self.total) | {"luck": luck}

    def lead_in_words(self) -> str:
        return lead_in_words(*self.evidence.estimate())

    def say_lead(self, heading: str, name: str) -> None:
        say(f"{heading}, {self.total}.")
        if self._seats > 2:
            say("To win is to finish ahead of the other.")
        if self.matches:
            say(f"Score {self.total.share:.1%}. {self.lead_in_words()}.")
        if self.evidence.uses_luck:
            say(f"{luck_in_words(name, self.evidence.luck)} --raw leaves it in.")
        say_repeats(self.repeats)

    def _lineup(self, number: int) -> tuple[Side, ...]:
        two, filler = (self._first, self._second), self._others[number % len(self._others)]
        return tuple(lineups.by_place(*two, filler, seats=self._seats, seed_number=number))


class DuelByScore(_Duel):
    """Each plays the same rivals with the same seeds, and the one that scores more there wins."""

    evidence: Difference

    def __init__(self, game: Game, first: Side, second: Side, others: Sequence[Side]) -> None:
        super().__init__(game, first, second, others)
        self.evidence = Difference()
        self.matches_a_seed = 2 * game.seats
        self._sums = [0.0, 0.0]

    def play(self, series: Series, seed: str, matches: int) -> Iterator[Pair]:
        """Each pair. Both sides play as many matches, so an odd number is rounded up."""
        pairs = series.play(
            Pairing(tuple(lineup), f"{seed}-{number + 1}", legs)
            for number, legs in self._legs((matches + 1) // 2)
            for lineup in lineups.by_score(
                self._first, self._second, self._others, seats=self._seats, seed_number=number
            )
        )
        for own, others in zip(pairs, pairs, strict=True):
            yield own
            self._add(own, others)
            yield others

    def verdict(self, gain: float) -> str | None:
        """None until both have met every rival equally often."""
        field = 1 if self._seats == 1 else 2 + len(self._others)
        is_fair = self.matches % (field * self.matches_a_seed) == 0
        return self.evidence.verdict(gain) if is_fair else None

    def lead(self) -> dict[str, Any]:
        lead = self._rounded(LEAD, 4) if self.evidence.pairs else dict.fromkeys(LEAD)
        return dict.fromkeys(ELO) | lead | asdict(self.total) | {"luck": None}

    def lead_in_words(self) -> str:
        if not self.evidence.pairs:
            return "No scores to compare"
        return lead_in_words(*self.evidence.estimate(), by_score=True)

    def say_lead(self, heading: str, name: str) -> None:
        same = "seeds" if self._seats == 1 else "seeds and rivals"
        say(f"{heading}, {counted(self.matches, 'match', 'matches')}: half each, same {same}.")
        if self.evidence.pairs:
            own, others = (total / self.evidence.pairs for total in self._sums)
            say(f"Mean score {own:,.2f} against {others:,.2f}. {self.lead_in_words()}.")

    def _add(self, own: Pair, others: Pair) -> None:
        self.matches += 2 * len(own.outcomes)
        self.repeats += own.seed.repeats + others.seed.repeats
        scores = []
        for leg, ((one, *_), (other, *_)) in enumerate(
            zip(own.seed.legs, others.seed.legs, strict=True)
        ):
            if one.counts and other.counts and one.score is not None and other.score is not None:
                scores.append((one.score, other.score))
                self._record(own, leg, 0.5 if one.score == other.score else one.score > other.score)
        if scores:
            means = [sum(column) / len(scores) for column in zip(*scores, strict=True)]
            self._sums = [total + mean for total, mean in zip(self._sums, means, strict=True)]
            self.evidence.add(means[0] - means[1])


Duel = DuelByPlace | DuelByScore


def duel_for(game: Game, first: Side, second: Side, others: Sequence[Side]) -> Duel:
    return (DuelByScore if game.ranked_by == "score" else DuelByPlace)(game, first, second, others)
