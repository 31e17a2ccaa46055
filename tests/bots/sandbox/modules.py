"""Small WebAssembly bots, written in its text format so that no compiler is needed."""

from wasmtime import wat2wasm

from bots.bundle import Bundle

CALLS = {
    "fd_read": "i32 i32 i32 i32",
    "fd_write": "i32 i32 i32 i32",
    "path_open": "i32 i32 i32 i32 i32 i64 i64 i32 i32",
    "path_unlink_file": "i32 i32 i32",
    "sock_accept": "i32 i32 i32",
    "environ_sizes_get": "i32 i32",
    "poll_oneoff": "i32 i32 i32 i32",
    "random_get": "i32 i32",
    "clock_time_get": "i32 i64 i32",
    "fd_readdir": "i32 i32 i32 i64 i32",
    "fd_filestat_get": "i32 i32",
}
# Addresses: 0 is an iovec, 8 a call's result, 16 scratch, 256 the text, and 1024 the turn.
TEMPLATE = """
(module
  {imports}
  (import "wasi_snapshot_preview1" "proc_exit" (func $proc_exit (param i32)))
  (memory (export "memory") {pages})
  (data (i32.const 256) "{text}")
  (global $size (mut i32) (i32.const 0))
  {more}

  (func $point (param $at i32) (param $size i32)
    (i32.store (i32.const 0) (local.get $at))
    (i32.store (i32.const 4) (local.get $size)))
  (func $write (param $fd i32) (param $at i32) (param $size i32)
    (call $point (local.get $at) (local.get $size))
    (drop (call $fd_write (local.get $fd) (i32.const 0) (i32.const 1) (i32.const 8))))
  (func $read (param $fd i32)
    (call $point (i32.const 1024) (i32.const 60000))
    (drop (call $fd_read (local.get $fd) (i32.const 0) (i32.const 1) (i32.const 8)))
    (global.set $size (i32.load (i32.const 8))))
  (func $print_what_was_read (call $write (i32.const 2) (i32.const 1024) (global.get $size)))
  (func $write_text (param $fd i32)
    (call $write (local.get $fd) (i32.const 256) (i32.const {size})))
  (func $print_number (param $number i32)
    (i32.store8 (i32.const 16)
      (i32.add (i32.const 48) (i32.div_u (local.get $number) (i32.const 10))))
    (i32.store8 (i32.const 17)
      (i32.add (i32.const 48) (i32.rem_u (local.get $number) (i32.const 10))))
    (call $write (i32.const 2) (i32.const 16) (i32.const 2)))
  (func $open_text (param $how i32) (param $rights i64) (result i32)
    (call $path_open (i32.const 3) (i32.const 0) (i32.const 256) (i32.const {size})
      (local.get $how) (local.get $rights) (i64.const 0) (i32.const 0) (i32.const 8)))

  (func $find (param $at i32) (param $byte i32) (result i32)
    (loop $next
      (local.set $at (i32.add (local.get $at) (i32.const 1)))
      (br_if $next (i32.ne (i32.load8_u (local.get $at)) (local.get $byte))))
    (local.get $at))
  (func $answer_the_first_action (local $start i32) (local $end i32)
    (local.set $start (i32.add (call $find (i32.const 1024) (i32.const 91)) (i32.const 2)))
    (local.set $end (call $find (local.get $start) (i32.const 34)))
    (i32.store8 (local.get $end) (i32.const 10))
    (call $write (i32.const 1) (local.get $start)
      (i32.sub (i32.add (local.get $end) (i32.const 1)) (local.get $start))))

  (func $think {think})
  (func $main (export "_start")
    {load}
    (loop $turns
      (call $read (i32.const 0))
      (call $think)
      (call $answer_the_first_action)
      (br $turns))))
"""


def module(load="", think="", text="", pages=1, more=""):
    """A bot that runs `load` once, and `think` before each answer: the first action."""
    imports = "\n".join(
        f'(import "wasi_snapshot_preview1" "{name}" (func ${name} (param {params}) (result i32)))'
        for name, params in CALLS.items()
    )
    spelled = "".join(f"\\{byte:02x}" for byte in text.encode())
    parts = {"load": load, "think": think, "text": spelled, "size": len(text), "pages": pages}
    return bytes(wat2wasm(TEMPLATE.format(imports=imports, more=more, **parts)))


def wasm_bot(binary=None, files=(), **parts):
    return Bundle({"bot.wasm": binary or module(**parts), **dict(files)}, "bot.wasm")
