"""Checks of input that the services of several apps share."""

import unicodedata

from engine.registry import offered_names
from ladder.core.errors import Refused


def clean_name(name: str, *, of: str, longest: int) -> str:
    """The name `of` a bot, say, with single spaces and one spelling of each accent."""
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not 1 <= len(name) <= longest:
        raise Refused(f"A {of}'s name has from 1 to {longest} characters.", field="name")
    if not name.isprintable():
        raise Refused(f"A {of}'s name cannot hold control or invisible characters.", field="name")
    return name


def check_offered(game: str) -> None:
    if game not in offered_names():
        games = ", ".join(offered_names()) or "none"
        raise Refused(f"There is no such game. The games here are: {games}.", field="game")
