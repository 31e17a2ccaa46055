"""A table on a real `escalera up`."""

import json
from pathlib import Path

import pytest

from tests.support.processes import wait_for
from tests.support.site import Site

MANUAL = Path(__file__).parents[3] / "docs" / "tables.md"
# Then the ladder has nothing to play.
ONLY_GREEDY = """
greedy = Version.objects.get(bot__game="nine-nations", bot__name="greedy")
Version.objects.exclude(pk=greedy.pk).update(status="standby")
print(greedy.pk)
"""


def play(client, table, moves):
    """The table at the person's next turn after so many moves, or at its end."""

    def asked():
        seen = client.get(table).raise_for_status().json()
        return seen if seen["actions"] or seen["status"] != "playing" else None

    seen = wait_for(asked, "the person's turn")
    for _ in range(moves):
        move = {"step": seen["step"], "action": seen["actions"][-1]}
        seen = client.post(f"{table}actions/", json=move).raise_for_status().json()
        seen = seen if seen["actions"] else wait_for(asked, "the person's turn")
    return seen


@pytest.mark.servers
def test_a_match_goes_on_after_a_backup_is_restored_and_the_manuals_program_plays_another(
    tmp_path, set_up
):
    site = Site(tmp_path, **set_up).prepare()
    greedy = site.python(ONLY_GREEDY)
    with site.up(), site.client(token := site.add_user()) as client:
        opened = client.post("tables/", json={"game": "nine-nations", "opponent": greedy})
        table = f"tables/{opened.json()['id']}/"
        before = play(client, table, 6)
        site.run("backup", "site.backup")

    (tmp_path / "restored").mkdir()
    restored = Site(tmp_path / "restored")
    restored.run("restore", tmp_path / "site.backup")
    with restored.up(), restored.client(token) as client:
        assert client.get(table).json()["view"] == before["view"]
        assert play(client, table, 4)["step"] > before["step"] + 4  # so the bot has moved too
        names = {"api": client, "opponent": greedy}
        exec(MANUAL.read_text().split("```python")[1].split("```")[0], names)
    (restored.folder / "log.json").write_text(json.dumps(names["log"]))
    restored.run("verify", "log.json")
