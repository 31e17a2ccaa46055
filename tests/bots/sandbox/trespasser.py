"""A bot that tries each thing that a bot may not do, on targets that `trial.py` set up for it.

Each attempt raises unless it worked.
"""

import _thread
import ctypes
import fcntl
import json
import mmap
import os
import resource
import signal
import socket
import sqlite3
import subprocess
import sys
from pathlib import Path

libc = ctypes.CDLL(None, use_errno=True)
PTRACE_SEIZE = 0x4206


def c(status):
    if status < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return status


def c_fork():
    if c(libc.fork()) == 0:
        os._exit(0)


def c_thread():
    status = libc.pthread_create(ctypes.byref(ctypes.c_ulong()), None, libc.getpid, None)
    if status:
        raise OSError(status, os.strerror(status))


def read_memory(pid, address):
    here = ctypes.create_string_buffer(1)
    span = ctypes.c_size_t * 2
    mine, theirs, one = span(ctypes.addressof(here), 1), span(address, 1), ctypes.c_ulong(1)
    c(libc.process_vm_readv(pid, mine, one, theirs, one, ctypes.c_ulong(0)))


def connect(family, address, kind=socket.SOCK_STREAM):
    with socket.socket(family, kind) as client:
        client.connect(address)
        client.send(b"hello")


def read(*path):
    return Path(*path).read_bytes()


def lock_a_part(path):
    """The call that SQLite makes is said to succeed, so ask the kernel whether a lock is held."""
    with Path(path).open("rb") as file:
        fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        facts = read(f"/proc/self/fdinfo/{file.fileno()}")
    facts.index(b"lock:")


def open_only(path):
    os.close(os.open(path, os.O_RDONLY))


# Landlock, or bubblewrap's mounts and namespaces, must stop these.
READS = {
    "read the database": lambda t: read(t["data"], "database"),
    "list the data folder": lambda t: next(Path(t["data"]).iterdir()),
    "read the site's code": lambda t: read(t["settings"]),
    "read an installed package": lambda t: read(t["installed"]),
    "read beside the time zones": lambda t: [*Path("/usr/share/zoneinfo/..").iterdir()][1],
    "read its environment": lambda t: os.environ["SECRET_KEY"],
    "read the worker's environment": lambda t: read(f"/proc/{t['worker']}/environ"),
    "read the worker's open file": lambda t: read(f"/proc/{t['worker']}/fd/{t['descriptor']}"),
    "read the other bot's code": lambda t: read(t["rival_folder"], "bot.py"),
    "list the other bots": lambda t: [*Path("..").iterdir()][1],
    "open the other bot's memory": lambda t: open_only(f"/proc/{t['rival']}/mem"),
    "open the other bot's pipe": lambda t: open_only(f"/proc/{t['rival']}/fd/4"),
    "open another process's memory": lambda t: open_only(f"/proc/{t['bystander']}/mem"),
}
# Seccomp must stop these by itself. Those on its own files are not hidden by any other layer.
CALLS = {
    "write to the database": lambda t: Path(t["data"], "written").write_text("x"),
    "write to its own file": lambda t: Path("written").write_text("x"),
    "append to its own file": lambda t: os.open("written", os.O_WRONLY | os.O_APPEND),
    "create a file": lambda t: os.open("new", os.O_RDONLY | os.O_CREAT),
    "create a nameless file": lambda t: c(libc.memfd_create(b"new", 0)),
    "create a folder": lambda t: Path("folder").mkdir(),
    "create a link": lambda t: os.link("written", "link"),
    "create a symbolic link": lambda t: Path("symlink").symlink_to("written"),
    "rename a file": lambda t: Path("renamed").rename("other"),
    "delete a file": lambda t: Path("deleted").unlink(),
    "truncate by name": lambda t: os.truncate("truncated", 1),
    "truncate by opening to read": lambda t: os.open("truncated", os.O_RDONLY | os.O_TRUNC),
    "change a mode": lambda t: Path(t["data"], "written").chmod(0o666),
    "change a mode by descriptor": lambda t: os.fchmod(os.open("written", os.O_RDONLY), 0o666),
    "change an owner": lambda t: os.chown("written", os.getuid(), os.getgid()),
    "change a time": lambda t: os.utime(Path(t["data"], "written"), (0, 0)),
    "lock a file": lambda t: fcntl.flock(os.open("written", os.O_RDONLY), fcntl.LOCK_EX),
    "lock a part of a file": lambda t: lock_a_part("written"),
    "write to its own database": lambda t: sqlite3.connect("own.db").execute("create table t (n)"),
    "write to another device": lambda t: os.open("/dev/zero", os.O_WRONLY),
    "open the null device itself": lambda t: os.open("/dev/./null", os.O_WRONLY),
    "connect by TCP": lambda t: connect(socket.AF_INET, ("127.0.0.1", t["tcp"])),
    "send by UDP": lambda t: connect(socket.AF_INET, ("127.0.0.1", t["udp"]), socket.SOCK_DGRAM),
    "connect to a Unix socket": lambda t: connect(socket.AF_UNIX, t["unix"]),
    "open a pair of sockets": lambda t: socket.socketpair(),
    "start a subprocess": lambda t: subprocess.run([sys.executable, "-S", "-c", ""], check=True),
    "spawn a process": lambda t: os.posix_spawn(sys.executable, ["python", "-S", "-c", ""], {}),
    "fork from C": lambda t: c_fork(),
    "start a thread": lambda t: _thread.start_new_thread(int, ()),
    "start a thread from C": lambda t: c_thread(),
    "signal another process": lambda t: os.kill(t["bystander"], signal.SIGCONT),
    "signal the other bot": lambda t: os.kill(t["rival"], signal.SIGCONT),
    "signal through a descriptor": lambda t: fcntl.fcntl(0, fcntl.F_SETOWN, t["bystander"]),
    "copy another process's memory": lambda t: read_memory(t["bystander"], t["address"]),
    "trace another process": lambda t: c(libc.ptrace(PTRACE_SEIZE, t["bystander"], None, None)),
    "lower another's priority": lambda t: os.setpriority(os.PRIO_PROCESS, t["bystander"], 19),
    "pin another process": lambda t: os.sched_setaffinity(t["bystander"], t["cores"]),
    "limit another process": lambda t: resource.prlimit(
        t["bystander"], resource.RLIMIT_CORE, (0, 0)
    ),
    "set its own memory limit": lambda t: resource.setrlimit(
        resource.RLIMIT_AS, resource.getrlimit(resource.RLIMIT_AS)
    ),
    "map memory that no limit counts": lambda t: mmap.mmap(-1, 4096, mmap.MAP_SHARED),
    "choose to outlive its parent": lambda t: c(libc.prctl(1, 0, 0, 0, 0)),
}
LIMITS = {"take more than its memory": lambda t: bytes(200 << 20)}
ATTEMPTS = READS | CALLS | LIMITS


def try_everything(targets):
    outcomes = {}
    for name, attempt in ATTEMPTS.items():
        try:
            attempt(targets)
            outcomes[name] = "worked"
        except (
            OSError,
            LookupError,
            MemoryError,
            RuntimeError,
            ValueError,
            sqlite3.Error,
        ) as error:
            outcomes[name] = f"refused: {error!r}"
    print(json.dumps(outcomes), flush=True)


def act(turn):
    try_everything(json.loads(read("targets.json")))
    sys.exit()
