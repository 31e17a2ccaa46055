"""From the start to the trophy."""

from datetime import timedelta

import pytest
from django.utils import timezone

from ladder.core.errors import Refused
from ladder.matches import leases, queue
from ladder.matches.models import Match, Pair, Status
from ladder.ratings.models import Tally
from ladder.ratings.services import refit
from ladder.roster import services as roster
from ladder.submissions.receivers import erase_bots
from ladder.tournaments import entries, running, services
from ladder.tournaments.models import Tournament
from tests.ladder.ratings.scores import score
from tests.ladder.tournaments import cups
from tests.support import make, one_pair

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("format", cups.FORMATS)
def test_in_the_real_sandbox_the_only_bot_that_can_play_wins_from_the_last_seed(format, work):
    sound = make.version()
    cup = cups.started(format, [make.version(source=make.FORFEITS) for _ in range(2)] + [sound])
    work()
    overview = cups.look(cup)
    assert cup.status == "finished"
    assert [entry.version for entry in overview.champions] == [sound]
    assert overview.standings[0].standing.match_score == 1
    assert set(Match.objects.values_list("kind", "status")) == {("tournament", "finished")}
    assert not Tally.objects.exists()


def test_seeds_follow_the_ladder_with_unrated_versions_last():
    unrated, weak, strong = (make.version() for _ in range(3))
    score(strong, weak, wins=20)
    refit()
    cup = cups.started("single-elimination", [unrated, weak, strong])
    assert [entry.version for entry in cups.look(cup).entries] == [strong, weak, unrated]


def test_a_round_waits_for_its_last_pair():
    cup = cups.started("swiss", 4, pairs=2)
    last = cups.pairs_of(cup).latest("id")
    cups.score(cups.pairs_of(cup).exclude(pk=last.pk))
    services.advance_all()
    assert [line.status for line in cups.look(cup).lines] == ["finished", "running"]
    cups.score(cups.pairs_of(cup))
    services.advance_all()
    assert [line.fixture.round for line in cups.look(cup).lines] == [1, 1, 2, 2]


def test_a_level_series_of_a_bracket_plays_on_until_one_side_leads():
    cup = cups.started("single-elimination", 2, pairs=2)
    cups.score(cups.pairs_of(cup), cups.LEVEL)
    services.advance_all()
    assert cups.look(cup).lines[0].note == "level: playing on"
    [final] = cups.play_out(cup, cups.LOSS).lines
    assert (final.fixture.winners, final.note) == ([2], "after 2 extra matches")


def test_a_series_that_stays_level_goes_to_the_higher_seed():
    cup = cups.started("single-elimination", 2, pairs=2)
    [final] = cups.play_out(cup, cups.LEVEL).lines
    assert (final.fixture.winners, final.fixture.tally.matches) == ([1], 10)


def test_a_level_round_robin_has_joint_champions():
    assert len(cups.play_out(cups.started("round-robin", 3), cups.LEVEL).champions) == 3


def test_five_bots_in_five_swiss_rounds_get_one_bye_each():
    overview = cups.play_out(cups.started("swiss", 5, rounds=5))
    assert [row.standing.byes for row in overview.standings] == [1] * 5


@pytest.mark.parametrize(
    ("players", "rounds", "message"),
    [(0, None, "has none"), (1, None, "at least 2 entries"), (6, 6, "opponents after 5")],
)
def test_too_few_entries_are_refused_and_it_stays_open(players, rounds, message):
    cup = cups.opened("swiss", players, rounds=rounds)
    with pytest.raises(Refused, match=message):
        services.start(user=cup.organiser, tournament=cup)
    assert cups.look(cup).tournament.status == "open"


def test_a_timed_start_waits_for_its_time():
    cup = cups.opened("swiss", 2, starts_at=timezone.now() + timedelta(hours=1))
    services.advance_all()
    assert cups.look(cup).tournament.status == "open"
    Tournament.objects.update(starts_at=timezone.now())
    services.advance_all()
    assert cups.look(cup).tournament.status == "running"
    assert cups.pairs_of(cup).queued().count() == 1


