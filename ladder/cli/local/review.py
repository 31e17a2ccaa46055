"""One match's review in a terminal, in the words of the replay."""

from itertools import islice

from bots.analyst import Analysis, worst_decision
from engine import apart
from engine.frames import frames, player_names
from engine.log import Log, game_of, replay
from engine.plain_story import as_text
from engine.telling import with_names
from ladder.cli.terminal import say, say_wrapped


def say_review(log: Log, analysis: Analysis, seat: int | None) -> None:
    """What luck and play did, and then the worst decision of a seat, if one is given."""
    names = player_names(log)
    say_wrapped(with_names(analysis["summary"], names))
    if seat is None:
        return
    if (index := worst_decision(log, analysis, seat)) is None:
        say_wrapped(f"The judge finds no fault in {names[seat]}'s decisions.")
        return
    row, (position, made) = analysis["steps"][index], apart.with_log(as_it_stood, log, index)
    say(f"\n{names[seat]}'s worst decision was at step {index + 1}, in this position:\n")
    say(f"{position}\n")
    better = f"Better by {row['loss']:.0%} chance: {row['better']}"
    for words in (made, better):
        say_wrapped(with_names(words, names))


def as_it_stood(log: Log, index: int) -> tuple[str, str]:
    """The position before a step as its player saw it, and that step in words."""
    state, _ = next(islice(replay(log), index, None))
    view = state.view(log["steps"][index]["actor"])
    return as_text(game_of(log), view), next(frames(log, start=index + 1)).telling.words
