"""Checks a module, and turns it into machine code."""

import os
from pathlib import Path

from wasmtime import Config, Engine, FuncType, MemoryType, Module, WasmtimeError

from bots.wasm import LARGEST_COMPILED_MB, LARGEST_MODULE_MB, wasi
from engine.referee import Forfeit

_MB = 1 << 20
_CORE_MODULE = b"\0asm\1\0\0\0"
_BUILD_FOR_WASI = "Build it as a program for WASI preview 1, whose target is often called wasip1."
_IMPORTS_SHOWN = 5


def new_engine(heap_size: int = 0) -> Engine:
    """Code from one of these runs in any other. Each heap reserves `heap_size` bytes to grow in."""
    # Only this variable makes a trap name files and lines.
    os.environ["WASMTIME_BACKTRACE_DETAILS"] = "1"
    config = Config()
    # The sandbox allows no threads and no nameless files.
    config.parallel_compilation = config.memory_init_cow = config.wasm_threads = False
    config.wasm_multi_memory = config.wasm_memory64 = config.native_unwind_info = False
    # Each access is checked, in place of the usual 4 GB of guard pages, which the process's limit
    # on memory could not tell from memory. Spectre would find nothing here that is not the bot's.
    config.memory_reservation = 0
    config.memory_reservation_for_growth = heap_size
    config.memory_guard_size = 64 * 1024
    config.cranelift_flag_set("enable_heap_access_spectre_mitigation", "false")
    config.max_wasm_stack = 2 * _MB
    config.wasm_relaxed_simd_deterministic = True
    return Engine(config)


def machine_code(entry: Path) -> bytearray:
    """A byte that says how many heaps must share the bot's memory, and then the code.

    Raises Forfeit, with the cause and the cure, for a module that could never play.
    """

    def refusal(why: str) -> Forfeit:
        return Forfeit("crash", f"{entry.name} {why}")

    smaller = "Build it optimised, and keep large data in files beside it."
    if (size := entry.stat().st_size) > LARGEST_MODULE_MB * _MB:
        raise refusal(f"has {size / _MB:.1f} MB. The limit is {LARGEST_MODULE_MB} MB. {smaller}")
    binary = entry.read_bytes()
    if not binary.startswith(_CORE_MODULE):
        what = "a component" if binary.startswith(b"\0asm\x0d") else "not a WebAssembly module"
        raise refusal(f"is {what}. {_BUILD_FOR_WASI}")
    try:
        module = Module(new_engine(), binary)
    except WasmtimeError as error:
        cause = str(error).strip().splitlines()[-1].strip()
        raise refusal(f"is damaged, or uses a feature that bots lack: {cause}.") from None
    if fault := _fault_in(module):
        raise refusal(f"{fault}. {_BUILD_FOR_WASI}")
    code = module.serialize()
    if len(code) > LARGEST_COMPILED_MB * _MB:
        raise refusal(f"compiles to more than {LARGEST_COMPILED_MB} MB. {smaller}")
    code.insert(0, 1 if _has_one_heap(binary) else 2)
    return code


def _has_one_heap(binary: bytes) -> bool:
    """Wasmtime keeps exceptions and collected objects in a heap beside the module's memory."""
    config = Config()
    config.parallel_compilation = config.wasm_gc = config.wasm_exceptions = False
    try:
        Module.validate(Engine(config), binary)
    except WasmtimeError:
        return False
    return True


def _fault_in(module: Module) -> str:
    lacking = [f"{each.module}.{each.name}" for each in module.imports if not wasi.offers(each)]
    if lacking:
        more = ", and more" if lacking[_IMPORTS_SHOWN:] else ""
        return f"imports what a bot cannot have: {', '.join(lacking[:_IMPORTS_SHOWN])}{more}"
    exports = {each.name: each.type for each in module.exports}
    start = exports.get("_start")
    if not isinstance(start, FuncType) or start.params:
        return "has no function _start(), so it is a library"
    if not isinstance(exports.get("memory"), MemoryType):
        return "does not export its memory"
    return ""
