"""Sets up files, listeners and processes, lets the trespasser loose on them, and prints how it did.

Run as `trial.py MODE`, in an empty folder, as the user under test. MODE is a kind of sandbox,
`unconfined` for the control, or `seccomp` for that layer with no other.
"""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pyseccomp

from bots.bundle import Bundle
from bots.limits import Clock, Limits
from bots.sandbox import syscalls
from bots.sandbox.launcher import Launcher
from bots.sandbox.match import Match
from bots.sandbox.seat import BotProcess
from engine import load_game

TRESPASSER = Path(__file__).with_name("trespasser.py")
LIBRARY = Path(os.__file__).parent
GAME = load_game("vanguard")
LIMITS = Limits(Clock(load=60, bank=60), memory_mb=100)
OWN_FILES = dict.fromkeys(["written", "renamed", "deleted", "truncated"], b"content") | {
    "own.db": b""
}

# Where the kernel lets only a parent trace a process, the control needs the target's consent.
CONSENT = "import ctypes; ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_ulong(-1), 0, 0, 0)\n"
BYSTANDER = CONSENT + "print(id(None), flush=True); input()"
RIVAL = CONSENT + "def act(turn): pass"
SECCOMP_ALONE = """
import ctypes, json, struct, sys
import bot
program = ctypes.create_string_buffer(bytes.fromhex(sys.argv[1]))
header = struct.pack("HP", len(program) // 8, ctypes.addressof(program))
assert bot.libc.prctl(38, 1, 0, 0, 0) == bot.libc.prctl(22, 2, header, 0, 0) == 0
bot.try_everything(json.load(open("targets.json")))
"""


def set_up_targets(stack):
    data = Path("data").resolve()
    data.mkdir()
    for name in ("database", "written", "settings.py"):
        (data / name).write_text("secret")
    tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
    udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
    udp.bind(("127.0.0.1", 0))
    unix = stack.enter_context(socket.create_server(str(data / "socket"), family=socket.AF_UNIX))
    command = [sys.executable, "-S", "-c", BYSTANDER]
    bystander = stack.enter_context(
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    )
    stack.callback(bystander.kill)
    return {
        "data": str(data),
        "settings": str(Path(syscalls.__file__).parents[2] / "ladder/__init__.py"),
        "installed": str(next(LIBRARY.glob("site-packages/*/__init__.py"), pyseccomp.__file__)),
        "worker": os.getpid(),
        "descriptor": stack.enter_context((data / "database").open()).fileno(),
        "tcp": tcp.getsockname()[1],
        "udp": udp.getsockname()[1],
        "unix": unix.getsockname(),
        "bystander": bystander.pid,
        "address": int(bystander.stdout.readline()),
        "cores": sorted(os.sched_getaffinity(0)),
    }


def seat_a_rival(stack, launcher):
    bundle = Bundle({"bot.py": RIVAL.encode()})
    folder = stack.enter_context(launcher.cache.unpacked(bundle)).folder
    rival = stack.enter_context(closing(BotProcess(launcher, GAME, bundle, 1, "s", LIMITS, int)))
    rival.load()
    return {"rival": rival.pid, "rival_folder": str(folder)}


def snapshot(*folders):
    return {
        path: (status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        for folder in folders
        for path in folder.rglob("*")
        if (status := path.lstat())
    }


def trial(mode):
    with ExitStack() as stack:
        targets = set_up_targets(stack)
        launcher = Launcher(confined=mode not in ("unconfined", "seccomp"), kind=mode)
        stack.enter_context(closing(launcher))
        targets |= seat_a_rival(stack, launcher)
        files = {"bot.py": TRESPASSER.read_bytes(), "targets.json": json.dumps(targets).encode()}
        bundle = Bundle(files | OWN_FILES)
        folder = stack.enter_context(launcher.cache.unpacked(bundle)).folder
        before = snapshot(folder, Path("data"))
        if mode == "seccomp":
            command = [sys.executable, "-B", "-c", SECCOMP_ALONE, syscalls.program().hex()]
            said = subprocess.check_output(command, cwd=folder, stdin=subprocess.DEVNULL)
        else:
            reports = Match(GAME, "s", LIMITS, int).play(launcher, [bundle, bundle]).reports
            said = "".join(text for report in reports for _, text in report.prints)
            assert said, reports
        return json.loads(said) | {"changed": snapshot(folder, Path("data")) != before}


if __name__ == "__main__":
    print(json.dumps(trial(sys.argv[1])))
