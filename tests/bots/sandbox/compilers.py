"""The starters in C, Rust and Go, built by the commands that `escalera new` prints.

`make test` does not collect this file, since it needs ziglang, rustc and go. `.ci/run` names it.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from bots.bundle import Bundle
from bots.house import house_bundle
from bots.limits import Clock
from bots.wasm.starters import LANGUAGES
from engine import load_game
from tests.bots.sandbox.modules import wasm_bot
from tests.bots.sandbox.playing import RANDOM, loads, output_of, play, printed

BIN = Path(sys.executable).parent
ENVIRONMENT = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}

# Each prints its data file and fails to write one. Then it fails as the file says, at "here".
TRIES = {
    "c": r"""#include <dirent.h>
#include "turn.h"
char *volatile kept;
Json act(Json turn) {
    char word[16] = "";
    FILE *file = fopen("data/do.txt", "r");
    DIR *folder = opendir("data");
    fscanf(file, "%15s", word);
    fprintf(stderr, "%s %s %d\n", word, readdir(folder)->d_name, !fopen("new", "w"));
    fclose(file), closedir(folder);
    usleep(1000);
    while (!strcmp(word, "grow")) if (!(kept = malloc(1 << 20))) abort();
    while (!strcmp(word, "spin")) kept++; // spins here
    if (!strcmp(word, "fail")) __builtin_trap(); // fails here
    return item(get(turn, "actions"), 0);
}""",
    "rust": r"""mod turn;
use std::fs;
fn main() {
    turn::play(|turn| {
        let word = fs::read_to_string("data/do.txt").unwrap();
        let name = fs::read_dir("data").unwrap().next().unwrap().unwrap().file_name();
        eprintln!("{} {} {}", word, name.to_str().unwrap(), fs::write("new", "").is_err() as u8);
        std::thread::sleep(std::time::Duration::from_millis(1));
        let mut kept = vec![1u8; 1];
        while word == "grow" { kept.extend(kept.clone()); eprint!("{}", kept[0]); }
        let (mut ring, mut at, spins) = ([0; 64], word.len(), word == "spin");
        while spins && ring[at] != 99 { ring[at] = at; at = (ring[at / 2] + 9) % 64 } // spins here
        assert!(word != "fail"); // fails here
        turn["actions"].items()[0].text().to_owned()
    });
}""",
    "go": r"""package main
import ("os"; "time")
type View struct{}
var kept [][]byte
func act(turn Turn) string {
    word, _ := os.ReadFile("data/do.txt")
    names, _ := os.ReadDir("data")
    refused := map[bool]int{true: 1}[os.WriteFile("new", nil, 0o600) != nil]
    println(string(word), names[0].Name(), refused)
    time.Sleep(time.Millisecond)
    for string(word) == "grow" { kept = append(kept, make([]byte, 1<<20)) }
    if string(word) == "fail" { kept[3] = nil } // fails here
    return turn.Actions[0]
}""",
}


def start(folder, game, language):
    """Run `escalera new`, and give the build's command."""
    command = [BIN / "escalera", "new", game, "--language", language]
    said = subprocess.check_output(command, cwd=folder, text=True)
    return next(line.strip() for line in said.splitlines() if "-o bot.wasm" in line)


def build(folder, command):
    # Before Rust 1.78, as on Debian 12, the target had another name.
    if command.startswith("rustc"):
        targets = subprocess.check_output(["rustc", "--print", "target-list"], text=True)
        command = command if "wasip1" in targets else command.replace("wasip1", "wasi")
    subprocess.run(command, shell=True, check=True, cwd=folder, env=ENVIRONMENT)
    return (folder / "bot.wasm").read_bytes()


def share_won(arena, game, binary, pairs):
    bots = [Bundle({"bot.wasm": binary}, "bot.wasm"), house_bundle(game, "random")]
    won = 0
    for seed in range(pairs):
        for seat in (0, 1):
            played = arena.play(load_game(game), bots[:: -1 if seat else 1], str(seed))
            assert [report.error for report in played.reports] == ["", ""]
            won += played.log["result"]["winner"] == seat
    return won / (2 * pairs)


