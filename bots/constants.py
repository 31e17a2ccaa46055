"""A bot's top-level constants: finding them, and giving them other values. Runs none of its code.

The source itself is changed, so whatever the bot works out from a constant follows the new value,
and a site that is sent the result needs to know nothing of this.
"""

import ast
import math
import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

from bots.bundle import Bundle

AnyBundle = TypeVar("AnyBundle", bound=Bundle)

_NEXT_NAME = re.compile(r",(?=\s*[^\W\d][\w./-]*\s*=)")
_WORDS = {"true": True, "false": False, "none": None}


class BadConstant(ValueError):
    """A name that the bot does not have, or a value that it cannot take."""


class _Edit(NamedTuple):
    """Replaces the bytes from `start` to `end` with `before` and then the new value."""

    start: int
    end: int
    before: str = ""


@dataclass(frozen=True)
class Constant:
    """`value` is None where the source works it out, rather than spelling it."""

    file: str
    value: object
    edits: tuple[_Edit, ...]


def find_constants(bundle: Bundle) -> dict[str, Constant]:
    """By name, the entry's first. One in another file is `config.NAME` if the name is taken."""
    found: dict[str, Constant] = {}
    for file in sorted(bundle.files, key=lambda file: (file != bundle.entry, file)):
        if file.endswith(".py"):
            for name, constant in _constants_in(file, bundle.files[file]).items():
                module = file.removesuffix(".py").replace("/", ".")
                found[f"{module}.{name}" if name in found else name] = constant
    return found


def constant_named(constants: Mapping[str, Constant], name: str) -> Constant:
    if name in constants:
        return constants[name]
    if not constants:
        raise BadConstant(f"There is no constant {name}: this bot has no top-level constants.")
    known = (
        f"{each}={constant.value}" if isinstance(constant.value, int | float) else each
        for each, constant in constants.items()
    )
    raise BadConstant(f"There is no constant {name}. There are: {', '.join(known)}.")


def with_constants(bundle: AnyBundle, values: Mapping[str, str]) -> AnyBundle:
    """The bundle with these values, each as a person would type it. No line of it moves."""
    constants = find_constants(bundle)
    changes = []
    for name, text in values.items():
        constant = constant_named(constants, name)
        source = ascii(read_value(name, text, constant.value))
        changes += [(edit, constant.file, source) for edit in constant.edits]
    files = dict(bundle.files)
    for (start, end, before), file, source in sorted(changes, reverse=True):
        if line_ends := "\n" * files[file].count(b"\n", start, end):
            source = f"({source}{line_ends})"
        files[file] = files[file][:start] + (before + source).encode() + files[file][end:]
    return replace(bundle, files=files)


def parse_values(text: str) -> dict[str, str]:
    """Read `HASTE=0.8,WEIGHTS=(1,2)`."""
    values: dict[str, str] = {}
    for part in _NEXT_NAME.split(text):
        name, _, value = map(str.strip, part.partition("="))
        if not name or not value:
            raise BadConstant(f"Write NAME=VALUE after the @, not {part!r}.")
        if name in values:
            raise BadConstant(f"{name} is given twice.")
        values[name] = value
    return values


def read_value(name: str, text: str, old: object) -> object:
    """What a constant that is now `old` becomes, if a person types that."""
    try:
        new: Any = _WORDS[text.lower()] if text.lower() in _WORDS else ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        new = text
    if isinstance(old, str):
        return new if isinstance(new, str) else text
    if isinstance(old, bool) and new not in (True, False):
        raise BadConstant(f"{name} is True or False, not {text}.")
    if type(old) in (int, float):
        if type(new) not in (int, float) or not abs(new) < 1e300:
            raise BadConstant(f"{name} is a number, such as {old}, and {text} is not one.")
        return float(new) if isinstance(old, float) else new
    if new is text or (isinstance(new, float) and math.isinf(new)):
        raise BadConstant(f"{name} needs a plain Python value, such as 0.5 or (1, 2), not {text}.")
    return new


def _constants_in(file: str, source: bytes) -> dict[str, Constant]:
    """Names in capitals, and any other that is given a plain number, truth value or text."""
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(source)
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return {}  # a file that the bot never imports may hold anything
    line_starts = [0, 0, *(line_end.end() for line_end in re.finditer(b"\n", source))]
    found: dict[str, Constant] = {}
    for statement in module.body:
        for name, node, is_alone in _assignments(statement):
            value = _spelled(node)
            is_plain = isinstance(value, int | float | str) and not name.startswith("__")
            if not (name.isupper() or is_plain or name in found):
                continue
            if is_alone:
                edit = _Edit(line_starts[node.lineno] + node.col_offset, _end(node, line_starts))
            else:
                end = _end(statement, line_starts)
                edit = _Edit(end, end, f"; {name} = ")
            earlier = found[name].edits if name in found else ()
            found[name] = Constant(file, value if is_alone or is_plain else None, (*earlier, edit))
    return found


def _assignments(statement: ast.stmt) -> Iterator[tuple[str, ast.expr, bool]]:
    """Each name, the expression that it comes from, and whether that is this name's alone."""
    match statement:
        case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
            yield name, value, True
        case ast.Assign(targets=targets, value=value):
            for target in targets:
                yield from _unpacked(target, value, is_alone=len(targets) == 1)


def _unpacked(
    target: ast.expr, value: ast.expr, *, is_alone: bool
) -> Iterator[tuple[str, ast.expr, bool]]:
    if isinstance(target, ast.Name):
        yield target.id, value, is_alone
    elif isinstance(target, ast.Tuple | ast.List):
        parts = value.elts if isinstance(value, ast.Tuple | ast.List) else []
        has_star = any(isinstance(part, ast.Starred) for part in (*target.elts, *parts))
        matches = len(parts) == len(target.elts) and not has_star
        for at, name in enumerate(target.elts):
            part = parts[at] if matches else value
            yield from _unpacked(name, part, is_alone=is_alone and matches)


def _spelled(node: ast.expr) -> object:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError, RecursionError):
        return None


def _end(node: ast.expr | ast.stmt, line_starts: list[int]) -> int:
    return line_starts[node.end_lineno or 0] + (node.end_col_offset or 0)