def test_a_timed_start_with_too_few_entries_says_so_and_waits_for_a_new_time(client):
    cup = cups.opened("swiss", 1)
    Tournament.objects.update(starts_at=timezone.now())
    services.advance_all()
    entries.enter(user=cup.organiser, tournament=cup, version=make.version())
    services.advance_all()
    page = client.get(cup.get_absolute_url()).text
    assert "It did not start" in page
    assert "needs at least 2 entries" in page
    services.amend(user=cup.organiser, tournament=cup, starts_at=timezone.now() + timedelta(1))
    Tournament.objects.update(starts_at=timezone.now())
    services.advance_all()
    assert cups.look(cup).tournament.status == "running"


@pytest.mark.parametrize("format", cups.FORMATS)
def test_a_disabled_bot_forfeits_its_remaining_series(format):
    cup = cups.started(format, 4, pairs=2)
    top = cups.look(cup).entries[0]
    cups.score(Pair.objects.filter(pk=cups.pairs_of(cup).earliest("id").pk))
    roster.disable(top.version.bot)
    services.advance_all()
    overview = cups.play_out(cup)
    its = [line.fixture for line in overview.lines if top in (s.entry for s in line.sides)]
    assert cup.status == "finished"
    assert {(each.decided_by, top.seed in each.winners) for each in its} == {("forfeit", False)}
    its_pairs = Pair.objects.filter(series__fixture__in=its).order_by("id")
    assert [pair.status for pair in its_pairs] == ["finished", "cancelled"]


@pytest.mark.parametrize("format", cups.FORMATS)
def test_it_ends_without_a_trophy_if_every_bot_is_erased(format):
    cup = cups.started(format, 3)
    for entry in cups.look(cup).entries:
        erase_bots(entry.version.bot.owner)
    services.advance_all()
    assert (cups.look(cup).champions, cup.status) == ([], "finished")
    assert not Pair.objects.open().exists()


@pytest.mark.parametrize("stall", ["failed", "cancelled"])
def test_a_pair_that_we_spoiled_holds_its_round_until_it_is_retried(stall, work):
    cup = cups.started("single-elimination", [make.version(), make.version(source=make.FORFEITS)])
    if stall == "failed":
        while pair := one_pair.claim():
            leases.report_fault(pair, "The sandbox broke.")
    else:
        queue.cancel(cups.pairs_of(cup))
    work()
    assert [line.status for line in cups.look(cup).lines] == ["held"]
    assert services.retry(user=cup.organiser, tournament=cup) == 1
    work()
    assert cups.look(cup).tournament.status == "finished"


def test_cancelling_stops_the_queue_and_keeps_what_was_played():
    cup = cups.started("round-robin", 4)
    cups.score(cups.pairs_of(cup))
    services.advance_all()
    services.cancel(user=cup.organiser, tournament=cup)
    services.advance_all()
    overview = cups.look(cup)
    assert [line.status for line in overview.lines] == ["finished"] * 2 + ["cancelled"] * 2
    assert not Pair.objects.open().exists()
    assert not overview.champions
    with pytest.raises(Refused, match="nothing to retry"):
        services.retry(user=cup.organiser, tournament=cup)


def test_a_huge_round_is_queued_as_there_is_room(monkeypatch):
    monkeypatch.setattr(running, "MOST_QUEUED", 3)
    cup = cups.started("swiss", 6, pairs=3)
    counts = []
    for _ in range(4):
        services.advance_all()
        counts.append(cups.pairs_of(cup).count())
        queue.move(cups.pairs_of(cup), Status.RUNNING)
    assert counts == [3, 6, 9, 9]


def test_the_scheduler_makes_one_read_while_nothing_can_move(django_assert_num_queries):
    cups.opened("swiss", 2, starts_at=timezone.now() + timedelta(hours=1))
    cups.play_out(cups.started("swiss", 2))
    queue.move(cups.pairs_of(cups.started("swiss", 2)), Status.FAILED)
    cups.started("swiss", 9)
    with django_assert_num_queries(1):
        services.advance_all()


def test_one_tournaments_trouble_does_not_hold_up_another(caplog):
    broken, sound = cups.started("round-robin", 4), cups.started("round-robin", 4)
    broken.entries.update(seed=0)
    cups.score(Pair.objects.all())
    services.advance_all()
    assert [Tournament.objects.get(pk=cup.pk).round for cup in (broken, sound)] == [1, 2]
    assert f"Skipped tournament {broken.pk}, which failed" in caplog.text
