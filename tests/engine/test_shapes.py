"""Games of any shape: their rounds, scores, stand-ins, logs and frames."""

import copy
import hmac
import json
import pickle
from pathlib import Path
from random import Random

import pytest

from engine import (
    CHANCE,
    IllegalAction,
    SimpleState,
    SimultaneousState,
    UnknownGame,
    open_game,
    replay,
    simple_game,
)
from engine.faults import GameFault
from engine.fingerprint import fingerprint
from engine.frames import frames
from engine.log import BadLog, verify
from engine.outcome import Finish, finishes, points, seating
from engine.referee import Forfeit, Referee
from tests.engine.playing import narrate
from tests.support.examples import KINDS, example, example_path
from tests.support.games import CONNECT_FOUR, write


def anyone(turn):
    return Random(f"{turn.seat} {turn.events}").choice(turn.actions)


def always(action):
    return lambda turn: action


def crashing_after(decisions):
    left = iter(range(decisions))

    def act(turn):
        if next(left, None) is None:
            raise Forfeit("crash")
        return anyone(turn)

    return act


def played(game, seed="seed", **seats):
    players = [seats.get(f"seat{seat}", anyone) for seat in range(game.seats)]
    log = json.loads(json.dumps(Referee(game, seed).play(players)))
    verify(log)
    return log


@pytest.fixture
def changed(tmp_path):
    def load(kind, *changes):
        source = Path(example_path(kind)).read_text()
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in source
            source = source.replace(old, new)
        return open_game(write(tmp_path / "game.py", source))

    return load


@pytest.mark.parametrize(
    ("kind", "shape"),
    [
        ("tron", (4, "place", True, False, True)),
        ("dilemma", (2, "score", True, False, True)),
        ("liars-dice", (3, "place", False, True, False)),
        ("2048", (1, "score", False, False, True)),
    ],
)
def test_an_example_is_short_and_has_its_shape(kind, shape):
    game = example(kind)
    assert (game.seats, game.ranked_by, game.at_once, game.has_secrets, game.can_sample) == shape
    assert game.opening == 0
    assert len(Path(example_path(kind)).read_text().splitlines()) <= 100


def test_a_round_shows_nothing_of_itself_until_the_last_answer_is_in():
    referee = Referee.resume(example("tron"), "seed")

    def sights():
        return [(referee.view(seat), referee.log()) for seat in range(4)], referee.turn(1).events

    before = copy.deepcopy(sights())
    for seat, way in [(3, "up"), (0, "down"), (2, "left")]:
        referee.act(way, seat)
        assert sights() == before
    with pytest.raises(IllegalAction, match="not waiting for seat 3"):
        referee.act("down", 3)
    assert (referee.waiting, referee.actions(0), referee.step_of(1)) == ([1], [], 2)
    referee = Referee.resume(referee.game, "seed", [*referee.steps, *referee.held])
    assert [action for _, action in referee.past_turns(3)] == ["up"]
    referee.act("right", 1, ms=2.5)
    assert referee.turn(2).events == [(0, "down"), (1, "right"), (2, "left"), (3, "up")]
    assert referee.steps[2] == {"actor": 1, "action": "right", "ms": 2.5}


def test_a_state_in_the_middle_of_a_round_looks_as_at_its_start_and_survives_pickle():
    state = example("dilemma").new_state()
    start = (state.view(0), state.view(1), str(state))
    state.apply("defect")
    assert (state.actor, state.view(0), state.view(1), str(state)) == (1, *start)
    for twin in (state.copy(), copy.deepcopy(state), pickle.loads(pickle.dumps(state)), state):
        twin.apply("cooperate")
        assert (twin.points, twin.steps_played, twin.actor) == ([5, 0], 2, 0)


def test_a_sampled_state_takes_the_seats_own_action_first():
    referee = Referee.resume(example("dilemma"), "seed")
    referee.act("cooperate")
    state = referee.turn().sample_state()
    assert state.actor == 1
    state.apply("defect")
    state.apply("cooperate")
    assert state.points == [0, 5]


