"""Tries on this machine what real bots do, for `escalera doctor`."""

from bots.arena import Arena, SandboxFault
from bots.bundle import Bundle
from bots.limits import Clock, Limits
from bots.sandbox.bundle_cache import native_problem
from engine import Game
from engine.referee import Forfeit, Referee

__all__ = ["native_problem", "python_problem", "wasm_problem"]

_UNHURRIED = Limits(Clock(load=60, bank=60))

# None of these is loaded before a bot is confined, and each comes from another place on the disk.
_PYTHON_BOT = b"""\
import sqlite3
import numpy.fft
import engine

open(engine.__file__).close()
open("data.txt").close()
numpy.fft.fft([1, 2])

def act(turn):
    if engine.load_game(turn.game).can_sample:
        turn.sample_state()
    return turn.actions[0]
"""
_WAITS_FOR_A_TURN = """
(module
  (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 4) "\\01")
  (func (export "_start")
    (drop (call $read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 8)))))
"""


def python_problem(arena: Arena, game: Game) -> str:
    """Why a sound Python bot cannot make a decision in that game. Empty if it can."""
    return _problem(arena, game, Bundle({"bot.py": _PYTHON_BOT, "data.txt": b""}), decide=True)


def wasm_problem(arena: Arena, game: Game) -> str:
    """Why a sound WebAssembly bot cannot be compiled and started. Empty if it can."""
    try:
        from wasmtime import wat2wasm
    except (ImportError, OSError, RuntimeError) as error:
        return f"The package wasmtime does not load: {error}"
    bundle = Bundle({"bot.wasm": bytes(wat2wasm(_WAITS_FOR_A_TURN))}, "bot.wasm")
    return _problem(arena, game, bundle, decide=False)


def _problem(arena: Arena, game: Game, bundle: Bundle, *, decide: bool) -> str:
    referee = Referee.resume(game, "doctor")
    try:
        with arena.seat(game, bundle, referee.actor or 0, referee.seed, _UNHURRIED) as bot:
            try:
                bot.load()
                if decide:
                    bot.take_turn(referee)
            except Forfeit:
                return bot.report().error.partition("\n")[0]
    except SandboxFault as fault:
        return str(fault)
    return ""
