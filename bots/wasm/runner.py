"""The runner of a WebAssembly bot. The module has the loop; this answers its reads and writes."""

import ctypes
import os
import reprlib
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from wasmtime import Func, Instance, Module, Store, Trap, WasmtimeError

from bots.answers import cure_for, legal_actions, looks_like_an_action
from bots.runner import messages
from bots.runner.pipe import RefereePipe
from bots.wasm import COMPILED, traps, wasi
from bots.wasm.compiler import machine_code, new_engine
from bots.wasm.files import Files
from bots.wasm.memory import GuestMemory
from engine.referee import Forfeit

_MB = 1 << 20
_LONGEST_ANSWER = 4096
_NO_ACCESS = 0
_PRINT_ELSEWHERE = "The standard output is for actions alone: print to the standard error."
_ONE_ANSWER = (
    "Answer each turn once. Read its whole line, which can be very long, "
    "and print anything else to the standard error."
)
_ONE_LINE = (
    "Read one line and nothing past its newline, since the input never ends. "
    "Then write one action and a newline to the standard output, and flush it."
)
_ONE_GOROUTINE = (
    "No goroutine can run during a read. So read one line, write one action and a newline "
    "and flush it, all in one goroutine."
)
_TWO_HEAPS = "Its exceptions or garbage collection need a second heap, and each heap gets half."


def run(pipe: RefereePipe) -> NoReturn:
    request = messages.LOAD_OR_COMPILE.decode(pipe.receive())
    if isinstance(request, messages.Compile):
        Module(new_engine(), "(module (func))")  # fails on a host that can run no module at all
        pipe.begin()
        pipe.send_bytes(machine_code(Path(request.entry)))
        os._exit(0)
    _Bot(pipe, request).run()


