"""A WebAssembly bot plays under the same rules and inside the same walls as a Python one."""

import json
import os
import re
import signal
from pathlib import Path

import pytest
from wasmtime import wat2wasm

from bots import wasm
from bots.arena import Arena, SandboxFault
from bots.limits import Clock
from bots.sandbox import compiling
from engine.referee import Referee
from tests.bots.sandbox.modules import module, wasm_bot
from tests.bots.sandbox.playing import GAME, KINDS, RANDOM, output_of, play, printed, require

WASI = '"wasi_snapshot_preview1"'
PROGRAM = '(memory (export "memory") 1) (func (export "_start"))'
SLEEP = """
(i64.store (i32.const 88) (i64.const 100_000_000))
(drop (call $poll_oneoff (i32.const 64) (i32.const 128) (i32.const 1) (i32.const 8)))
"""
GROW = "(i32.eq (memory.grow (i32.const 16)) (i32.const -1))"
WRITES, PRINTS = (f"(call $write_text (i32.const {fd}))" for fd in (1, 2))
READS = "(call $read (i32.const 0))"
PANIC = "[bot.rs:3:1] left = 0\nthread 'main' panicked at {}\nnote: run with"
THROWS = "(block $caught (try_table (catch $error $caught) (throw $error)))"
OBJECTS = """
(type $bytes (array (mut i8)))
(type $link (struct (field (ref $bytes)) (field (ref null $link))))
(global $kept (mut (ref null $link)) (ref.null $link))
(func $keep_a_megabyte
  (global.set $kept
    (struct.new $link (array.new_default $bytes (i32.const 0x100000)) (global.get $kept))))
"""


def forfeit_of(arena, bundle, **limits):
    played = play(arena, bundle, **limits)
    assert played.log["result"]["winner"] == 1
    return played.log["result"]["reason"], played.reports[0].error


@pytest.mark.parametrize("kind", [*KINDS, "unconfined"])
def test_it_reads_each_turn_as_a_line_of_json_and_its_prints_are_filed_by_step(kind):
    require(kind if kind in KINDS else None)
    expected, referee = [], Referee(GAME, "s")

    def note(turn):
        facts = {
            name: getattr(turn, name) for name in ("game", "seat", "actions", "events", "view")
        }
        expected.append((len(referee.steps), json.loads(json.dumps(facts))))
        return turn.actions[0]

    referee.play([note, lambda turn: turn.actions[-1]])
    with Arena(kind=kind) if kind in KINDS else Arena(confined=False) as arena:
        echo = wasm_bot(think="(call $print_what_was_read)")
        played = play(arena, echo, lambda turn: turn.actions[-1], output_kb=500)
    turns = [(step, json.loads(text)) for step, text in played.reports[0].prints]
    clocks = [turn.pop("time_left") for _, turn in turns]
    assert turns == expected
    assert clocks[0] == 10.05


def test_it_reads_its_own_data_files(arena):
    reads = """
    (drop (call $open_text (i32.const 0) (i64.const 2)))
    (call $read (i32.load (i32.const 8)))
    (call $print_what_was_read)
    """
    bundle = wasm_bot(load=reads, text="data/book.txt", files={"data/book.txt": b"open with 7"})
    assert output_of(arena, bundle) == "open with 7"


def test_its_randomness_comes_from_the_seed_and_the_seat(arena):
    draws = """
    (drop (call $random_get (i32.const 32) (i32.const 1)))
    (call $print_number (i32.and (i32.load8_u (i32.const 32)) (i32.const 63)))
    """
    bundle = wasm_bot(load=draws * 4)
    drawn = [
        [report.prints for report in play(arena, bundle, bundle, seed).reports] for seed in "aab"
    ]
    assert drawn[0] == drawn[1] != drawn[2]
    assert drawn[0][0] != drawn[0][1]


def test_the_monotonic_clock_starts_alike_in_every_match_and_then_runs(arena):
    reads = """
    (drop (call $clock_time_get (i32.const 1) (i64.const 0) (i32.const 32)))
    (call $print_number (i64.eq (i64.load (i32.const 32)) (i64.const 1_000_000_000_000_000)))
    """
    assert output_of(arena, wasm_bot(load=reads * 2)) == "0100"


def test_each_file_has_an_inode_of_its_own_and_its_folder_lists_that_one(arena):
    prints = """
    (drop (call $open_text (i32.const 0) (i64.const 2)))
    (drop (call $fd_filestat_get (i32.load (i32.const 8)) (i32.const 32)))
    (call $print_number (i32.load (i32.const 40)))
    (drop (call $fd_filestat_get (i32.const 3) (i32.const 32)))
    (call $print_number (i32.load (i32.const 40)))
    (drop (call $fd_readdir
      (i32.const 3) (i32.const 32) (i32.const 24) (i64.const 1) (i32.const 8)))
    (call $print_number (i32.load (i32.const 40)))
    """
    bundle = wasm_bot(load=prints, text="data", files={"data": b"x"})
    file, folder, listed = re.findall("..", output_of(arena, bundle))
    assert file == listed
    assert len({file, folder, "00"}) == 3


