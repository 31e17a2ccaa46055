"""What a command does about the games when it starts: keep a copy of each, and play from those."""

from collections.abc import Collection, Iterator

from django.db import transaction
from django.db.models import Q

from engine import Game, apart, registry
from engine.faults import GameFault
from engine.fingerprint import fingerprint
from engine.game import BrokenGame, UnknownGame
from engine.likeness import play_alike
from engine.log import BadLog, verify
from ladder.copies import changes, files
from ladder.copies.models import Copy, has_key
from ladder.core.isolation import isolated
from ladder.matches import queue
from ladder.matches.models import Kind, Pair
from ladder.ratings.models import Ladder


def take_up_games(*, write: bool, once_listed: Collection[str] = ()) -> list[str]:
    """Load every version of the listed games. Returns what their host should be told.

    Unless it may `write`, it stores nothing. Of the games that were only `once_listed`, it loads
    the copies that are not code.
    """
    told: list[str] = []
    listed = {versions[0].name: versions for versions in registry.listed_games()}
    for name, versions in listed.items():
        with isolated(f"the copies of {name}"):
            game, ladder = versions[0], Ladder.objects.of(name)
            told += _take_up(versions, write=write)
            told += _load_copies(name, but=game.rules)
            if ladder.fitted_at and ladder.rules != game.rules:
                has_old = registry.find_game(name, ladder.rules) is not None
                told += [changes.new_number(game, ladder.rules, has_old_rules=has_old)]
    for name in set(once_listed) - set(listed):
        told += _load_copies(name, code=False)
    if write:
        _tidy_the_queue()
    return told


def accept_rules(game: Game) -> None:
    """Take the listed file as what its number means, from the next start on."""
    with transaction.atomic():
        Copy.objects.filter(game=game.name, rules=game.rules).delete()
        _record(game, _how_it_plays(game))


def unsigned() -> list[Copy]:
    return [copy for copy in Copy.objects.all() if not copy.is_signed]


@transaction.atomic
def trust(copies: list[Copy]) -> None:
    """Sign them as they were when they were read, whatever has been written since."""
    for copy in copies:
        copy.sign()
        copy.save(update_fields=["signature"])


def _take_up(versions: list[Game], *, write: bool) -> Iterator[str]:
    """Settle what the listed number means: the listed files, unless they play otherwise."""
    game = versions[0]
    if not (game.origin.files or write):  # a built-in game's rules come with the release
        return
    plays = _how_it_plays(game)
    known = Ladder.objects.of(game.name).fingerprints.get(str(game.rules))
    kept = Copy.objects.filter(game=game.name, rules=game.rules).first()
    if kept and not (kept.is_signed and known in (None, kept.fingerprint)):
        kept = None
    copy = None
    try:
        copy = files.copy_of(versions, plays) if game.origin.files else None
    except BrokenGame as error:
        yield changes.no_copy(game, error)
    is_as_kept = bool(kept and copy and kept.sha256 == copy.sha256)
    if changes.is_in_use(game):
        is_alike = is_as_kept or (_plays_like(game, kept) if kept else _fits_the_logs(game, copy))
        if (known and known != plays) or not is_alike:
            yield from _refuse(game, kept)
            return
        if kept and copy and not is_as_kept:
            yield f"The files of {game.name} have changed, but it plays as before, so ratings stay."
    if write:
        _record(game, plays)
    if copy:
        is_stored = bool(kept and is_as_kept and kept.fingerprint == plays)
        yield from _play_from(copy, game, store=write and has_key() and not is_stored)


def _how_it_plays(game: Game) -> str:
    """Empty for a game that fails in random play. It is still hosted, and still gets a copy."""
    try:
        return fingerprint(game)
    except GameFault:
        return ""


def _plays_like(game: Game, kept: Copy) -> bool:
    matches = [[step["action"] for step in log["steps"]] for log in changes.latest_logs(game)]
    try:
        return play_alike(files.load(kept, apart=True)[0], game, matches)
    except UnknownGame:
        return True  # only the fingerprint can tell


def _fits_the_logs(game: Game, own: Copy | None) -> bool:
    """For a worker without the key, which may not run the site's copy to compare its own files."""
    stored = Copy.objects.filter(game=game.name, rules=game.rules)
    if has_key() or not own or not stored.exclude(sha256=own.sha256).exists():
        return True
    try:
        for log in changes.latest_logs(game):
            apart.with_log(verify, log)
    except (BadLog, GameFault):
        return False
    return True


def _play_from(copy: Copy, listed: Game, *, store: bool) -> Iterator[str]:
    try:
        versions = files.load(copy, apart=False)
        if store and copy.fingerprint and _how_it_plays(versions[0]) != copy.fingerprint:
            raise BrokenGame("Its copy plays otherwise.")
    except UnknownGame as error:
        yield changes.no_copy(listed, error)
        return
    registry.replace_game(versions)
    if store:
        _store(copy)


def _refuse(game: Game, kept: Copy | None) -> Iterator[str]:
    try:
        copied = files.load(kept, apart=False) if kept else None
    except UnknownGame:
        copied = None
    if copied:
        registry.replace_game(copied)
        yield changes.same_number(game, has_copy=True)
    else:
        registry.withdraw(game, changes.same_number(game, has_copy=False))


def _load_copies(name: str, *, but: int = 0, code: bool = True) -> Iterator[str]:
    for copy in Copy.objects.filter(game=name).exclude(rules=but):
        if copy.is_code and not code:
            continue
        if not has_key():
            yield f"Without ESCALERA_SECRET_KEY, this process cannot load the copy of {copy}."
        elif not copy.is_signed:
            yield (
                f"The copy of {copy} is not loaded, as this site's key did not sign it."
                " If you trust it, run: escalera manage trust_copies"
            )
        else:
            try:
                registry.add_versions(files.load(copy, apart=True))
            except UnknownGame as error:
                yield f"The copy of {copy} is not loaded. {error}"


@transaction.atomic
def _record(game: Game, plays: str) -> None:
    ladder, _ = Ladder.objects.select_for_update().get_or_create(game=game.name)
    ladder.fingerprints[str(game.rules)] = plays
    ladder.save(update_fields=["fingerprints"])


def _store(copy: Copy) -> None:
    copy.sign()
    Copy.objects.bulk_create(
        [copy],
        update_conflicts=True,
        unique_fields=["game", "rules"],
        update_fields=["entry", "target", "sha256", "packed", "fingerprint", "signature"],
    )


def _tidy_the_queue() -> None:
    """Drop ladder pairs that would not count, and move checks on from rules that are lost."""
    still_rated = Q(pk__in=[])
    for game in registry.offered_games():
        still_rated |= Q(game=game.name, rules=game.rules)
        checks = Pair.with_secret.queued().filter(kind=Kind.CHECK, game=game.name)
        checks.exclude(queue.under_our_rules()).update(rules=game.rules)
    queue.cancel(Pair.objects.open().filter(~still_rated, kind=Kind.LADDER))
