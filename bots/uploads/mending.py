"""Mends what a chat, a web page or a notebook does to code. Every line keeps its number.

Text inside strings and comments is never changed.
"""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import takewhile

from bots.uploads.intake import Intake
from bots.uploads.source import is_readable

_MOST_MENDED = 1 << 18
# Each alternative takes all that it can and cannot fail, so scanning takes linear time.
_STRING_OR_COMMENT = re.compile(
    r"""
      \#[^\n]*+
    | \"\"\"(?:[^"\\]++|\\.?|"(?!""))*+(?:\"\"\")?
    | '''(?:[^'\\]++|\\.?|'(?!''))*+(?:''')?
    | "(?:[^"\\\n]++|\\.?)*+"?
    | '(?:[^'\\\n]++|\\.?)*+'?
    | (?P<triple>[\u201c\u201d]{3})(?:[^\u201c\u201d]++|[\u201c\u201d](?![\u201c\u201d]{2}))*+
        [\u201c\u201d]{0,3}
    | (?P<double>[\u201c\u201d\u201e])[^\u201c\u201d"\n]*+[\u201c\u201d"]?
    | (?P<single>[\u2018\u2019])[^\u2018\u2019'\n]*+[\u2018\u2019']?
    """,
    re.VERBOSE | re.DOTALL,
)
_STRAIGHT = str.maketrans("\u201c\u201d\u201e\u2018\u2019", '"""\'\'')
_PLAIN = (
    dict.fromkeys([0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000], " ")
    | dict.fromkeys([0xAD, *range(0x200B, 0x2010), 0x2028, 0x2029, 0x2060, 0xFEFF], "")
    | dict.fromkeys([0x2010, 0x2011, 0x2013, 0x2212], "-")
    | {0xFEE0 + ord(mark): mark for mark in "()[]{},:;=+-*/<>!."}  # as a Chinese keyboard types
)
_FENCE = re.compile(r"\s*(?:```|~~~)+\s*(\w*)")
_PYTHON_TAGS = ("python", "python3", "py")
# What a chat shows above a block of code: its language, and the words on its buttons.
_CHAT_HEADING = re.compile(r"(?i)\s*+python3?+(?:\s*+(?:copy|code|edit|run)){0,4} *+\n")
_FOR_THE_NOTEBOOK = re.compile(
    r"(\w+ *= *)?[!%][^=]|get_ipython\(\)\.|pip3? install |[\w.]+\?\?? *$"
)
# The code that these magics wrap is still part of the program.
_WRAPPED = (
    (re.compile(r"%time +(.+)"), r"\1"),
    (re.compile(r"get_ipython\(\)\.run_line_magic\('time', (.+)\)"), r"exec(\1)"),
    (
        re.compile(
            r"get_ipython\(\)\.run_cell_magic\('(?:time|capture|writefile)', '[^']*', (.+)\)"
        ),
        r"exec(\1)",
    ),
)


@dataclass(frozen=True)
class Mend:
    line: int
    """The first that it changed."""
    what: str


class Mending:
    """Mends the sources that cannot run as they are. One that works is never touched."""

    def __init__(self, intake: Intake) -> None:
        self._draft = intake
        self._room = _MOST_MENDED
        self._before: dict[str, bytes] = {}
        self._mends: dict[str, list[Mend]] = {}

    def mend_all(self) -> None:
        intake, mended = self._draft, {}
        for name in sorted(intake.outlines.keys() - self._mends.keys(), key=len):
            source, outline = intake.files[name], intake.outlines[name]
            cannot_run = outline.error or outline.needs_ipython or _has_chat_heading(source)
            if cannot_run and len(source) <= self._room and is_readable(source):
                self._room -= len(source)
                text, self._mends[name] = mend(source.decode())
                if self._mends[name]:
                    self._before[name], mended[name] = source, text.encode()
        intake.write(mended)

    def keep_only(self, used: Collection[str]) -> None:
        """Tell of the mends to the modules that the bot uses, and undo the others."""
        intake = self._draft
        for name in sorted(intake.outlines):
            if name not in used:
                intake.files[name] = self._before.get(name, intake.files[name])
                continue
            for each in self._mends.get(name, ()):
                intake.notice(f"{intake.place(name, each.line)}: {each.what}")


