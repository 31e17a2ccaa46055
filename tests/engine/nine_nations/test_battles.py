from collections import Counter

import pytest

from engine.games.nine_nations import battle_odds, claim_chance
from tests.engine.nine_nations.positions import claims, position, units
from tests.engine.playing import play


def battle(first, second):
    return play(position("conflict", view={"leader": 1}, alba=(first, second)), "conflict alba")


def test_seat_0_rolls_first_whoever_leads_and_each_seat_rolls_a_die_for_each_unit():
    state = play(battle(8, 1), "dice 1 1 2 3 4 5 6 6")
    assert state.view(1)["dice"] == [1, 1, 2, 3, 4, 5, 6, 6]
    assert state.chances() == {f"dice {face}": 1 / 6 for face in range(1, 7)}


def test_dice_meet_from_the_highest_down_the_lower_loses_and_equal_dice_lose_nothing():
    state = play(battle(4, 3), "dice 1 2 4 6", "dice 3 4 5")  # 6 beats 5, 4 holds 4, 3 beats 2
    assert units(state) == {"alba": (3, 2)}
    assert (state.view(0)["phase"], state.view(0)["dice"]) == ("battle", None)


def test_a_survivor_with_two_units_claims_the_country():
    assert claims(play(battle(2, 1), "dice 1 6", "dice 5")) == {"alba": 0}


def test_a_survivor_with_one_unit_stays_and_claims_nothing():
    state = play(battle(2, 1), "dice 1 2", "dice 5", "dice 6", "dice 5")
    assert (claims(state), units(state)) == ({}, {"alba": (1, 0)})
    assert state.view(0)["supply"] == {"mine": 14, "enemy": 15}


@pytest.mark.parametrize("forces", [(1, 1), (2, 1), (2, 3), (3, 3), (1, 4)])
def test_the_odds_of_a_battle_agree_with_every_pair_of_rolls(forces):
    state, after_one_roll = battle(*forces), Counter()
    for first, p in state.chances().items():
        waiting = play(state.copy(), first)
        for second, q in waiting.chances().items():
            faces = (step.split()[:0:-1] for step in (first, second))
            pairs = [*zip(*faces, strict=False)]
            left = (
                forces[0] - sum(a < b for a, b in pairs),
                forces[1] - sum(b < a for a, b in pairs),
            )
            for end, r in battle_odds(*left).items():
                after_one_roll[end] += p * q * r
    assert battle_odds(*forces) == pytest.approx(after_one_roll)


def test_two_units_beat_one_without_loss_125_times_in_180():
    assert battle_odds(2, 1) == pytest.approx(
        {(2, 0): 125 / 180, (1, 0): 55 / 360, (0, 1): 55 / 360}
    )


def test_the_ends_of_a_large_battle_add_up_to_one_and_mirror():
    odds = battle_odds(7, 9)
    assert sum(odds.values()) == pytest.approx(1)
    assert odds == pytest.approx({(b, a): p for (a, b), p in battle_odds(9, 7).items()})


def test_the_chance_of_a_claim_needs_three_units_unopposed_and_two_after_a_battle():
    assert [claim_chance(mine, 0) for mine in range(4)] == [0, 0, 0, 1]
    assert [claim_chance(mine, 1) for mine in range(3)] == pytest.approx([0, 0, 125 / 180])


@pytest.mark.parametrize("forces", [(-1, 2), (2, 16)])
def test_the_odds_refuse_forces_that_cannot_be(forces):
    with pytest.raises(ValueError, match="0 to 15 units"):
        battle_odds(*forces)
