"""The games that come with Escalera. Each is a package here, written as an added game would be.

A bot in the sandbox can read a game's folder, except for `house`: its house bots and value model.
Released rules stay for good, in the package's `EARLIER_RULES`, since stored logs must verify.
"""

from pathlib import Path

BUILT_IN_NAMES = ("vanguard", "nine-nations")
PACKAGES = {name: f"{__name__}.{name.replace('-', '_')}" for name in BUILT_IN_NAMES}
HIDDEN_FROM_BOTS = tuple(Path(__file__).parent.glob("*/house"))

# What makes a game of a `.json` file.
VARIANT_READER = f"{__name__}.nine_nations.variants:from_file"
