"""Terms and entries, before the start."""

from datetime import timedelta

import pytest
from django.utils import timezone

from ladder.accounts.models import HOUSE
from ladder.core.errors import Refused
from ladder.ratings.models import Rating
from ladder.roster.services import disable
from ladder.tournaments import entries, models, services
from tests.ladder.tournaments import cups
from tests.support import make

pytestmark = pytest.mark.django_db


def entered(cup):
    return [entry.version for entry in cups.look(cup).entries]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("name", "  "),
        ("name", "x" * 81),
        ("name", "bell\a"),
        ("game", "chess"),
        ("format", "ladder"),
        ("rounds", 3),
        ("starts_at", timezone.now() - timedelta(minutes=1)),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isidentifier() else "",
)
def test_bad_terms_are_refused_by_name(field, value):
    with pytest.raises(Refused) as refusal:
        cups.opened(**{field: value})
    assert refusal.value.field == field


def test_a_change_of_terms_must_suit_the_entries(monkeypatch):
    monkeypatch.setattr(models, "MOST_IN_ROUND_ROBIN", 2)
    cup = cups.opened("swiss", 3, rounds=2)
    with pytest.raises(Refused, match="game cannot change"):
        services.amend(user=cup.organiser, tournament=cup, game="nine-nations")
    with pytest.raises(Refused, match="up to 2 entries"):
        services.amend(user=cup.organiser, tournament=cup, format="round-robin")
    services.amend(user=cup.organiser, tournament=cup, format="single-elimination")
    cups.look(cup)
    assert (cup.game, cup.format, cup.rounds) == ("vanguard", "single-elimination", None)


def test_an_author_enters_up_to_the_limit_and_the_organiser_beyond_it():
    cup, author = cups.opened(entries_per_user=2), make.user()
    first, second, third = (make.version(author) for _ in range(3))
    for version in (first, second):
        entries.enter(user=author, tournament=cup, version=version)
    with pytest.raises(Refused, match="limit is 2 entries"):
        entries.enter(user=author, tournament=cup, version=third)
    entries.enter(user=cup.organiser, tournament=cup, version=third)
    assert entered(cup) == [first, second, third]


def test_a_version_that_cannot_play_is_refused_with_the_reason():
    known, disabled = make.version(), make.version()
    disable(disabled.bot)
    cup = cups.opened(players=[known])
    for reason, version in {
        "already entered": known,
        "it is disabled": disabled,
        "it is checking": make.version(status="checking"),
        "it is rejected": make.version(status="rejected"),
        "does not play Vanguard": make.version(game="nine-nations"),
    }.items():
        with pytest.raises(Refused, match=reason):
            entries.enter(user=cup.organiser, tournament=cup, version=version)


def test_a_full_tournament_names_its_limit(monkeypatch):
    monkeypatch.setattr(models, "MOST_IN_ROUND_ROBIN", 2)
    cup = cups.opened(players=2)
    with pytest.raises(Refused, match="takes 2"):
        entries.enter(user=cup.organiser, tournament=cup, version=make.version())
    with pytest.raises(Refused, match="takes 2"):
        entries.enter_active_bots(user=cup.organiser, tournament=cup)


def test_entering_every_active_bot_keeps_the_versions_that_authors_chose():
    chosen = make.version(name="steady")
    make.version(chosen.bot.owner, "steady")
    fresh, house = make.version(), make.version(make.user(HOUSE))
    make.version(status="standby")
    make.version(game="nine-nations")
    cup = cups.opened(players=[chosen])
    assert entries.enter_active_bots(user=cup.organiser, tournament=cup) == 1
    assert entries.enter_active_bots(user=cup.organiser, tournament=cup, house=True) == 1
    assert entered(cup) == [chosen, fresh, house]


def test_entering_every_active_bot_gives_nobody_more_entries_than_they_could_make():
    cup, ada, team = cups.opened(), make.user(), make.user()
    feeder, best = make.version(ada), make.version(ada)
    make.version(make.user(team=team))
    teams = make.version(team)
    for version, elo in ((feeder, -300), (best, 300), (teams, 0)):
        Rating.objects.create(version=version, elo=elo, matches=10, provisional=False)
    leaver = make.version()
    make.version(leaver.bot.owner)
    entry = entries.enter(user=leaver.bot.owner, tournament=cup, version=leaver)
    entries.withdraw(user=leaver.bot.owner, entry=entry)
    organisers = [make.version(cup.organiser), make.version(cup.organiser)]

    assert entries.enter_active_bots(user=cup.organiser, tournament=cup) == 4
    assert entries.enter_active_bots(user=cup.organiser, tournament=cup) == 0
    assert entered(cup) == [best, teams, *organisers]


def test_nothing_about_the_field_changes_after_the_start():
    cup = cups.started(players=2)
    user, entry, late = cup.organiser, cup.entries.first(), make.version()
    for attempt in (
        lambda: entries.enter(user=user, tournament=cup, version=late),
        lambda: entries.enter_active_bots(user=user, tournament=cup),
        lambda: entries.change(user=user, entry=entry, version=late),
        lambda: entries.withdraw(user=user, entry=entry),
        lambda: services.amend(user=user, tournament=cup, pairs=9),
        lambda: services.start(user=user, tournament=cup),
    ):
        with pytest.raises(Refused, match="is running, so it is too late"):
            attempt()