def test_chance_goes_on_only_while_play_asks_for_it_anew_and_seats_may_sit_out():
    class Twice(SimultaneousState):
        def __init__(self):
            self.calls, self.actor = [], CHANCE

        def outcomes(self):
            return ["x"]

        def legal_actions(self, seat):
            return ["a"] * seat

        def play(self, actions):
            self.calls.append([self.actor == CHANCE, *actions])
            if len(self.calls) == 1:
                self.actor = CHANCE

    state = simple_game(Twice, name="twice", seats=3).new_state()
    for step in "xxaa":
        state.apply(step)
    assert state.calls == [[True, CHANCE], [True, CHANCE], [False, 1, 2]]


def test_an_opening_is_whole_rounds(changed):
    log = played(changed("dilemma", "rules=1", "opening=3"), seat1=always("defect"))
    assert log["opening"] == 4


def test_scores_are_logged_as_the_rules_gave_them_and_verified():
    log = played(example("dilemma"), seat0=always("cooperate"), seat1=always("defect"))
    assert log["result"] == {"winner": 1, "reason": "win", "scores": [0, 250]}
    assert narrate(log)[-1].endswith("Seat 1 scores 250 and Seat 0 scores 0.")
    for scores in ([0, 251], [0], None, "x"):
        with pytest.raises(BadLog, match=r"but the rules give \[0, 250\]"):
            verify(log | {"result": log["result"] | {"scores": scores}})


@pytest.mark.parametrize("kind", [*KINDS, "auction"])
def test_a_seeded_stand_in_plays_on_and_its_seat_comes_last(kind):
    game = example(kind)
    log = played(game, seat0=crashing_after(1))
    first, *later = [(n, step) for n, step in enumerate(log["steps"]) if step["actor"] == 0]
    assert "stand_in" not in first[1]
    assert {step["stand_in"] for _, step in later} == {True}
    number, step = later[0]
    actions = [*replay(log)][number][0].actions()
    chosen = int(hmac.new(b"seed", f"stand-in {number}".encode(), "sha256").hexdigest(), 16)
    assert step["action"] == actions[chosen % len(actions)]
    assert log["result"]["forfeits"] == {"0": "crash"}
    assert log["result"]["winner"] != 0
    gone, *others = finishes(game, log["result"])
    assert gone == Finish(game.seats, game.worst_score, "crash")
    assert all(other.counts == (game.ranked_by == "place") for other in others)
    assert " ".join(narrate(log)).count("Seat 0 crashed, and a stand-in plays on.") == 1
    assert Referee.resume(game, "seed", log["steps"], {"0": "crash"}).log() == log


@pytest.mark.parametrize(
    ("forge", "cause"),
    [
        (lambda log: log["result"].pop("forfeits"), "the result has no forfeit"),
        (lambda log: log["result"]["forfeits"].update({"1": "crash"}), "no stand-in played"),
        (lambda log: log["result"]["forfeits"].update({"2": "crash"}), "cannot have"),
        (lambda log: log["result"]["forfeits"].update({"0": []}), "cannot have"),
        (lambda log: log["result"].update(winner=0), "the rules say a win for seat 1"),
        (lambda log: log["steps"][-2].pop("stand_in"), "Step 99 must be a stand-in's"),
        (lambda log: log.update(seed="other"), "but the seed gives"),
        (lambda log: log.update(steps=log["steps"][:4]), "cut off"),
    ],
)
def test_a_forged_forfeit_does_not_verify(forge, cause):
    log = played(example("dilemma"), seat0=crashing_after(1))
    forge(log)
    with pytest.raises(BadLog, match=cause):
        verify(log)


def test_every_seat_may_fail_while_loading():
    referee = Referee(example("tron"), "seed")
    for seat in range(4):
        referee.forfeit(seat, "memory", loading=True)
    log = referee.play([None] * 4)
    verify(log)
    assert (log["result"]["winner"], len(log["result"]["forfeits"])) == (None, 4)