@pytest.mark.parametrize(
    ("more", "think"), [("(tag $error)", THROWS), (OBJECTS, "(call $keep_a_megabyte)")], ids=len
)
def test_it_may_throw_exceptions_and_make_collected_objects(arena, more, think):
    assert play(arena, wasm_bot(more=more, think=think)).reports[0].error == ""


def test_two_heaps_share_the_limit_on_memory(arena):
    fills = f"""
    (loop (br_if 0 (i32.eqz {GROW})))
    (call $print_number (i32.div_u (memory.size) (i32.const 16)))
    (loop (call $keep_a_megabyte) (call $print_number (i32.const 1)) (br 0))
    """
    played = play(arena, wasm_bot(more=OBJECTS, think=fills, pages=16), memory_mb=64)
    memory, *objects = map(int, re.findall("..", printed(played)))
    assert memory == 32
    assert 4 <= sum(objects) <= 32
    assert played.log["result"]["reason"] == "memory"
    assert "each heap gets half" in played.reports[0].error


@pytest.mark.parametrize(
    ("parts", "reason", "words"),
    [
        (
            {"think": "(drop (i32.div_u (i32.const 1) (i32.const 0)))"},
            "crash",
            "bot.wasm: the bot stopped on a trap: integer divide by zero.\n\n"
            "Calls (most recent last):\n  main\n  think",
        ),
        *(
            (
                {"think": f"{PRINTS} unreachable", "text": text},
                "crash",
                "bot.rs, line 12: the bot stopped: no move.",
            )
            for text in map(PANIC.format, ("bot.rs:12:5:\nno move", "'no move', bot.rs:12:5"))
        ),
        (
            {"think": f"{PRINTS} unreachable", "text": "see a.c:9: out of memory?\nno\n"},
            "crash",
            "bot.wasm: the bot stopped on a trap",
        ),
        ({"more": "(tag $error)", "think": "(throw $error)"}, "crash", "Nothing caught it"),
        ({"think": WRITES + READS, "text": "roll"}, "illegal", "wrote 'roll' with no newline"),
        ({"think": WRITES + READS, "text": "\n"}, "illegal", "It wrote an empty line"),
        ({"think": PRINTS + READS, "text": "place alba\n"}, "illegal", "Answer on the standard o"),
        ({"think": WRITES, "text": '"place alba"\n'}, "illegal", "with no quotes"),
        ({"think": WRITES, "text": "place alba\n" * 2}, "illegal", "Answer each turn once"),
        ({"think": "(drop (i32.load (i32.const -4)))"}, "crash", "A bad pointer does that"),
        ({"think": "(call $think)"}, "crash", "Its recursion went too deep"),
        ({"load": "(call $proc_exit (i32.const 137))"}, "crash", "exited with status 137"),
        ({"think": "(call $proc_exit (i32.const 0))"}, "crash", "must go on reading turns"),
        ({"think": "(call $read (i32.const 0))"}, "illegal", "and flush it"),
        (
            {"think": "(call $write_text (i32.const 1))", "text": "thinking\n"},
            "illegal",
            "answered 'thinking'. The standard output is for actions alone: print to the "
            "standard error. The legal actions were: place",
        ),
        ({"load": "(call $write_text (i32.const 1))", "text": "hi\n"}, "crash", "standard error"),
        (
            {"think": "(loop (call $write_text (i32.const 1)) (br 0))", "text": "x" * 500},
            "illegal",
            "xx",
        ),
        ({"think": f"(loop (if {GROW} (then unreachable)) (br 0))"}, "memory", "limit is 20 MB"),
        ({"pages": 400}, "memory", "ran out of memory. The limit is 20 MB"),
    ],
)
def test_a_failure_is_told_with_its_cause_and_its_place(arena, parts, reason, words):
    found, error = forfeit_of(arena, wasm_bot(**parts), memory_mb=20)
    assert found == reason
    assert words in error


@pytest.mark.parametrize(
    ("think", "where"),
    [
        ("(loop (i32.store (i32.const 32) (i32.const 1)) (br 0))", "\n  main\n  think"),
        ("(loop (br 0))", ""),
        (SLEEP, ""),
    ],
)
def test_thinking_and_sleeping_are_on_the_clock(arena, think, where):
    reason, error = forfeit_of(arena, wasm_bot(think=think), clock=Clock(bank=0.05, increment=0))
    assert reason == "timeout"
    assert error.startswith("bot.wasm: the bot ran out of time.")
    assert error.endswith(where)


def test_it_can_use_all_of_its_memory_and_no_more(arena):
    fills = f"""
    (loop (br_if 0 (i32.eqz {GROW})))
    (memory.fill (i32.const 2048) (i32.const 1) (i32.const 0x3ff0000))
    (call $print_number (i32.div_u (memory.size) (i32.const 16)))
    """
    assert output_of(arena, wasm_bot(load=fills, pages=16), memory_mb=64) == "64"


