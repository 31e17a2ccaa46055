"""WebAssembly bots: how soon one starts, and how fast it thinks beside the same C built natively.

One compiler builds both, and both run in the sandbox, the native one through ctypes. The native
build is for any processor of this kind, as an upload would be. Go is timed where it is installed.
"""

import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from bench.figure import Figure
from bots.arena import Arena
from bots.bundle import Bundle
from bots.wasm.starters import LANGUAGES, starter_files
from engine import load_game

ROUNDS = 7
GAME = load_game("vanguard")
ZIG = [sys.executable, "-m", "ziglang", "cc", "-O2", str(Path(__file__).with_name("thinking.c"))]
CALLS_IT = "import ctypes; print(ctypes.CDLL('./native.so').{}(), end=''); act = print"


def measure() -> list[Figure]:
    figures = []
    with tempfile.TemporaryDirectory() as temporary, Arena() as arena:
        folder = Path(temporary)
        for language, title in (("c", "C"), ("go", "Go"))[: 2 if shutil.which("go") else 1]:
            bundle = _starter(folder, language)
            first, *warm = (_load(arena, bundle)[0] for _ in range(1 + 3 * ROUNDS))
            figures += [
                Figure(f"The {title} starter, first start with compiling", first, "s"),
                Figure(f"The {title} starter, warm start", 1000 * median(warm), "ms", at_most=30),
            ]
        for work in ("search", "network", "table"):
            native, module = _both_builds(folder, work)
            speeds = []
            for _ in range(ROUNDS):
                (_, its_time, its), (_, our_time, ours) = _load(arena, native), _load(arena, module)
                assert ours == its
                speeds.append(its_time / our_time)
            figures.append(Figure(f"WebAssembly against native: {work}", median(speeds), "×"))
    return figures


def _load(arena: Arena, bundle: Bundle) -> tuple[float, float, str]:
    """The time from asking for a process until its bot has loaded, its charge, and its prints."""
    started = time.perf_counter()
    with arena.seat(GAME, bundle, 0, "s") as bot:
        bot.load()
        waited, report = time.perf_counter() - started, bot.report()
    return waited, report.seconds, "".join(text for _, text in report.prints)


def _starter(folder: Path, language: str) -> Bundle:
    suffix, helper, build, _ = LANGUAGES[language]
    texts = starter_files(GAME.name, language, "")
    for name, text in zip((f"bot{suffix}", helper), texts, strict=True):
        (folder / name).write_text(text)
    command = build.format(source=f"bot{suffix}", helper=helper, module="bot.wasm")
    command = command.replace("python", shlex.quote(sys.executable))
    subprocess.run(command, shell=True, check=True, cwd=folder)
    return Bundle({"bot.wasm": (folder / "bot.wasm").read_bytes()}, "bot.wasm")


def _both_builds(folder: Path, work: str) -> tuple[Bundle, Bundle]:
    def built(name: str, *flags: str) -> dict[str, bytes]:
        subprocess.run([*ZIG, f"-DWORK={work}", *flags, "-o", folder / name], check=True)
        return {name: (folder / name).read_bytes()}

    native = built("native.so", "-shared", "-mcpu=baseline")
    module = built("bot.wasm", "-target", "wasm32-wasi", "-msimd128")
    return Bundle(native | {"bot.py": CALLS_IT.format(work).encode()}), Bundle(module, "bot.wasm")
