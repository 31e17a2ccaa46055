"""WebAssembly bots. See docs/webassembly.md.

Only this module and `starters` are for the referee's process. The rest load wasmtime, and run in a
confined process, as the runner of a Python bot does.
"""

COMPILED = ".compiled"
"""The file in a bot's folder that gets its machine code."""

LARGEST_MODULE_MB = 16
LARGEST_COMPILED_MB = 96
COMPILE_SECONDS = 60
COMPILER_MB = 1024
RUNTIME_MB = LARGEST_COMPILED_MB + 32
"""What a bot's process may take beside the bot's own memory."""
