from itertools import combinations

import pytest

from ladder.accounts.models import User
from ladder.ratings.leaderboard import leaderboard
from ladder.ratings.models import Discount
from ladder.ratings.services import refit
from tests.ladder.ratings.scores import house, score
from tests.support import make

pytestmark = pytest.mark.django_db

PAGE = "/games/vanguard/discounted/"


@pytest.fixture
def field():
    """Level bots, of which the house has two."""
    field = [house(), house("random"), *(make.version() for _ in range(5))]
    for first, second in combinations(field, 2):
        score(first, second, wins=50, losses=50)
    return field


def test_stored_wins_over_ones_own_bot_lift_nobody_and_staff_see_them(field, client):
    main = field[-1]
    score(main, make.version(main.bot.owner, status="standby"), wins=400)
    refit()
    assert {(round(row.elo), row.matches) for row in leaderboard("vanguard")} == {(1500, 600)}
    client.force_login(make.user(is_staff=True))
    page = client.get(PAGE).text
    assert page.count("They have one owner.") == 1
    assert "400 won, 0 drawn, 0 lost" in page


def test_wins_that_the_field_contradicts_count_less_until_it_agrees(field, client):
    *honest, main = field
    helper = make.version()
    for rival in honest:
        score(helper, rival, wins=50, losses=50)
    score(main, helper, wins=200)
    refit()
    assert max(row.elo for row in leaderboard("vanguard")) < 1505
    client.force_login(make.user(is_staff=True))
    assert client.get(PAGE).text.count("The rest of the field contradicts this.") == 1

    score(main, helper, losses=200)
    refit()
    assert not Discount.objects.exists()
    assert "Every result counts in full" in client.get(PAGE).text


def test_a_team_and_its_members_are_one_owner():
    team = make.user(is_team=True)
    ours, mine, mates = (
        make.version(o) for o in (team, make.user(team=team), make.user(team=team))
    )
    score(ours, mine, wins=50)
    score(mine, mates, wins=50)
    refit()
    assert list(Discount.objects.values_list("percent", flat=True)) == [0, 0]


def test_ratings_follow_a_change_of_team_without_another_match():
    mine, mates = make.version(), make.version()
    score(mine, mates, wins=50)
    refit()
    owners = [mine.bot.owner_id, mates.bot.owner_id]
    User.objects.filter(pk__in=owners).update(team=make.user(is_team=True))
    refit()
    assert Discount.objects.get().percent == 0


def test_only_staff_see_what_was_discounted(client):
    client.force_login(make.user())
    assert client.get(PAGE).status_code == 403
    assert PAGE not in client.get("/games/vanguard/").text
