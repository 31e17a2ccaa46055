import json
from pathlib import Path

import pytest

from engine.log import verify
from tests.support.games import CONNECT_FOUR, write

pytestmark = pytest.mark.usefixtures("sandbox")


def test_a_person_plays_a_whole_match_and_sees_no_secret_before_its_end(escalera):
    Path("bot.py").write_text(
        "def act(turn):\n    print('I hold', turn.view['hand'])\n    return turn.actions[-1]\n"
    )
    done = escalera("play", "nine-nations", "bot.py", "human", "--log", "a", stdin="1\n" * 500)
    log = json.loads(Path("a").read_text())
    verify(log)
    assert (done.status, log["result"]["reason"]) == (0, "countries")
    assert [player["name"] for player in log["players"]] == ["bot", "human"]
    during, _, after = done.out.partition("The end:")
    assert "Your cards: " in during
    assert during.count("bot draws ") == during.count("bot draws a hidden card") > 0
    for secret in ("I hold", log["seed"]):
        assert secret not in during
        assert secret in after


def test_an_action_can_be_named_numbered_or_cut_short_and_a_slip_is_asked_again(escalera):
    typed = ["Place 2  Traitor", "1", "cap", "s", "nonsense", "99", "", "help", "ser", "resign"]
    done = escalera("play", "vanguard", "human", "random", "--log", "a", stdin="\n".join(typed))
    log = json.loads(Path("a").read_text())
    ranks = [step["action"].split()[2] for step in log["steps"]]
    assert ranks == ["traitor", "general", "captain", "sergeant"]
    assert log["result"] == {"winner": 1, "reason": "resigned"}
    assert done.out.count("is not one of your actions") == 2


def test_a_columns_number_still_means_that_column_once_another_is_full(escalera):
    game = write(Path("four.py"), CONNECT_FOUR.replace("range(COLUMNS) if", "range(1, COLUMNS) if"))
    escalera("play", game, "human", "random", "--log", "a", stdin="4\nresign\n")
    assert json.loads(Path("a").read_text())["steps"][0]["action"] == "drop 4"


def test_after_a_loss_the_worst_decision_is_told_with_its_position(escalera):
    typed = "1\n" * 7 + "resign\n"
    out = escalera("play", "nine-nations", "human", "random", "--seed", "s", stdin=typed).out
    review = " ".join(out.split("Result:")[1].split())
    assert "by human's resignation." in review
    assert "human's worst decision was at step" in review
    assert "% chance: human p" in review


def test_vanguards_board_hides_the_enemys_ranks(escalera):
    out = escalera("play", "vanguard", "random", "human", stdin="resign\n").out
    assert "  7" + " " * 25 + ".............<  ?\n" in out


def test_any_game_can_be_played_and_the_end_of_the_input_stops_it(escalera, pig):
    done = escalera("play", pig, "human", "bot.py", "--seed", "s", stdin="roll\n")
    assert "input ended" in done.failed_with(1)
    assert "at stake: " in done.out


def test_a_path_called_human_is_still_a_bot(escalera):
    escalera("new", "nine-nations", "human")
    done = escalera("play", "nine-nations", "human", "random")
    assert (done.status, done.out.splitlines()[0]) == (0, "human: bot.py plays.")


def test_two_people_cannot_share_a_terminal(escalera):
    assert "Only one" in escalera("play", "vanguard", "human", "human").failed_with(2)
