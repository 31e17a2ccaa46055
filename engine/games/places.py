"""Where this project keeps the files that its own games declare. The engine never reads them."""

from pathlib import Path

_ROOT = Path(__file__).parents[2]

HOUSE = _ROOT / "bots" / "house"
DRAWINGS = _ROOT / "ladder" / "viewer" / "static" / "viewer" / "games"
# A wheel carries the manual inside `ladder`, and a checkout has it at the top.
_PACKED_MANUAL = _ROOT / "ladder" / "manual"
MANUAL = _PACKED_MANUAL if _PACKED_MANUAL.is_dir() else _ROOT / "docs"