@pytest.mark.parametrize("game", ["vanguard", "nine-nations"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_beats_random(arena, tmp_path, language, game):
    binary = build(tmp_path, start(tmp_path, game, language))
    share = share_won(arena, game, binary, pairs=50)
    print(language, game, share)
    assert share >= 0.65


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_starter_for_any_other_game_plays_from_the_command_line_and_repeats(tmp_path, language):
    game = "openspiel:connect_four"
    build(tmp_path, start(tmp_path, game, language))
    command = [BIN / "escalera", "play", game, "bot.wasm", "bot.wasm", "--seed", "s"]
    told = [subprocess.check_output(command, cwd=tmp_path, text=True) for _ in range(2)]
    assert "failed" not in told[0]
    assert told[0].split("Time used")[0] == told[1].split("Time used")[0]


def test_the_c_starter_builds_as_cpp_too(arena, tmp_path):
    command = start(tmp_path, "vanguard", "c")
    source = (tmp_path / "bot.c").read_text()
    (tmp_path / "bot.cpp").write_text(f"#include <vector>\nstd::vector<int> kept(9);\n{source}")
    binary = build(tmp_path, command.replace(" cc ", " c++ -fno-exceptions ") + "pp")
    assert share_won(arena, "vanguard", binary, pairs=50) >= 0.65


@pytest.mark.parametrize("language", LANGUAGES)
def test_its_language_reads_files_and_sleeps_and_each_failure_is_placed(arena, tmp_path, language):
    command, name = start(tmp_path, "vanguard", language), f"bot{LANGUAGES[language].suffix}"
    (tmp_path / name).write_text(TRIES[language])
    binary = build(tmp_path, command)

    def ordered_to(word, **limits):
        bundle = Bundle({"bot.wasm": binary, "data/do.txt": word.encode()}, "bot.wasm")
        played = play(arena, bundle, RANDOM, memory_mb=64, **limits)
        return played.log["result"]["reason"], played.reports[0].error, printed(played)

    def place_of(mark):
        return f"{name}, line {TRIES[language].partition(mark)[0].count(chr(10)) + 1}: "

    _, error, prints = ordered_to("play")
    assert (error, set(prints.splitlines())) == ("", {"play do.txt 1"})
    reason, error, _ = ordered_to("fail")
    print(error)
    assert reason == "crash"
    assert error.startswith(place_of("fails here"))
    assert ordered_to("grow")[0] == "memory"
    if "spins here" in TRIES[language]:
        reason, error, _ = ordered_to("spin", clock=Clock(bank=0.2))
        print(error)
        assert reason == "timeout"
        assert error.startswith(place_of("spins here"))


# The line that its report names, the cure, and the bot.
MISTAKES = {
    "rust": (
        4,
        "the bot stopped: attempt to calculate the remainder",
        """mod turn;
fn main() { turn::play(|turn| {
    dbg!(turn["seat"].number());
    let index = turn::random(turn["moves"].items().len());
    turn["actions"].items()[index].text().to_owned() }); }""",
    ),
    "c": (
        4,
        "an fopen() that failed",
        """#include "turn.h"
Json act(Json turn) {
    fputs("other.c:99", stderr);
    fclose(fopen("book.txt", "r"));
    return item(get(turn, "actions"), 0); }""",
    ),
    "go": (
        4,
        "index out of range [99]",
        """package main; type View struct{}
func act(turn Turn) string {
    println("other.go:99")
    return turn.Actions[99] }""",
    ),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_mistake_is_placed_in_the_bot_not_in_its_helper_or_its_prints(arena, tmp_path, language):
    line, cure, source = MISTAKES[language]
    command, name = start(tmp_path, "vanguard", language), f"bot{LANGUAGES[language].suffix}"
    (tmp_path / name).write_text(source)
    error = play(arena, wasm_bot(build(tmp_path, command))).reports[0].error
    assert error.startswith(f"{name}, line {line}: ")
    assert cure in error.partition("\n")[0]


def test_go_that_reads_in_a_goroutine_is_told_to_use_one(arena, tmp_path):
    command = start(tmp_path, "vanguard", "go").removesuffix(" turn.go")
    (tmp_path / "bot.go").write_text("""package main
import ("io"; "os")
func main() { go io.Copy(io.Discard, os.Stdin); select {} }""")
    assert (
        "all in one goroutine" in play(arena, wasm_bot(build(tmp_path, command))).reports[0].error
    )


def test_a_python_bot_loads_a_native_library_of_its_own(arena, tmp_path):
    (tmp_path / "own.c").write_text("int twice(int n) { return 2 * n; }")
    command = [sys.executable, "-m", "ziglang", "cc", "-O2", "-shared", "-nostdlib"]
    subprocess.run([*command, "-o", "own.so", "own.c"], check=True, cwd=tmp_path)
    code = "import ctypes; print(ctypes.CDLL('./own.so').twice(21))"
    assert output_of(arena, loads(code, {"own.so": (tmp_path / "own.so").read_bytes()})) == "42\n"
