"""Source code without what is easily changed: names, values, comments and layout.

It is split by patterns of our own, which take linear time on any text. Pygments' do not.
"""

import builtins
import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

NAME, VALUE = "name", "value"

_PYTHON = r"""
    (?P<comment> \#.* | \\\n )
  | (?P<value> [rbfuRBFU]{0,2} (?: "{3} (?: [^"\\] | \\[\s\S] | "(?!"") )*+ (?:"{3})?
                                 | '{3} (?: [^'\\] | \\[\s\S] | '(?!'') )*+ (?:'{3})?
                                 | " (?: [^"\\\n] | \\[\s\S] )*+ "?
                                 | ' (?: [^'\\\n] | \\[\s\S] )*+ '? )
             | \d[\w.]* )
  | (?P<word> \w+ ) | (?P<end> [\n;] ) | (?P<open> [(\[{] ) | (?P<close> [)\]}] ) | \S
"""
_LIKE_C = r"""
    (?P<comment> //.* | /\* (?: [^*] | \*(?!/) )*+ (?:\*/)? )
  | (?P<value> " (?: [^"\\\n] | \\[\s\S] )*+ "? | '\\?.' | \d[\w.]* )
  | (?P<word> \w+ ) | (?P<end> [\n;] ) | (?P<open> [(\[] ) | (?P<close> [)\]] ) | \S
"""
_C_KEYWORDS = {
    *("break", "case", "const", "continue", "else", "enum", "fn", "for", "func", "if", "impl"),
    *("let", "loop", "match", "mut", "range", "return", "static", "struct", "switch", "while"),
}
# Where one of these is called, it is the language's own, and so cannot have been renamed.
_BUILT_IN = {name for owner in (builtins, dict, list, set, str) for name in dir(owner)}
_IMPORTS = {"import", "from"}

_LANGUAGES = {".py": (re.compile(_PYTHON, re.VERBOSE), set(keyword.kwlist))} | dict.fromkeys(
    (".c", ".h", ".cc", ".cpp", ".hpp", ".rs", ".go", ".zig"),
    (re.compile(_LIKE_C, re.VERBOSE), _C_KEYWORDS),
)


@dataclass(slots=True)
class Statement:
    is_indented: bool
    tokens: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    """Of each token, from 0."""
    names: list[str] = field(default_factory=list)
    """What each NAME was."""


def is_source(file: str) -> bool:
    return PurePosixPath(file).suffix in _LANGUAGES


def statements(file: str, text: str) -> list[Statement]:
    """All but imports and docstrings."""
    return [
        each
        for each in _split(file, text)
        if set(each.tokens) - {VALUE} and each.tokens[0] not in _IMPORTS
    ]


def _split(file: str, text: str) -> Iterator[Statement]:
    pattern, keywords = _LANGUAGES[PurePosixPath(file).suffix]
    current: Statement | None = None
    line = 0
    brackets: list[bool] = []  # for each that is open, whether it is kept
    may_call = False
    for found in pattern.finditer(text):
        kind, token, at = found.lastgroup, found[0], line
        line += token.count("\n")
        if kind == "end" and current and not brackets:
            yield current
            current, may_call = None, False
        if kind in ("end", "comment"):
            continue
        if current is None:
            current = Statement(is_indented=text[found.start() - 1 : found.start()] in (" ", "\t"))
        is_name = kind == "word" and token not in keywords
        is_grouping, may_call = token == "(" and not may_call, is_name or kind == "close"
        if is_name:
            if not (token in _BUILT_IN and text.startswith("(", found.end())):
                current.names.append(f".{token}" if current.tokens[-1:] == ["."] else token)
                token = NAME
        elif kind == "value":
            token = VALUE
            if current.tokens[-2:] == [VALUE, ","]:  # or all tables of numbers would be alike
                del current.tokens[-2:], current.lines[-2:]
        elif kind == "open":
            brackets.append(not is_grouping)  # which anyone can add
            if is_grouping:
                continue
        elif kind == "close":
            if current.tokens[-1:] == [","]:  # formatters add these
                del current.tokens[-1], current.lines[-1]
            if brackets and not brackets.pop():
                continue
        current.tokens.append(token)
        current.lines.append(at)
    if current:
        yield current
