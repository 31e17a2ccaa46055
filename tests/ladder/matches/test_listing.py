import pytest

from ladder.challenges import services as challenges
from ladder.matches.listing import MatchFilter
from ladder.matches.models import Match
from tests.support import make


def every_page(wanted):
    found, before = [], None
    while True:
        page = wanted.page(size=3, before=before)
        found += [match.pk for match in page.matches]
        if (before := page.next_before) is None:
            return found


@pytest.mark.django_db
def test_each_filter_pages_through_exactly_its_matches(work):
    old = make.version(name="mine")
    new, rival = make.version(old.bot.owner, "mine"), make.version()
    make.pairs(new, rival, 2)
    make.pairs(make.version(game="nine-nations"), make.version(game="nine-nations"))
    own = challenges.start(challenger=old.bot.owner, version=new, opponent=old, pairs=2)
    work()
    make.pairs(old, rival, 2)

    cases = [
        (MatchFilter(), {}),
        (MatchFilter(game="nine-nations"), {"game": "nine-nations"}),
        (MatchFilter(status="queued"), {"status": "queued"}),
        (MatchFilter(bot=old.bot_id), {"seats__bot": old.bot}),
        (MatchFilter(challenge=own.pk), {"pair__series": own.series}),
        (MatchFilter(version=old.pk, status="queued"), {"seats__version": old, "status": "queued"}),
        (
            MatchFilter(bot=old.bot_id, status="finished", kind="ladder"),
            {"seats__bot": old.bot, "status": "finished", "kind": "ladder"},
        ),
    ]
    for wanted, lookups in cases:
        expected = Match.objects.filter(**lookups).distinct()
        assert expected.exists()
        assert every_page(wanted) == [match.pk for match in expected.order_by("-id")]
        later = expected.filter(sequence__gt=1).order_by("sequence")
        assert wanted.logged_ids(after=1, limit=5) == [match.pk for match in later[:5]]


@pytest.mark.django_db
def test_rival_and_result_are_seen_from_the_bot_or_version_in_either_seat():
    old = make.version(name="mine")
    new, rival, other = make.version(old.bot.owner, "mine"), make.version(), make.version()
    newer_rival = make.version(rival.bot.owner, rival.bot.name)

    def played(first, second, winners):
        matches = list(make.pairs(first, second)[0].matches.order_by("leg"))
        for match, winner in zip(matches, winners, strict=True):
            make.result(Match.objects.filter(pk=match.pk), winner=winner)
        return [match.pk for match in matches]

    won, won_again = played(new, rival, [0, 1])
    lost, drawn = played(newer_rival, old, [0, None])
    _, lost_to_other = played(new, other, [0, 0])
    beat_itself, lost_to_itself = played(new, old, [0, 0])
    make.pairs(other, old)  # unfinished, so no draws

    def found(**filters):
        return set(every_page(MatchFilter(**filters)))

    assert found(bot=old.bot_id, rival=rival.bot_id) == {won, won_again, lost, drawn}
    assert found(bot=old.bot_id, rival_version=newer_rival.pk) == {lost, drawn}
    assert found(bot=old.bot_id, rival=old.bot_id) == {beat_itself, lost_to_itself}
    assert found(bot=old.bot_id, rival=rival.bot_id, result="win") == {won, won_again}
    assert found(bot=old.bot_id, result="draw") == {drawn}
    assert found(version=new.pk, result="loss") == {lost_to_other, lost_to_itself}
    assert found(version=rival.pk, result="loss", status="finished") == {won, won_again}
