"""Trains a game's net by self-play: python -m bench.training GAME FILE.npz"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np

# The matches that made each released net, with seed 1.
MATCHES = {"nine-nations": 400_000, "vanguard": 150_000}


def train(game: str, seed: int, matches: int) -> bytes:
    """Compile the game's trainer and run it. Its progress goes to standard error."""
    source = Path(__file__).with_name(game.replace("-", "_") + ".c")
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "trainer")
        flags = ["-O3", "-march=native", "-ffast-math"]
        subprocess.run(["cc", *flags, source, "-o", program, "-lm"], check=True)
        return subprocess.check_output([program, str(seed), str(matches)])


def save(trained: bytes, file: Path) -> None:
    """Store what a trainer wrote as a `weights.npz` for `master`, in half precision."""
    rows, dense, wide, narrow = np.frombuffer(trained, np.int32, 4)
    shapes = {
        "rows": (rows, wide),
        "dense": (dense, wide),
        "bias": (wide,),
        "middle": (wide, narrow),
        "middle_bias": (narrow,),
        "last": (narrow,),
        "last_bias": (1,),
    }
    numbers = np.frombuffer(trained, np.float32, offset=16).astype(np.float16)
    parts = np.split(numbers, np.cumsum([np.prod(shape) for shape in shapes.values()])[:-1])
    arrays = {name: part.reshape(shapes[name]) for name, part in zip(shapes, parts, strict=True)}
    np.savez_compressed(file, allow_pickle=False, **arrays)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=MATCHES)
    parser.add_argument("file", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--matches", type=int)
    given = parser.parse_args()
    save(train(given.game, given.seed, given.matches or MATCHES[given.game]), given.file)