class _Bot:
    """It has loaded once it first reads its input."""

    def __init__(self, pipe: RefereePipe, load: messages.Load) -> None:
        self._pipe = pipe
        self._load = load
        # Not mapped from its file, which may lie on a disk that is mounted noexec.
        with Path(COMPILED).open("rb", buffering=0) as file:
            self._heaps, compiled = ord(file.read(1)), file.readall()
        self._heap_size = load.memory_mb * _MB // self._heaps
        self._engine = new_engine(self._heap_size)
        self._module = Module.deserialize(self._engine, compiled)
        self._store = Store(self._engine)
        self._memory = GuestMemory(self._store)
        self._loaded = self._out_of_time = self._is_calling_out = self._wrote_blank = False
        self._actions: list[str] | None = None
        """Those of the decision that it has yet to answer."""
        self._input = self._output = self._last_prints = b""

    def run(self) -> NoReturn:
        store, memory, module = self._store, self._memory, self._module
        store.set_limits(memory_size=self._heap_size)
        files = Files(memory, Path.cwd(), self._read, self._write)
        system = wasi.System(memory, self._load.seed, self._exit)
        self._be_stoppable()
        self._pipe.begin()
        try:
            imports = wasi.imports_for(module, store, memory, files, system, self._calling_out)
            exports = Instance(store, module, imports).exports(store)
            memory.attach(exports)
            start = exports["_start"]
            assert isinstance(start, Func)
            start(store)
        except (Trap, WasmtimeError) as trap:
            self._die(trap=str(trap))
        self._exit(0)

    def _read(self, most: int) -> bytes:
        if not self._input:
            self._input = self._next_turn()
        taken, self._input = self._input[:most], self._input[most:]
        return taken

    def _next_turn(self) -> bytes:
        if self._actions is not None:
            cure = self._why_no_answer(self._actions)
            self._forfeit("illegal", f"the bot read on before it had answered. {cure}")
        if not self._loaded:
            self._loaded = True
            self._pipe.send(None)
        ask = messages.ASK.decode(self._pipe.receive())
        self._actions, self._last_prints, self._wrote_blank = ask.actions, b"", False
        turn = {
            "game": self._load.game,
            "seat": self._load.seat,
            "actions": ask.actions,
            "events": ask.events,
            "time_left": ask.time_left,
            "view": ask.view,
        }
        return messages.line(turn)

    def _why_no_answer(self, actions: list[str]) -> str:
        if self._output.strip():
            unfinished = reprlib.repr(self._output.decode(errors="replace"))
            return f"It wrote {unfinished} with no newline. End the line, and flush it."
        if self._wrote_blank:
            return "It wrote an empty line, so what it took for an action was empty or no string."
        if self._last_prints.decode(errors="replace").strip().rpartition("\n")[2] in actions:
            return "It wrote an action to the standard error. Answer on the standard output."
        with Path(self._load.entry).open("rb") as file:
            return _ONE_GOROUTINE if b"go:buildid" in file.read(64) else _ONE_LINE

    def _write(self, descriptor: int, data: bytes) -> None:
        if descriptor == 2:
            self._last_prints = (self._last_prints + data)[-64 * 1024 :]
            sys.stderr.buffer.write(data)
            sys.stderr.buffer.flush()
            return
        *lines, self._output = (self._output + data).split(b"\n")
        if len(self._output) > _LONGEST_ANSWER:
            lines.append(self._output)
        self._wrote_blank |= not all(map(bytes.strip, lines))
        for line in filter(bytes.strip, lines):
            self._answer(line.removesuffix(b"\r").decode(errors="replace"))

    def _answer(self, line: str) -> None:
        if self._actions is None:
            wrote = f"the bot wrote {reprlib.repr(line)} when no action was due."
            cure = _ONE_ANSWER if self._loaded else _PRINT_ELSEWHERE
            self._forfeit("illegal", f"{wrote} {cure}")
        lists_some = self._load.lists_some
        action = messages.action_to_send(line, self._actions, lists_some=lists_some)
        if action is None:
            legal = legal_actions(self._actions, lists_some=lists_some)
            cure = cure_for(line, self._actions, "item n of the turn's actions")
            if not cure and not looks_like_an_action(line, self._actions):
                cure = _PRINT_ELSEWHERE
            told = (f"the bot answered {reprlib.repr(line)}.", cure, legal)
            self._forfeit("illegal", " ".join(filter(None, told)))
        self._actions = None
        self._pipe.send(action)

    def _exit(self, status: int) -> NoReturn:
        advice = "" if status else " It must go on reading turns until the match is over."
        self._die(f"the bot exited with status {status}.{advice}")

    def _die(self, exited: str = "", trap: str = "") -> NoReturn:
        if self._out_of_time:
            self._forfeit("timeout", "the bot ran out of time.", trap)
        prints = self._last_prints.decode(errors="replace")
        if self._memory.size > 0.9 * self._heap_size or traps.ran_out_of_memory(trap, prints):
            halved = f"\n{_TWO_HEAPS}" if self._heaps > 1 else ""
            self._forfeit("memory", f"the bot ran out of memory.{halved}", trap, prints)
        self._forfeit("crash", traps.cause_of(trap, prints, exited), trap, prints)

    def _forfeit(self, reason: str, sentence: str, trap: str = "", prints: str = "") -> NoReturn:
        self._pipe.give_up(Forfeit(reason, traps.account(self._load.entry, sentence, trap, prints)))

    @contextmanager
    def _calling_out(self) -> Iterator[None]:
        """While we work on the module's memory, it must not be taken away."""
        self._is_calling_out = True
        try:
            if self._out_of_time:
                self._die()
            yield
        finally:
            self._is_calling_out = False

    def _be_stoppable(self) -> None:
        """Let the referee's signal find out where a bot that is out of time has got to.

        Python's own handlers wait until the module calls out, and wasmtime's interruption would
        slow every loop. So a C handler takes the module's memory away, and its next access traps.
        """
        if sys.platform == "win32":
            return
        libc = ctypes.CDLL(None)

        def stop(_signal: int) -> None:
            self._out_of_time = True
            if self._is_calling_out:
                self._die()
            address, size = self._memory.span
            libc.mprotect(ctypes.c_void_p(address), ctypes.c_size_t(size), _NO_ACCESS)

        self._stop = ctypes.CFUNCTYPE(None, ctypes.c_int)(stop)
        libc.signal(signal.SIGXCPU, self._stop)