def test_a_match_that_goes_on_without_a_seat_can_be_resumed_and_told():
    referee = Referee.resume(example("dilemma"), "seed")
    referee.act("defect", 1)
    log = referee.resign(0)
    assert (referee.waiting, len(log["steps"]), log["forfeits"]) == ([1], 2, {"0": "resigned"})
    assert "Seat 0 resigned, and a stand-in" in narrate(log)[0]
    again = Referee.resume(referee.game, "seed", log["steps"], log["forfeits"])
    assert (again.waiting, again.held) == ([1], referee.held)


def test_a_forfeit_ends_a_match_of_two_by_place_and_its_last_round_stays_hidden(changed):
    log = played(changed("dilemma", 'ranked_by="score",', ""), seat1=crashing_after(2))
    assert len(log["steps"]) == 5
    assert (log["result"]["winner"], log["result"]["reason"]) == (0, "crash")
    assert [*frames(log, 1)][-2].step == "?"
    assert "cut short" in narrate(log)[-2]


def test_places_are_shared_and_seats_rotate():
    result = {"winner": None, "reason": "draw", "scores": [5, 9, 5, 2], "forfeits": {"1": "crash"}}
    seats = finishes(example("tron"), result)
    assert [finish.place for finish in seats] == [1, 4, 1, 3]
    assert [points(seats[3], other) for other in seats] == [0, 1, 0, 0.5]
    by_winner = finishes(example("tron"), {"winner": 2, "reason": "win"})
    assert by_winner == [Finish(2), Finish(2), Finish(1), Finish(2)]
    assert seating("abc", 1) == ["b", "c", "a"]


def test_accepts_takes_what_is_not_listed_and_what_it_cannot_read_is_illegal():
    answers = ["bid 37", " BID 10", "bid x", "bid 100", "bid 1\n", f"bid {'0' * 1000}", 7]
    seats = {f"seat{seat}": always(answer) for seat, answer in enumerate(answers)}
    log = played(example("auction"), **seats)
    assert [step["action"] for step in log["steps"][:2]] == ["bid 37", "bid 10"]
    assert log["result"]["forfeits"] == dict.fromkeys("23456", "illegal")


@pytest.mark.parametrize("kind", KINDS)
def test_a_round_is_one_frame_and_frames_can_start_anywhere(kind):
    game = example(kind)
    log = played(game, seat0=crashing_after(1))
    told = [*frames(log, 0)]
    assert [move.actor for frame in told for move in frame.moves] == [
        step["actor"] for step in log["steps"]
    ]
    assert max(len(frame.moves) for frame in told) == (game.seats if game.at_once else 1)
    assert [*frames(log, 0, start=4)] == told[4:]


def test_a_seat_of_liars_dice_sees_only_its_own_cup_and_cannot_sample():
    referee = Referee.resume(example("liars-dice"), "seed")
    turn, own = referee.turn(), referee.steps[0]["action"]
    assert turn.events == [(CHANCE, own), (CHANCE, "roll ?"), (CHANCE, "roll ?")]
    assert turn.view["cups"] == [own[-3:], "???", "???"]
    with pytest.raises(ValueError, match="its views leave secrets out"):
        turn.sample_state()


@pytest.mark.parametrize(
    ("view", "can_sample"),
    [
        ("super().view(seat) | {'own': self.grid}", True),
        ("{k: v for k, v in super().view(seat).items() if k != 'cache'}", True),
        ("super().view(seat) | {'grid': [[None] * 7 for _ in range(6)]}", False),
        ("{'top': self.grid[0]}", False),
    ],
)
def test_a_game_can_be_sampled_if_its_own_views_rebuild_it(tmp_path, view, can_sample):
    method = f"    def view(self, seat):\n        return {view}\n\n    def __init__(self):\n"
    source = CONNECT_FOUR.replace("    def __init__(self):\n", f"{method}        self.cache = 1\n")
    game = open_game(write(tmp_path / "game.py", source))
    assert (game.can_sample, game.has_secrets) == (can_sample, not can_sample)
    state = game.new_state()
    for value in state.view(0).values():
        if isinstance(value, list):
            value.clear()
    assert len(state.actions()) == 7


