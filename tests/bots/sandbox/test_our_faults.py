"""Whatever happens to our own processes, no bot loses by it and nothing is left behind."""

import os
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from textwrap import dedent, indent

import pytest

from bots.arena import Arena, SandboxFault, StoredBundle
from bots.limits import Clock
from bots.sandbox.bundle_cache import BundleCache
from bots.sandbox.cores import CorePin
from bots.sandbox.locks import try_lock
from tests.bots.sandbox.playing import (
    KINDS,
    RANDOM,
    WAITS,
    WORKER,
    bot,
    loads,
    output_of,
    play,
    require,
    waiting_bot,
    worker,
)
from tests.support.processes import family, is_alive, send, title, wait_for


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    return tmp_path


def fork_server(temporary):
    return next(pid for pid in family(os.getpid()) if str(temporary) in title(pid))


def wait_until_gone(pids):
    wait_for(lambda: not any(map(is_alive, pids)), "the processes to end")


@pytest.mark.parametrize(
    ("kind", "mishap", "words"),
    [
        *((kind, "kill the bot", "killed from outside") for kind in KINDS),
        *((kind, "kill the server", "fork server has died") for kind in KINDS),
        (None, "stop the bot politely", "killed from outside"),
        (None, "abort", "aborted"),
    ],
)
def test_a_mishap_in_mid_match_is_our_fault_and_the_next_match_plays(
    temporary, kind, mishap, words
):
    require(kind)
    with Arena(kind=kind) as arena, ThreadPoolExecutor() as threads:
        match = threads.submit(play, arena, bot(WAITS), clock=Clock(bank=100))
        the_bot, server = waiting_bot(os.getpid()), fork_server(temporary)
        started = family(server)
        {
            "kill the bot": lambda: os.kill(the_bot, signal.SIGKILL),
            "kill the server": lambda: os.kill(server, signal.SIGKILL),
            "stop the bot politely": lambda: os.kill(the_bot, signal.SIGTERM),
            "abort": arena.abort,
        }[mishap]()
        with pytest.raises(SandboxFault, match=words):
            match.result()
        wait_until_gone(started)
        output_of(arena, RANDOM)


def test_a_fork_server_that_died_between_matches_is_replaced(temporary):
    require()
    with Arena() as arena:
        output_of(arena, RANDOM)
        server = fork_server(temporary)
        os.kill(server, signal.SIGKILL)
        wait_until_gone([server])
        arena.abort()
        output_of(arena, RANDOM)


@pytest.mark.parametrize("kind", KINDS)
def test_no_bot_outlives_its_match_and_closing_leaves_nothing(temporary, kind):
    require(kind)
    descriptors = len(list(Path("/proc/self/fd").iterdir()))
    with Arena(kind=kind) as arena, ThreadPoolExecutor() as threads:
        match = threads.submit(output_of, arena, bot(WAITS), clock=Clock(bank=100))
        the_bot = waiting_bot(os.getpid())
        os.kill(the_bot, signal.SIGUSR1)
        match.result()
        wait_for(lambda: not Path(f"/proc/{the_bot}").exists(), "the bot to be reaped")
        started = family(fork_server(temporary))
    assert not any(Path(f"/proc/{pid}").exists() for pid in started)
    assert list(temporary.iterdir()) == []
    assert len(list(Path("/proc/self/fd").iterdir())) <= descriptors


@pytest.mark.parametrize("kind", KINDS)
def test_a_killed_worker_leaves_no_process_and_no_file(temporary, kind):
    require(kind)
    with worker(WAITS, kind) as process:
        waiting_bot(process.pid)
        started = family(process.pid)
        assert list(temporary.iterdir())
        process.kill()
        wait_until_gone(started)
    assert list(temporary.iterdir()) == []


def test_an_unconfined_bot_ends_with_its_parent_and_the_next_arena_clears_its_files(temporary):
    with worker(WAITS, "unconfined") as process:
        waiting_bot(process.pid)
        started = family(process.pid)
        BundleCache().close()
        assert list(temporary.iterdir())
        send([process.pid], signal.SIGKILL)
        wait_until_gone(started)
    BundleCache().close()
    assert list(temporary.iterdir()) == []


def test_a_full_temporary_disk_is_our_fault(temporary):
    require("bubblewrap")
    small_disk = ["bwrap", "--dev-bind", "/", "/", "--size", "65536", "--tmpfs", temporary]
    big_bot = "#" * 100_000
    command = [*small_disk, sys.executable, "-c", WORKER, "", "10", big_bot, big_bot]
    error = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()[-1]
    assert "SandboxFault: The machine could not run the match: [Errno 28] No space" in error


