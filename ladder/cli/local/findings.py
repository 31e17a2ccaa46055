"""What `tune` found, in words and as JSON."""

from collections import Counter
from typing import NamedTuple

from bots.named import NamedBot
from engine.telling import counted
from ladder.cli.local.search import Search
from ladder.cli.terminal import quoted, say, say_table
from ladder.cli.words import ELO, SCORE
from ladder.ratings.maths.elo import Estimate
from ladder.ratings.maths.surface import spread_over

_ROWS_ACROSS, _ROWS_MOST_PLAYED = 9, 6
_PLOT_WIDTH = 31


class _Row(NamedTuple):
    at: int  # the index of its value
    score: float
    low: float
    high: float
    matches: int


def as_json(search: Search, bot: NamedBot) -> dict[str, object]:
    check, best = search.check, search.best
    return {
        "best": search.values(best),
        "bot": bot.with_values(search.texts(best)).argument,
        "better": search.is_better,
        "challenger": search.values(search.challenger),
        **check.lead(),
        **({} if check.matches else dict.fromkeys(ELO)),
        "matches": search.matches,
        "table": {
            each.name: [
                {"value": each.values[at], "matches": matches}
                | {key: round(figure, 4) for key, figure in zip(SCORE, figures, strict=True)}
                for at, *figures, matches in _rows(search, constant)
            ]
            for constant, each in enumerate(search.ranges)
        },
    }


def report(search: Search, bot: NamedBot) -> None:
    check, challenger = search.check, search.texts(search.challenger)
    if not search.tuner.estimates([search.challenger]) and not search.is_finished:
        say("It was stopped too soon to say anything.")
        return
    _say_tables(search)
    searched = counted(search.matches - check.matches, "match", "matches")
    say(f"The best new values after {searched}:")
    for each in search.ranges:
        was = "" if each.old is None else f"  (was {each.old})"
        say(f"    {each.name} = {challenger[each.name]}{was}")
    if check.matches:
        check.say_lead(f"Against {bot.argument} as it was, with fresh dice", "it")
    if search.is_better:
        tuned = quoted(bot.with_values(challenger).argument)
        say(f"Verdict: the new values are better. The bot with them is {tuned}")
    elif search.is_finished and check.evidence.estimate().value > 0:
        say("Verdict: no gain was shown. Keep the values that you have, or try more --matches.")
    elif search.is_finished:
        say("Verdict: no gain was shown. Nothing beat the values that you have, so keep them.")


def _rows(search: Search, constant: int) -> list[_Row]:
    """For a range, values from end to end and those that played most. For a list, all."""
    varied, played = search.ranges[constant], Counter[int]()
    for setting, matches in search.played.items():
        played[setting[constant]] += matches
    across = len(varied.places) if None in varied.places else _ROWS_ACROSS
    shown = {varied.start, search.challenger[constant], *spread_over(varied.places, across)}
    shown |= {at for at, _ in played.most_common(_ROWS_MOST_PLAYED)}
    estimates = search.tuner.estimates(search.tuner.line(search.challenger, constant))
    if search.game.ranked_by == "place":
        estimates = [Estimate(*(max(0, min(share, 1)) for share in each)) for each in estimates]
    return [_Row(at, *each, played[at]) for at, each in enumerate(estimates) if at in shown]


def _say_tables(search: Search) -> None:
    style = ".1%" if search.game.ranked_by == "place" else ",.2f"
    for constant, varied in enumerate(search.ranges):
        if not (rows := _rows(search, constant)):
            return
        notes = {search.challenger[constant]: "new"}
        notes |= {varied.start: "now"} if varied.has_old else {}
        least, most = min(row.low for row in rows), max(row.high for row in rows)
        lines = [
            (
                notes.get(row.at, ""),
                varied.texts[row.at],
                f"{row.score:{style}}",
                f"±{max(row.high - row.score, row.score - row.low):{style}}",
                row.matches,
                _plot(row, least, most),
            )
            for row in rows
        ]
        say_table(("", varied.name, "score", "", "matches", ""), lines, text_column=5)
        say()
    say("± is a 95% interval. In a range, each score also draws on the values near it.")
    if len(search.ranges) > 1:
        say("In each table, the other constants have their new values.")


def _plot(row: _Row, least: float, most: float) -> str:
    """Its score and interval, as in ....--o--"""
    low, score, high = (
        round((_PLOT_WIDTH - 1) * (figure - least) / (most - least or 1))
        for figure in (row.low, row.score, row.high)
    )
    return "." * low + "-" * (score - low) + "o" + "-" * (high - score)
