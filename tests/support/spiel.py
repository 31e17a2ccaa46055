"""Our OpenSpiel games, held against OpenSpiel itself."""

import hashlib
import json
import re
from pathlib import Path
from random import Random

import pyspiel

from engine import CHANCE, open_game
from engine.frames import frames
from engine.log import verify
from engine.referee import Referee

LOGS_OF_1_1 = json.loads(Path(__file__).with_name("openspiel-1.1.json").read_text())
"""For each game that release 1.1 hosted, the `digest` of what `played` gave there."""


def played(name, seed=1):
    game, rng = open_game(f"openspiel:{name}"), Random(seed)
    return Referee(game, f"seed {seed}").play([lambda turn: rng.choice(turn.actions)] * game.seats)


def digest(log):
    text = json.dumps(log).replace(pyspiel.__version__, "")
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def number_of(state, actor, step):
    """OpenSpiel's number for a step, by the spelling that the manual gives."""
    legal = state.legal_actions() if actor == CHANCE else state.legal_actions(actor)
    spelled = {" ".join(state.action_to_string(actor, each).split()): each for each in legal}
    words = " ".join(step.split())
    return spelled[words] if words in spelled else int(step.rpartition("#")[2])


def in_openspiel(name, steps):
    """OpenSpiel's own state before each step, and after the last. It is one object."""
    game = pyspiel.load_game(name)
    state, chosen = game.new_initial_state(), {}
    seats = range(game.num_players())
    for step in steps:
        yield state
        actor, number = step["actor"], number_of(state, step["actor"], step["action"])
        if state.is_simultaneous_node():
            chosen[actor] = number
            if [*chosen] == [seat for seat in seats if state.legal_actions(seat)]:
                state.apply_actions([chosen.pop(seat, 0) for seat in seats])
        else:
            assert state.current_player() == actor
            state.apply_action(number)
    yield state


def check_returns(name, seed=1):
    game, log = open_game(f"openspiel:{name}"), json.loads(json.dumps(played(name, seed)))
    verify(log)
    *_, end = in_openspiel(name, log["steps"])
    returns, result = end.returns(), log["result"]
    assert end.is_terminal() or result["reason"] == "limit"
    top = [seat for seat in range(game.seats) if returns[seat] == max(returns)]
    assert result["winner"] == (top[0] if len(top) == 1 else None)
    assert result.get("scores") == (None if name in LOGS_OF_1_1 else returns)
    if game.ranked_by == "score":
        assert min(returns) >= game.worst_score - 1e-9
    elif name not in LOGS_OF_1_1:
        assert len({each for each in returns if each > 0}) <= 1
        assert len({each for each in returns if each < 0}) <= 1


def told(state, seat):
    """All that OpenSpiel tells a seat."""
    kind, sights = state.get_game().get_type(), {}
    if kind.provides_information_state_string:
        sights["information_state"] = state.information_state_string(seat)
    if kind.provides_observation_string:
        sights["observation"] = state.observation_string(seat)
    return {key: re.sub(r"\x1b\[[\d;]*m", "", text).rstrip() for key, text in sights.items()}


def near_matches(game, count, longest):
    """The beginnings of matches. Most are an earlier one with a single step changed."""
    rng, found = Random(0), []
    for number in range(count):
        model = [step["action"] for step in rng.choice(found)] if number % 8 else []
        changed, state, steps = rng.randrange(len(model) or 1), game.new_state(), []
        while state.result is None and len(steps) < longest:
            legal, at = state.actions() or [*state.chances()], len(steps)
            kept = at < len(model) and at != changed and model[at] in legal
            steps.append({"actor": state.actor, "action": model[at] if kept else rng.choice(legal)})
            state.apply(steps[-1]["action"])
        found.append(steps)
    return found


def check_secrets(name, count=24, longest=80):
    """Two moments that OpenSpiel tells a seat alike are alike in its actions, events and frames."""
    game, shown, compared = open_game(f"openspiel:{name}"), {}, 0
    header = Referee(game, "").log()
    for steps in near_matches(game, count, longest):
        seats, ours = range(game.seats), game.new_state()
        known, events = [[seat] for seat in seats], [[] for _ in seats]
        replays = [[*frames(header | {"steps": steps}, seat)] for seat in seats]
        for at, (theirs, step) in enumerate(zip(in_openspiel(name, steps), steps, strict=False)):
            actor, action = step["actor"], step["action"]
            for seat in seats:
                assert ours.view(seat) == {"seat": seat, **told(theirs, seat)}
                if known[seat][-1] != (sight := told(theirs, seat)):
                    known[seat].append(sight)
            if actor != CHANCE and not game.at_once:
                replay = [f._replace(played=0, board=f.board.text) for f in replays[actor]
                          if f.played <= at]  # fmt: skip
                sight = repr((ours.actions(), events[actor], replay))
                compared += repr(known[actor]) in shown
                assert shown.setdefault(repr(known[actor]), sight) == sight
                known[actor].append(action)
            for seat in seats:
                if seen := ours.seen_by(seat, action):
                    events[seat].append((actor, seen))
            ours.apply(action)
    assert compared or game.at_once
