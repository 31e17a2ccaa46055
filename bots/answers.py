"""What to tell the owner of a bot whose answer is no legal action, in any language."""

import re
import reprlib
from collections.abc import Sequence
from numbers import Integral

from engine.state import LONGEST_STEP

_LONGEST_READ = 2 * LONGEST_STEP
_WORD = re.compile(r"[^\W\d_]+|\d+")


def refused(answer: object, actions: Sequence[str], *, lists_some: bool) -> str:
    """What to tell the owner of a bot whose answer the referee would not take."""
    refusal = f"The bot answered {reprlib.repr(answer)}, which the rules refuse."
    legal = legal_actions(actions, lists_some=lists_some)
    return " ".join(filter(None, (refusal, cure_for(answer, actions), legal)))


def legal_actions(actions: Sequence[str], *, lists_some: bool) -> str:
    """What a bot could have answered."""
    listed = ", ".join(actions)
    if not lists_some:
        return f"The legal actions were: {listed}."
    return (
        f"Some legal actions were: {listed}. The game's rules say which others it accepts. "
        f"Each is one line of up to {LONGEST_STEP:,} characters."
    )


def cure_for(answer: object, actions: Sequence[str], by_index: str = "turn.actions[n]") -> str:
    """How an answer that hints at an action should have been given. Empty if it hints at none."""
    if isinstance(answer, str):
        text = str.strip(answer)[:_LONGEST_READ]
    elif isinstance(answer, Integral) and not isinstance(answer, bool):
        text = str(int(answer)) if abs(int(answer)) < 10**18 else ""
    elif isinstance(answer, tuple | list | dict | set | bytes):
        text = reprlib.repr(answer)
    else:
        return ""
    if re.fullmatch(r"-?\d+", text):
        return _for_a_number(text, actions, by_index)
    if len(whole := [action for action in actions if _is_quoted_in(text, action)]) == 1:
        return f"Give the action alone, with no quotes, brackets or other words: {whole[0]}."
    if len(whole) > 1:
        return "Give one of the actions, not several."
    if len(text) > 2 and text[0] == text[-1] == '"':
        return "Give the action without quotes."
    words = _words(text)
    parts = [action for action in actions if words and _has_in_a_row(_words(action), words)]
    alike = [action for action in actions if sorted(_words(action)) == sorted(words)] or parts
    if len(alike) == 1:
        return f"If you mean {alike[0]!r}, give exactly that text."
    return f"Give a whole action, such as {parts[0]!r}." if parts else ""


def looks_like_an_action(line: str, actions: Sequence[str]) -> bool:
    return _words(line)[:1] in (_words(action)[:1] for action in actions)


def _for_a_number(number: str, actions: Sequence[str], by_index: str) -> str:
    """Where actions are told apart by one number, such as a column's, it is seldom an index."""
    numbers = {action: re.findall(r"\d+", action) for action in actions}
    numbered = {found[0]: action for action, found in numbers.items() if len(found) == 1}
    if 2 * len(numbered) <= len(actions):
        return f"Give the action itself, {by_index}, not its index n."
    if number in numbered:
        return f"An action is text. If {number} means {numbered[number]!r}, give that."
    return f"An action is text, such as {next(iter(numbered.values()))!r}."


def _is_quoted_in(text: str, action: str) -> bool:
    """Or else it follows a label, as in `move: roll`."""
    return any(f"{mark}{action}{mark}" in text for mark in "\"'") or text.endswith(f": {action}")


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _has_in_a_row(words: list[str], part: list[str]) -> bool:
    return f" {' '.join(part)} " in f" {' '.join(words)} "