def mend(text: str) -> tuple[str, list[Mend]]:
    """The text without the usual damage, and what was done to it."""
    mends = []
    for repair, what in _REPAIRS:
        before, text = text, repair(text)
        pairs = enumerate(zip(before.split("\n"), text.split("\n"), strict=True), start=1)
        if changed := [number for number, (old, new) in pairs if old != new]:
            more = f" ({len(changed)} lines in all)" if len(changed) > 1 else ""
            mends.append(Mend(changed[0], f"{what}{more}."))
    return text, mends


def _has_chat_heading(source: bytes) -> bool:
    """The word `python` on a line of its own compiles, although it cannot run."""
    return bool(_CHAT_HEADING.match(source[:200].decode(errors="replace")))


def _masked(text: str) -> str:
    """The same length of text, where strings and comments are blank and break no line."""
    code = _STRING_OR_COMMENT.sub(lambda found: "\0" * len(found[0]), text)
    return code.replace("\\\n", "\0\0")


def _lines(text: str) -> Iterator[tuple[str, str]]:
    """Each line with its mask. A string of several lines stays in the line that begins it."""
    start = 0
    for mask in _masked(text).split("\n"):
        yield text[start : start + len(mask)], mask
        start += len(mask) + 1


def _as_comment(line: str) -> str:
    return "\n".join(f"# {part}" if part.strip() else part for part in line.split("\n"))


def _without_chat_heading(text: str) -> str:
    heading = _CHAT_HEADING.match(text)
    return _as_comment(heading[0]) + text[heading.end() :] if heading else text


def _without_fences(text: str) -> str:
    lines = [(line, _FENCE.match(mask)) for line, mask in _lines(text)]
    tags = [fence[1].lower() for _, fence in lines if fence]
    wanted = _PYTHON_TAGS if set(tags) & set(_PYTHON_TAGS) else ("",)
    # A copy often begins just inside the fence.
    above = takewhile(lambda pair: not pair[1], lines)
    only_closes = tags == [""] and any(line.startswith("def ") for line, _ in above)
    fenced = is_code = not tags or only_closes
    kept = []
    for line, fence in lines:
        if fence:
            fenced = not fenced
            is_code = fenced and fence[1].lower() in wanted
        kept.append(line if is_code and not fence else _as_comment(line))
    return "\n".join(kept)


def _with_straight_quotes(text: str) -> str:
    def straighten(found: re.Match[str]) -> str:
        if not found.lastgroup or len(found[0]) < 2 * (size := len(found[found.lastgroup])):
            return found[0]
        opening, inside, closing = found[0][:size], found[0][size:-size], found[0][-size:]
        return opening.translate(_STRAIGHT) + inside + closing.translate(_STRAIGHT)

    return _STRING_OR_COMMENT.sub(straighten, text)


def _with_plain_characters(text: str) -> str:
    pieces, start = [], 0
    for found in _STRING_OR_COMMENT.finditer(text):
        pieces += [text[start : found.start()].translate(_PLAIN), found[0]]
        start = found.end()
    return "".join(pieces) + text[start:].translate(_PLAIN)


def _without_notebook_commands(text: str) -> str:
    kept, depth = [], 0
    for line, mask in _lines(text):
        if depth <= 0 and _FOR_THE_NOTEBOOK.match(mask.lstrip(" \t")):
            command = line.lstrip(" \t")
            kept.append(
                line.removesuffix(command) + _in_place_of(command, indented=command != line)
            )
        else:
            depth += sum(map(mask.count, "([{")) - sum(map(mask.count, ")]}"))
            kept.append(line)
    return "\n".join(kept)


def _in_place_of(command: str, *, indented: bool) -> str:
    for pattern, replacement in _WRAPPED:
        if found := pattern.fullmatch(command):
            return found.expand(replacement)
    return ("pass  " if indented else "") + _as_comment(command)


def _without_margin(text: str) -> str:
    lines = list(_lines(text))
    code = [mask for _, mask in lines if mask.strip("\0 \t")]
    margin = min((len(mask) - len(mask.lstrip(" ")) for mask in code), default=0)
    return "\n".join(line.removeprefix(" " * margin) for line, _ in lines)


_REPAIRS: tuple[tuple[Callable[[str], str], str], ...] = (
    (_without_chat_heading, "left out the heading that a chat puts above code"),
    (_without_fences, "left out the Markdown fence, and any text around the code"),
    (_with_straight_quotes, "made curly quotes straight"),
    (_with_plain_characters, "replaced invisible spaces or look-alike marks with plain ones"),
    (_without_margin, "removed the indent that every line had"),
    (_without_notebook_commands, "left out a notebook's command, such as !pip or %time"),
)
