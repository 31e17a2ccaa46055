from hypothesis import given, settings
from hypothesis import strategies as st

from bots.sandbox.prints import Prints
from tests.bots.sandbox.playing import bot, output_of, play


def test_prints_are_kept_with_the_step_at_which_they_were_made(arena):
    code = """
    print("loading")

    def act(turn):
        print(turn.actions[0], end="")
        return turn.actions[0]
    """
    played = play(arena, bot(code), bot(code))
    for seat, report in enumerate(played.reports):
        expected = {0: "loading\n"}
        for index, step in enumerate(played.log["steps"]):
            if step["actor"] == seat:
                expected[index] = expected.get(index, "") + step["action"]
        assert report.prints == list(expected.items())


def test_a_talkative_bot_plays_on_and_only_both_ends_are_kept(arena):
    code = r"""
    import os, sys
    print("hello")

    def act(turn):
        print("x" * 2**20)
        os.write(2, b"\0\xff\n")
        print("\ud800 goodbye", file=sys.stderr)
        sys.stdout.buffer.write(b'"bytes"\n')
        return turn.actions[0]
    """
    output = output_of(arena, bot(code), output_kb=2)
    assert output.startswith("hello\nxxx")
    assert output.endswith('xxx\n\ufffd\ufffd\n\\ud800 goodbye\n"bytes"\n')
    assert "bytes left out" in output
    assert 4096 < len(output) < 4096 + 50


def test_closing_or_replacing_the_streams_does_not_disturb_the_match(arena):
    code = """
    import os, sys
    sys.stdout.close()
    sys.stdout = None
    os.close(1), os.close(2)

    def act(turn):
        return turn.actions[0]
    """
    assert output_of(arena, bot(code)) == ""


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.text("abc", max_size=12)), st.integers(0, 20), st.integers(0, 9))
def test_exactly_the_first_and_last_bytes_are_kept_also_through_a_restart(pieces, room, restart):
    prints = Prints(room)
    for step, piece in enumerate(pieces):
        if step == restart:
            earlier, prints = prints, Prints(room)
            prints.add(0, b"printed while catching up")
            prints.restore(earlier.by_step(), earlier.left_out)
        prints.add(step, piece.encode())
    whole = "".join(pieces)
    if (left_out := len(whole) - 2 * room) > 0:
        whole = f"{whole[:room]}\n[… {left_out} bytes left out …]\n{whole[room + left_out :]}"
    assert "".join(text for _, text in prints.by_step()) == whole
