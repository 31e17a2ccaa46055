import pytest

from engine.frames import frames
from tests.viewer.matches import log_of

RANKS = ["general", "captain", "captain", *["sergeant"] * 3, *["soldier"] * 4, "traitor"]


def last_step(name, steps, seat=None):
    return list(frames(log_of(name, steps), seat))[-2]


def armies(first, second):
    """Vanguard's set-up, with these ranks facing each other in column 2 (three spaces long)."""
    steps = []
    for front in (first, second):
        rest = RANKS.copy()
        rest.remove(front)
        steps += [f"place {column} {rank}" for column, rank in enumerate([front, *rest], start=2)]
    return [*steps, "first 0"]


TO_THE_MIDDLE = ["dice 1 1 1 1", "advance 2 2", "stop"]
SIX_SEVEN_EIGHT = ["dice 3 3 3 4", "advance 6 7", "roll", "dice 4 4 4 4", "advance 8 8"]


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        (["dice 1 3 4 6"], "{0} rolls 1, 3, 4 and 6."),
        (
            ["dice 1 3 4 6", "advance 5 9"],
            "{0} takes 1 + 4 and 3 + 6 to advance in columns 5 and 9.",
        ),
        (SIX_SEVEN_EIGHT, "{0} takes 4 + 4 and 4 + 4 to advance twice in column 8."),
        ([*SIX_SEVEN_EIGHT, "roll"], "{0} rolls again at an 8% risk, with 4 spaces at stake."),
        (
            [*SIX_SEVEN_EIGHT, "roll", "dice 1 1 1 1"],
            "{0} rolls 1, 1, 1 and 1 at an 8% risk, and busts, losing 4 spaces.",
        ),
        ([*SIX_SEVEN_EIGHT, "stop"], "{0} stops and keeps 4 spaces, rather than run an 8% risk."),
    ],
)
def test_a_turn_of_vanguard_is_told_with_its_risk(steps, words):
    assert last_step("vanguard", armies("soldier", "soldier") + steps).telling.words == words


def test_the_odds_on_six_seven_and_eight_are_the_published_ones():
    frame = last_step("vanguard", armies("soldier", "soldier") + SIX_SEVEN_EIGHT)
    assert frame.odds.outcomes[0] == ("moves on", pytest.approx(1192 / 1296), 0)


@pytest.mark.parametrize(
    ("first", "second", "words", "marks"),
    [
        ("captain", "captain", "two captains meet, and both die.", [("duel", None)]),
        (
            "captain",
            "soldier",
            "{0}'s captain beats {1}'s soldier. {0}'s captain arrives in column 2.",
            [("duel", 0), ("arrival", 0)],
        ),
        (
            "traitor",
            "general",
            "{1}'s general beats {0}'s traitor, which changes sides. "
            "{1}'s general arrives in column 2.",
            [("turned", 1), ("arrival", 1)],
        ),
    ],
)
@pytest.mark.parametrize("seat", [None, 0, 1])
def test_a_duel_is_told_alike_to_everyone(first, second, words, marks, seat):
    telling = last_step("vanguard", armies(first, second) + TO_THE_MIDDLE * 2, seat).telling
    assert telling.words.partition("Duel in column 2: ")[2] == words
    assert telling.marks == marks


def test_a_piece_that_arrives_without_a_duel_keeps_its_rank_and_its_points_secret():
    steps = [*armies("general", "soldier"), *TO_THE_MIDDLE[:2], "roll"]
    steps += ["dice 1 1 1 1", "advance 2", "stop"]
    table, enemy = last_step("vanguard", steps), last_step("vanguard", steps, seat=1)
    assert table.telling.words.endswith("{0}'s general arrives in column 2.")
    assert enemy.telling.words.endswith("{0}'s hidden piece arrives in column 2.")
    assert (table.board.armies[0].points, enemy.board.armies[0].points) == (4, None)


# Seat 0 holds Alba, Costa, Estepa and Granja; seat 1 holds Brava, Duna, Faro and Huerta.
COUNTRIES = ["alba", "brava", "costa", "duna", "estepa", "faro", "granja", "huerta"]
CARDS = ["reinforce", "repel", "strike", "march", "march", "subvert"]
DEALT = ["first 0", *(f"place {name}" for name in COUNTRIES), *(f"draw {card}" for card in CARDS)]
THREE_IN_ALBA = ["place alba", "reinforce alba", "draw march"]
UNOPPOSED = [*THREE_IN_ALBA, "place faro", "march duna brava 1", "draw strike"]
BATTLE = [*THREE_IN_ALBA, "place alba", "march duna alba 1", "draw strike", "conflict alba"]


@pytest.mark.parametrize(
    ("steps", "ending"),
    [
        (THREE_IN_ALBA[:2], "{0} plays Reinforce and adds a unit in Alba."),
        (THREE_IN_ALBA, "{0} draws March, a chance of 2 in 18."),
        (["place alba", "repel duna huerta"], "pushes 1 enemy unit from Duna to Huerta."),
        ([*UNOPPOSED, "conflict isla"], "is Isla, a chance of 1 in 9. Nobody is there."),
        ([*UNOPPOSED, "conflict faro"], "{1} has 2 units there, too few to claim it."),
        ([*UNOPPOSED, "conflict alba"], "{0} has 3 units there, and claims it."),
        ([*BATTLE, "dice 1 3 6", "dice 3 6"], "{1} rolls 6 and 3: nobody loses a unit."),
        ([*BATTLE, "dice 1 3 6", "dice 4 5"], "{0} loses 1 unit and {1} loses 1 unit."),
        ([*BATTLE, "dice 1 3 6", "dice 2 5"], "{0} survives with 3 units and claims Alba."),
        (
            [*BATTLE, "dice 1 3 6", "dice 4 5", "dice 1 1", "dice 2", "dice 6", "dice 2"],
            "{0} survives with 1 unit, too few to claim Alba.",
        ),
    ],
)
def test_a_round_of_nine_nations_is_told(steps, ending):
    assert last_step("nine-nations", DEALT + steps).telling.words.endswith(ending)


def test_a_seat_counts_the_cards_that_it_cannot_see_as_possible_draws():
    own, other = (last_step("nine-nations", DEALT + THREE_IN_ALBA, seat) for seat in (0, 1))
    assert own.telling.words == "{0} draws March, a chance of 4 in 21."
    assert other.telling.words == "{0} draws a hidden card."


def test_the_odds_of_a_claim_are_those_of_the_pile():
    odds = last_step("nine-nations", DEALT + UNOPPOSED).odds
    assert [chance for _, chance, _ in odds.outcomes] == pytest.approx([1 / 9, 8 / 9, 0])


@pytest.mark.parametrize(
    ("name", "steps", "ahead"),
    [
        ("vanguard", armies("captain", "soldier")[:11], 0),
        ("vanguard", armies("captain", "soldier") + TO_THE_MIDDLE * 2, 1),
        ("vanguard", armies("soldier", "captain") + TO_THE_MIDDLE * 2, -1),
        ("nine-nations", DEALT, 0),
        ("nine-nations", [*DEALT, *UNOPPOSED, "conflict alba"], 1),
    ],
)
def test_a_won_duel_or_a_claim_puts_its_seat_ahead(name, steps, ahead):
    assert last_step(name, steps).lead == pytest.approx(0.4 * ahead, abs=0.35 * abs(ahead))
