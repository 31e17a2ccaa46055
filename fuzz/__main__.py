"""`python -m fuzz TARGET CORPUS [libFuzzer's options]`."""

import sys
from importlib import import_module
from pathlib import Path

import atheris

TARGETS = ("uploads", "logs", "pipe")


def main() -> None:
    if len(sys.argv) < 3 or sys.argv[1] not in TARGETS:
        sys.exit(f"Usage: python -m fuzz {'|'.join(TARGETS)} CORPUS [libFuzzer's options]")
    name, corpus = sys.argv.pop(1), Path(sys.argv[1])
    with atheris.instrument_imports(include=["bots", "engine", "ladder", "zipfile"]):
        target = import_module(f"fuzz.{name}")
    if corpus.is_dir() and not any(corpus.iterdir()):
        for number, seed in enumerate(target.seeds()):
            (corpus / f"seed-{number}").write_bytes(seed)
    atheris.Setup(sys.argv, target.check)
    atheris.Fuzz()


main()
