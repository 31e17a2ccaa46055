"""Run the named benchmarks, or all of them, and print the figures as a Markdown table."""

import sys
from importlib import import_module

BENCHMARKS = (
    *("playouts", "sandbox", "webassembly", "commands", "ratings", "pairing", "bracket"),
    *("service", "laptop", "classroom", "tables", "pages"),
)

print("| what | measured | target |\n|---|---|---|")
for name in sys.argv[1:] or BENCHMARKS:
    for figure in import_module(f"bench.{name}").measure():
        print(figure, flush=True)
