"""Run the named benchmarks, or all that are timed, and print the figures as a Markdown table.

`ratings`, `house`, `analyst`, `habits` and `tuning` measure quality, so they run only by name.
"""

import os
import sys
from importlib import import_module

TIMED = (
    *("playouts", "sandbox", "webassembly", "luck", "service", "storing", "large_ladder"),
    *("classroom", "tables", "laptop", "commands", "replay", "pages", "pairing", "bracket"),
    *("shares", "class_list", "sandbox_shapes", "connected", "course", "similarity", "editor"),
    *("apart", "scaling"),
)

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in every process of a site
print("| what | measured | target |\n|---|---|---|")
for name in sys.argv[1:] or TIMED:
    for figure in import_module(f"bench.{name}").measure():
        print(figure, flush=True)