ON_A_STRICT_HOST = """
import errno, mmap, pyseccomp
from bots.arena import Arena, SandboxFault
from bots.sandbox.interpreter import Preload
from tests.bots.sandbox.modules import wasm_bot
from tests.bots.sandbox.playing import loads, play

def tell(bundle):
    try:
        print(play(arena, bundle).log["result"]["reason"])
    except SandboxFault as fault:
        print(fault)

def forbid_new_machine_code():
    kernel = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    executable = pyseccomp.Arg(2, pyseccomp.MASKED_EQ, mmap.PROT_EXEC, mmap.PROT_EXEC)
    kernel.add_rule(pyseccomp.ERRNO(errno.EPERM), "mprotect", executable)
    kernel.load()

with Arena() as arena:
"""


def on_a_strict_host(code, *prefix):
    command = [*prefix, sys.executable, "-c", ON_A_STRICT_HOST + indent(dedent(code), "    ")]
    return subprocess.check_output(command, text=True).splitlines()


def test_where_the_temporary_disk_is_noexec_modules_play_and_a_library_is_our_fault(temporary):
    require("bubblewrap")
    mount = 'mount -t tmpfs -o noexec none "$TMPDIR" && exec "$@"'
    code = """
    tell(wasm_bot())
    tell(loads("import ctypes; ctypes.CDLL('./own.so')", {"own.so": b"\\x7fELF"}))
    """
    module, library = on_a_strict_host(code, "unshare", "-rm", "sh", "-c", mount, "sh")
    assert module == "countries"
    assert "mounted noexec" in library


def test_a_host_that_runs_no_new_machine_code_costs_no_module_its_match():
    require()
    code = """
    tell(wasm_bot())
    arena._launcher._servers.pop(Preload("wasm")).close()
    forbid_new_machine_code()
    tell(wasm_bot())
    tell(wasm_bot(text="not compiled yet"))
    """
    before, compiled, new = on_a_strict_host(code)
    assert before == "countries"
    assert compiled.startswith("A process failed before its bot's first line")
    assert new.startswith("This machine cannot compile WebAssembly")


def test_a_bot_may_sync_its_own_core_as_wasmtime_does_on_arm_and_no_other(arena):
    import pyseccomp

    number = pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, "membarrier")
    code = (
        f"import ctypes\nprint(*(ctypes.CDLL(None).syscall({number}, c, 0) for c in (64, 32, 1)))"
    )
    assert output_of(arena, loads(code)) == "0 0 -1\n"


def test_a_bundle_is_unpacked_once_and_only_so_many_are_kept_but_all_that_are_in_use(temporary):
    def folder_of(bundle):
        with cache.unpacked(bundle) as files:
            return files.folder

    with closing(BundleCache()) as cache, cache.unpacked(bot(WAITS)) as in_use:
        favourite = folder_of(RANDOM)
        for number in range(300):
            folder_of(loads(f"{number}"))
            assert folder_of(RANDOM) == favourite
        assert len(list(cache.root.iterdir())) == 256
        assert in_use.folder.exists()


def test_a_stored_bundle_is_fetched_once_for_all_its_matches(arena):
    bundle, fetched = loads("'stored'"), []
    stored = StoredBundle(bundle.sha256, lambda: fetched.append(True) or bundle)
    for _ in range(2):
        assert play(arena, stored, stored).log["players"] == [{"sha256": bundle.sha256}] * 2
    assert len(fetched) == 1


def test_two_matches_never_claim_one_core_and_each_gives_its_core_back(tmp_path, monkeypatch):
    def lock_of_our_own(core):
        """Other tests' matches may hold the machine's locks, and then nothing would be pinned."""
        (tmp_path / core.name).mkdir(exist_ok=True)
        return try_lock(tmp_path / core.name)

    require()
    monkeypatch.setattr("bots.sandbox.cores.try_lock", lock_of_our_own)
    allowed = os.sched_getaffinity(0)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process, ThreadPoolExecutor() as pool:
        pool.submit(int).result()
        first, second = CorePin(), CorePin()
        first.claim([process.pid])
        mine = os.sched_getaffinity(0)
        assert os.sched_getaffinity(process.pid) == mine
        theirs = pool.submit(lambda: second.claim([]) or os.sched_getaffinity(0)).result()
        assert len(mine) == len(theirs) == 1
        assert mine != theirs or mine == allowed
        pool.submit(second.release).result()
        first.release()
        assert os.sched_getaffinity(0) == os.sched_getaffinity(process.pid) == allowed

        first.claim([process.pid])
        mine = os.sched_getaffinity(0)
        assert len(mine) == 1
        first.send_away()
        first.release()
        assert os.sched_getaffinity(process.pid) == (allowed - mine or allowed)
        assert os.sched_getaffinity(0) == allowed