def test_simple_state_has_taken_no_name_that_a_game_may_be_using():
    assert {name for name in dir(SimpleState) if not name.endswith("__")} == {
        *("actions", "actor", "apply", "chances", "copy", "end", "from_view", "illegal", "play"),
        *("legal_actions", "max_steps", "outcome", "outcomes", "reasons", "result", "sample"),
        *("seen_by", "view", "_abc_impl", "_no_chance", "_weights"),
    }


class Unison(SimultaneousState):
    def legal_actions(self, seat):
        return ["go"]

    def play(self, actions):
        self.end(scores=list(actions))


def test_one_class_may_be_the_rules_of_games_of_different_sizes():
    games = [simple_game(Unison, name="unison", seats=seats) for seats in (3, 5)]
    states = [pickle.loads(pickle.dumps(game.new_state())) for game in games]
    assert [len(state.still_to_move()) for state in states] == [3, 5]


def test_a_fingerprint_changes_with_the_scores_and_the_ranking(changed):
    changes = [(), ('"defect"): 1', '"defect"): 2'), ("worst_score=0", "worst_score=-1")]
    games = (changed("dilemma", "ROUNDS = 50", "ROUNDS = 2", *change) for change in changes)
    assert len({*map(fingerprint, games)}) == 3


@pytest.mark.parametrize(
    ("kind", "right", "wrong", "line", "cause"),
    [
        ("dilemma", "=self.points", "=[1, float('nan')]", "self.end(", "Seat 1's score is nan"),
        ("dilemma", "=self.points", "=[None, 1]", "self.end(", "Seat 0's score is None"),
        ("dilemma", "=self.points", "=[1]", "self.end(", "needs 2 scores"),
        ("dilemma", "=self.points", "={0: 5, 1: 3}", "self.end(", "scores is a list"),
        ("dilemma", "scores=self.points", "winner=0", "self.end(", "ranked by score"),
        ("dilemma", "ROUNDS = 50", "ROUNDS = 5000", "def play", "without scores.*max_steps"),
        ("tron", "len(self.riding) < 2", "False", "def legal_actions", "No seat has a legal"),
        ("2048", " or not self.legal_actions()", "", "def legal_actions", "Seat 0 has no legal"),
        ("dilemma", "self.points[0] += PAY", "self.points[2] += PAY", "points[0] +=", "IndexError"),
        ("liars-dice", "seats=SEATS", "seats=2", "def play", "actor is 2.*seats=3"),
    ],
)
def test_a_mistake_in_the_rules_names_the_games_line(changed, kind, right, wrong, line, cause):
    lines = Path(example_path(kind)).read_text().splitlines()
    number = next(number for number, text in enumerate(lines, 1) if line in text)
    with pytest.raises(GameFault, match=f"game.py, line {number}: .*{cause}"):
        played(changed(kind, right, wrong))


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ("seats=9", "from 1 to 8, not 9"),
        ("seats=1", "needs worst_score"),
        ("seats=1, ranked_by='place'", "ranked by 'score'"),
        ("ranked_by='points'", "'place' or 'score'"),
        ("accepts=True", "accepts is a function"),
    ],
)
def test_a_shape_that_cannot_be_is_refused_at_its_line(changed, wrong, cause):
    with pytest.raises(UnknownGame, match=rf"game.py, line \d+: .*{cause}"):
        changed("tron", "seats=SEATS", wrong)


def test_a_mistake_that_the_opening_meets_is_the_games_fault_too(changed):
    game = changed("dilemma", "rules=1", "opening=2", "points[0] +=", "points[2] +=")
    with pytest.raises(GameFault, match=r"game.py, line \d+: IndexError"):
        played(game)


def test_a_wrong_number_of_players_names_the_line_that_says_how_many():
    line = Path(example_path("tron")).read_text().splitlines().index("GAME = simple_game(") + 1
    with pytest.raises(ValueError, match=rf"tron.py, line {line}\) has 4 seats.* 4 bots, not 2"):
        Referee(example("tron"), "seed").play([anyone] * 2)