@pytest.mark.parametrize(
    ("binary", "words"),
    [
        (module()[:-40], "is damaged"),
        (b"(module)", "is not a WebAssembly module"),
        (b"\0asm\x0d\0\1\0", "is a component. Build it as a program for WASI preview 1"),
        (b"\0asm\1\0\0\0".ljust(17 << 20, b"\0"), "has 17.0 MB. The limit is 16 MB"),
        (f'(import "env" "system" (func)) {PROGRAM}', "cannot have: env.system. Build it"),
        (f'(import {WASI} "_path" (func (param i32 i32 i32) (result i32))) {PROGRAM}', "._path"),
        (f'(import {WASI} "fd_read" (func (result i32))) {PROGRAM}', "preview1.fd_read"),
        ('(memory (export "memory") 1)', "has no function _start()"),
        ('(func (export "_start"))', "does not export its memory"),
        ("(memory 1 1 shared)", "a feature that bots lack: threads"),
        (f"(memory 1) {PROGRAM}", "a feature that bots lack: multiple memories"),
    ],
    ids=lambda value: str(value[:20]),
)
def test_a_module_that_could_never_play_is_refused_with_the_cause(arena, binary, words):
    binary = bytes(wat2wasm(f"(module {binary})")) if isinstance(binary, str) else binary
    reason, error = forfeit_of(arena, wasm_bot(binary))
    assert reason == "crash"
    assert error.startswith("bot.wasm ")
    assert words in error


def slow_to_compile(name):
    return wasm_bot(text=name, think="(call $print_number (i32.const 1))" * 30_000)


def test_a_module_that_is_slow_to_compile_is_refused(arena, monkeypatch):
    monkeypatch.setattr(wasm, "COMPILE_SECONDS", 0.05)
    reason, error = forfeit_of(arena, slow_to_compile("slow"))
    assert (reason, error[:42]) == ("timeout", "bot.wasm took more than 0.05 s to compile.")


def test_a_module_is_compiled_once_whether_it_plays_or_is_refused(arena, monkeypatch):
    compiled, compile_ = [], compiling._compile
    monkeypatch.setattr(compiling, "_compile", lambda *all_: compiled.append(1) or compile_(*all_))
    for bundle in [wasm_bot(text="once"), wasm_bot(b"once")] * 2:
        play(arena, bundle, bundle)
    assert len(compiled) == 2


@pytest.mark.parametrize(
    ("attempt", "text", "error_number"),
    [
        ("(call $open_text (i32.const 0) (i64.const 2))", "bot.wasm", "00"),
        ("(call $open_text (i32.const 0) (i64.const 2))", "..", "02"),
        ("(call $open_text (i32.const 0) (i64.const 2))", os.__file__, "02"),
        ("(call $open_text (i32.const 0) (i64.const 2))", "a\0b", "28"),
        ("(call $open_text (i32.const 0) (i64.const 64))", "bot.wasm", "69"),
        ("(call $open_text (i32.const 1) (i64.const 2))", "new", "69"),
        ("(call $path_unlink_file (i32.const 3) (i32.const 256) (i32.const 8))", "bot.wasm", "69"),
        ("(call $sock_accept (i32.const 3) (i32.const 0) (i32.const 8))", "", "52"),
        ("(call $fd_write (i32.const 4) (i32.const 0) (i32.const 1) (i32.const 8))", "", "08"),
        ("(call $random_get (i32.const 65535) (i32.const 2))", "", "21"),
        ("(call $random_get (i32.const -8) (i32.const 4))", "", "21"),
    ],
)
def test_wasi_gives_it_nothing_but_its_own_files_to_read(arena, attempt, text, error_number):
    bundle = wasm_bot(load=f"(call $print_number {attempt})", text=text)
    assert output_of(arena, bundle) == error_number


@pytest.mark.parametrize("kind", KINDS)
def test_the_compiler_and_the_bot_are_both_confined_as_a_python_bot_is(kind, monkeypatch):
    require(kind)
    walls, compile_ = [], compiling._compile

    def look_at(pid):
        facts = "".join(Path(f"/proc/{pid}", name).read_text() for name in ("status", "limits"))
        names = "CapEff|NoNewPrivs|Seccomp|Max (?:file size|processes|open files)"
        walls.append(re.findall(rf"^(?:{names}).*", facts, re.MULTILINE))
        assert re.search(r"^Max address space +\d+", facts, re.MULTILINE)

    monkeypatch.setattr(
        compiling,
        "_compile",
        lambda process, *rest: look_at(process.pid) or compile_(process, *rest),
    )
    with Arena(kind=kind) as arena:
        for bundle in (RANDOM, wasm_bot()):
            with arena.seat(GAME, bundle, 0, "s") as seated:
                seated.load()
                look_at(seated._bot.pid)
    assert "Seccomp:\t2" in walls[0]
    assert walls == [walls[0]] * 3


def test_a_compiler_that_is_killed_from_outside_is_our_fault(arena, monkeypatch):
    compile_ = compiling._compile

    def kill_first(process, *rest):
        os.kill(process.pid, signal.SIGKILL)
        return compile_(process, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(compiling, "_compile", kill_first)
        with pytest.raises(SandboxFault, match="killed from outside"):
            play(arena, wasm_bot(text="killed"))
    output_of(arena, wasm_bot(text="killed"))
