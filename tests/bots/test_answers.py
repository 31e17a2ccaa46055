"""An answer that is no action gets advice towards what its author meant, or none."""

import numpy as np
import pytest

from bots.answers import cure_for
from bots.wasm import traps

COLUMNS = ["x0", "x2", "x3", "x4"]
CELLS = ["x(0,1)", "x(1,0)", "x(1,2)"]
ADVANCES = ["advance 6 8", "advance 7 7", "advance 5 9"]
PLACES = ["place 2 general", "place 2 captain"]


@pytest.mark.parametrize(
    ("answer", "actions", "cure"),
    [
        (3, COLUMNS, "If 3 means 'x3'"),
        (np.int64(3), COLUMNS, "If 3 means 'x3'"),
        ("3", COLUMNS, "If 3 means 'x3'"),
        (3, ["1", "3"], "If 3 means '3'"),
        (1, COLUMNS, "An action is text, such as 'x0'"),
        (37, ["bid 0", "bid 50", "pass"], "An action is text, such as 'bid 0'"),
        (1, ADVANCES, "not its index"),
        (2, PLACES, "not its index"),
        (0, ["roll", "stop"], "not its index"),
        ((1, 0), CELLS, "If you mean 'x(1,0)'"),
        ("advance 8 6", ADVANCES, "If you mean 'advance 6 8'"),
        (["advance", 5, 9], ADVANCES, "If you mean 'advance 5 9'"),
        ("advance", ADVANCES, "Give a whole action, such as 'advance 6 8'"),
        ('"x3"', COLUMNS, "no quotes, brackets or other words: x3."),
        ('{"action":"x3"}', COLUMNS, "no quotes, brackets or other words: x3."),
        ("move: x3", COLUMNS, "no quotes, brackets or other words: x3."),
        (b"x3", COLUMNS, "no quotes, brackets or other words: x3."),
        ((0.5, "x3"), COLUMNS, "no quotes, brackets or other words: x3."),
        ('"bid 37"', ["bid 0", "bid 50"], "without quotes"),
        (COLUMNS, COLUMNS, "not several"),
    ],
)
def test_an_answer_that_hints_at_an_action_is_told_how_to_give_it(answer, actions, cure):
    assert cure in cure_for(answer, actions)


@pytest.mark.parametrize("answer", ["x1", "thinking", "", None, True, 0.5, 10**99], ids=str)
def test_any_other_gets_no_guess(answer):
    assert cure_for(answer, COLUMNS) == ""


def test_a_trap_is_placed_in_the_folder_of_main_wherever_the_libraries_were_built():
    trap = """error while executing at wasm backtrace:
    0:   0x90 - bot.wasm!abort
                    at /build/some-libc/abort.c:5:5
    1:   0x80 - bot.wasm!at
                    at /opt/sdk/include/vector:1543:9
              - count
                    at /home/ada/bot/odds.cpp:7:14
    2:   0x70 - bot.wasm!main
                    at /home/ada/bot/./bot.cpp:11:14
    3:   0x60 - bot.wasm!_start
                    at /build/some-libc/crt1.c:12:13

Caused by:
    wasm trap: wasm `unreachable` instruction executed"""
    assert traps.account("bot.wasm", "it stopped.", trap).splitlines() == [
        "odds.cpp, line 7: it stopped.",
        "",
        "Calls (most recent last):",
        "  bot.cpp, line 11, in main",
        "  odds.cpp, line 7, in count",
    ]
