import json
import re
from pathlib import Path

from tests.support.games import PIG, write
from tests.viewer.matches import log_of, random_steps

LOGS = [log_of("nine-nations", random_steps("nine-nations", seed)[:50]) for seed in (1, 2)]


def saved(tmp_path, logs):
    (tmp_path / "logs.jsonl").write_text("".join(json.dumps(log) + "\n" for log in logs))
    return "logs.jsonl"


def test_json_has_a_line_for_each_log_and_a_row_for_each_step(escalera, tmp_path):
    done = escalera("analyse", saved(tmp_path, LOGS), "--json")
    lines = [json.loads(line) for line in done.out.splitlines()]
    assert [len(line["steps"]) for line in lines] == [50, 50]
    assert {"model", "score", "luck"} <= lines[0].keys()


def test_the_report_is_about_the_bot_in_most_logs_and_points_to_its_worst_step(escalera, tmp_path):
    logs = [LOGS[0], LOGS[1] | {"players": [{"name": "ada"}, {"name": "cy"}]}]
    done = escalera("analyse", saved(tmp_path, logs))
    assert done.out.startswith("ada in nine-nations, 2 matches\n")
    assert "bob" not in done.out
    assert "can be wrong" in done.out
    assert "Your cards: " in done.out
    costs = [float(each) for each in re.findall(r"(?m)^\d\. .*: ([\d.]+)% chance", done.out)]
    assert len(costs) > 1
    assert costs == sorted(costs, reverse=True)
    pattern = r"(?s)At step (\d+) it played '(.+?)'.*?view logs.jsonl --match (\d) --step \1\n"
    step, action, match = re.search(pattern, done.out).groups()
    assert logs[int(match) - 1]["steps"][int(step) - 1] == {"actor": 0, "action": action}


def test_the_commands_for_a_habit_run(escalera, sandbox, tmp_path):
    escalera("new", "nine-nations")
    escalera("play", "nine-nations", "bot.py", "greedy", "--seed", "a", "--log", "log.json")
    report = escalera("analyse", "log.json").out
    view, ask = (re.search(f"escalera ({name} .*)", report)[1].split() for name in ("view", "ask"))
    assert escalera(*view, "--html", "out.html") == (0, "Wrote out.html\n", "")
    assert f'step="{view[-1]}"' in (tmp_path / "out.html").read_text("utf-8")
    assert "% by luck" in report
    action = re.search("it played '(.+?)'", report)[1]
    assert f"play “{action}”. In the match it played “{action}”." in escalera(*ask).out


def test_a_false_log_is_named(escalera, tmp_path):
    false = LOGS[1] | {"steps": LOGS[1]["steps"][1:]}
    assert "logs.jsonl, log 2: Step 1" in escalera(
        "analyse", saved(tmp_path, [LOGS[0], false])
    ).failed_with(1)


def test_a_game_without_a_model_is_refused(escalera, tmp_path, monkeypatch):
    monkeypatch.setenv("ESCALERA_GAMES", write(tmp_path / "pig.py", PIG))
    refusal = escalera("analyse", saved(tmp_path, [log_of("pig", [])])).failed_with(2)
    assert "Pig has no value model" in refusal


def test_the_manuals_model_finds_luck_and_mistakes(escalera, tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "analysis.md").read_text("utf-8")
    model = re.search(r"(?s)```python\n(.*?)```", manual)[1]
    game = PIG.replace("rules=1)", "value_model=__name__)") + model
    monkeypatch.setenv("ESCALERA_GAMES", write(tmp_path / "pig.py", game))
    logs = saved(tmp_path, [log_of("pig", ["roll", "die 6", "hold"])])
    _, die, hold = json.loads(escalera("analyse", logs, "--json").out)["steps"]
    assert die["luck"] > 0
    assert hold["best"] == "roll"
