"""Whether a game's rules have changed, and what its host is told."""

from engine import Game
from engine.log import Log
from ladder.challenges.models import Challenge
from ladder.matches.models import Kind, Pair, Status, StoredLog
from ladder.matches.packing import unpack_log
from ladder.tables.models import Table
from ladder.tournaments.models import Tournament

MATCHES_COMPARED = 200
STEPS_COMPARED = 5000


def is_in_use(game: Game) -> bool:
    """Rules under which nothing has been played are free to change."""
    pairs = Pair.with_secret.filter(game=game.name, rules=game.rules).exclude(kind=Kind.CHECK)
    return (
        pairs.filter(status=Status.FINISHED).exists()
        or Table.objects.filter(game=game.name, rules=game.rules).exists()
    )


def latest_logs(game: Game) -> list[Log]:
    """As many as are quick to play through."""
    rows = StoredLog.objects.filter(match__game=game.name, match__pair__rules=game.rules)
    logs: list[Log] = []
    for stored in rows.order_by("-pk").values_list("data", flat=True)[:MATCHES_COMPARED]:
        logs.append(unpack_log(stored))
        if sum(len(log["steps"]) for log in logs) > STEPS_COMPARED:
            break
    return logs


def new_number(game: Game, before: int, *, has_old_rules: bool) -> str:
    rated = Pair.objects.filter(game=game.name, kind=Kind.LADDER, status=Status.FINISHED)
    is_new = not rated.filter(rules=game.rules).exists()
    old = Pair.with_secret.filter(game=game.name, rules=before)
    contests = {
        "tournaments": Tournament.objects.filter(
            status=Tournament.Status.RUNNING, fixtures__series__pairs__in=old
        ).distinct(),
        "challenges": Challenge.objects.filter(
            status=Challenge.Status.RUNNING, series__pairs__in=old
        ).distinct(),
        "tables": Table.objects.open().filter(game=game.name, rules=before),
        "checks of uploads": old.open().filter(kind=Kind.CHECK),
        "pairs for marking": old.open().filter(kind=Kind.MARKING),
    }
    under_way = [f"{what} ({count})" for what, rows in contests.items() if (count := rows.count())]
    lines = [
        f"{game.name} goes from rules {before} to rules {game.rules}.",
        f"Ratings {'start afresh' if is_new else f'are again those of rules {game.rules}'}."
        f" Going back to {before} brings its ratings back.",
        "Bots stay active, and any that keep failing are benched.",
    ]
    if has_old_rules:
        lines.append(f"Old replays and open work keep rules {before}.")
    else:
        lines.append(
            f"The site has no copy of rules {before}, so its replays cannot open and its"
            " tournaments cannot finish. To give it one, start once with that file."
        )
    if under_way:
        lines.append(f"Under way: {', '.join(under_way)}.")
    return "\n  ".join(lines)


def same_number(game: Game, *, has_copy: bool) -> str:
    so = "the site goes on with its copy of the old ones" if has_copy else "it is not offered"
    return (
        f"The rules of {game.name} have changed, but they are still version {game.rules}, so {so}."
        " Undo the change, or raise `rules` in the game's file to start its ratings afresh."
        f" To count old and new results together, run: escalera manage accept_rules {game.name}"
    )


def no_copy(game: Game, why: Exception) -> str:
    return (
        f"The site cannot keep a copy of {game.name}, so a change of rules would lose its replays."
        f" {why} Make the game a folder that holds all of its files, and no others."
    )
