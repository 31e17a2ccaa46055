"""A script that compiles sources, without running them, and prints an outline of each.

A few hundred bytes of nested `finally` can keep Python's compiler busy for hours, and other
sources exhaust its memory or its stack. So this is a process of its own, with a budget.
It imports nothing of Escalera's.
"""

import ast
import json
import marshal
import re
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

_SECONDS = 2
_MEMORY = 400 << 20
_OUTPUT = 2 << 20
_MOST_TEXTS = 500
_LONGEST_TEXT = 200
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
_CAN_DEFINE_ANYTHING = {"exec", "globals", "locals", "vars", "setattr", "__getattr__", "modules"}
_CAN_IMPORT_ANYTHING = {"sys.path", "sys.modules", "sys.meta_path", "site.addsitedir"}
_PLACEHOLDER = re.compile(r"\{\w*\}|%[sd]")
_WRITERS = {"save", "savez", "savez_compressed", "savetxt", "basicConfig"}


def outline(source: bytes) -> dict[str, Any]:
    """The fields of `bots.uploads.outline.Outline`."""
    try:
        tree = ast.parse(source)
        compile(source, "bot", "exec", dont_inherit=True)  # finds faults that parsing does not
    except SyntaxError as error:
        return _failure(error.lineno or _line_of_nul(source), type(error).__name__, error.msg)
    except ValueError as error:
        return _failure(_line_of_nul(source), "SyntaxError", str(error))
    nodes = list(ast.walk(tree))
    top = list(_outside_functions(tree))
    words = {getattr(node, field, None) for node in nodes for field in ("id", "attr", "name")}
    dotted = {
        f"{node.value.id}.{node.attr}"
        for node in nodes
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name)
    }
    return {
        "defines_act": any(map(_defines_act, top)),
        "may_have_act": any(map(_brings_act, nodes)) or bool(words & _CAN_DEFINE_ANYTHING),
        "inner_act": min((node.lineno for node in nodes if _is_act_function(node)), default=0),  # type: ignore[attr-defined]
        "imports": [found for node in tree.body for found in _imports(node)],
        "all_imports": sorted({name for node in nodes for _, name in _imports(node)}),
        "from_modules": sorted({name for node in nodes for name in _modules(node)}),
        "texts": _likeliest_paths(_texts(tree, source.split(b"\n"))),
        "needs_ipython": any(map(_is_ipython_command, tree.body)),
        "changes_imports": bool(dotted & _CAN_IMPORT_ANYTHING),
    }


def _failure(line: int, kind: str, message: str) -> dict[str, Any]:
    message = message[:500].encode(errors="replace").decode()
    return {"error": {"line": max(line, 1), "kind": kind, "message": message}}


def _line_of_nul(source: bytes) -> int:
    return source.count(b"\n", 0, max(source.find(b"\0"), 0)) + 1


def _outside_functions(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, _SCOPES):
            yield from _outside_functions(child)


def _is_act_function(node: ast.AST) -> bool:
    return isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name == "act"


def _defines_act(node: ast.AST) -> bool:
    if isinstance(node, ast.Name):
        return node.id == "act" and isinstance(node.ctx, ast.Store)
    return isinstance(node, _SCOPES) and getattr(node, "name", "") == "act"


def _brings_act(node: ast.AST) -> bool:
    if isinstance(node, ast.alias):
        return (node.asname or node.name) in ("act", "*")
    return isinstance(node, ast.Global) and "act" in node.names


def _imports(node: ast.AST) -> list[tuple[int, str]]:
    """The dotted names that a statement imports. A relative one begins with a dot."""
    if isinstance(node, ast.Import):
        return [(node.lineno, alias.name) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        module = "." * node.level + (f"{node.module}." if node.module else "")
        return [(node.lineno, module + alias.name) for alias in node.names]
    return []


def _modules(node: ast.AST) -> list[str]:
    if isinstance(node, ast.ImportFrom):
        return ["." * node.level + node.module] if node.module else []
    return [name for _, name in _imports(node)]


def _is_ipython_command(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython"))))):
            return True
    return False


def _texts(tree: ast.AST, lines: list[bytes]) -> Iterator[dict[str, Any]]:
    """The strings that a bot may open as it plays."""
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        pieces = _pieces(node, ast.Add)
        if len(steps := _steps_of_a_path(node)) > 1:
            if any(map(_is_string, steps)):
                yield from _text("/".join(map(_spelled, steps)), steps[0].lineno, [])
            waiting += steps
        elif any(map(_is_string, pieces)):
            spans = [span for piece in pieces if (span := _backslashed(piece, lines))]
            yield from _text("".join(map(_spelled, pieces)), pieces[0].lineno, spans)
            for piece in pieces:
                holes = piece.values if isinstance(piece, ast.JoinedStr) else [piece]
                waiting += (hole for hole in holes if not _is_string(hole))
        elif len(pieces) > 1:
            waiting += pieces
        elif not _reads_no_file(node):
            waiting += ast.iter_child_nodes(node)


def _text(value: str, line: int, spans: list[tuple[int, int, int]]) -> Iterator[dict[str, Any]]:
    if len(value) <= _LONGEST_TEXT and value.isprintable():
        yield {"line": line, "value": _PLACEHOLDER.sub("*", value), "spans": spans}


def _steps_of_a_path(node: ast.AST) -> list[ast.expr]:
    """The parts of `a / b`, of `os.path.join(a, b)` or of `Path(a, b)`."""
    match node:
        case ast.Call(ast.Attribute(attr="join" | "Path") | ast.Name("join" | "Path"), steps):
            return steps
    return _pieces(node, ast.Div)


def _pieces(node: ast.AST, operator: type[ast.operator]) -> list[ast.expr]:
    """The terms of a chain such as `a + b + c`, in order."""
    pieces = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, operator):
        pieces.append(node.right)
        node = node.left
    return [node, *reversed(pieces)] if isinstance(node, ast.expr) else []


def _is_string(node: ast.AST) -> bool:
    return isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", None), str)


def _spelled(node: ast.AST) -> str:
    if len(pieces := _pieces(node, ast.Add)) > 1:
        return "".join(map(_spelled, pieces))
    if isinstance(node, ast.JoinedStr):
        return "".join(map(_spelled, node.values))
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else "*"


def _backslashed(node: ast.expr, lines: list[bytes]) -> tuple[int, int, int] | None:
    """Where a string is written, if it has backslashes and none of them is an escape."""
    if not (runs := len(re.findall(r"\\+", _spelled(node)))) or node.lineno != node.end_lineno:
        return None
    start, end = node.col_offset, node.end_col_offset or 0
    written = b"".join(lines[node.lineno - 1 : node.lineno])[start:end]
    return (node.lineno, start, end) if len(re.findall(rb"\\+", written)) == runs else None


def _reads_no_file(node: ast.AST) -> bool:
    """A docstring, the part that runs only as a script, or a call that writes or matches text."""
    match node:
        case ast.Expr(ast.Constant()):
            return True
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()]), _, []):
            return True
        case ast.Call(ast.Name("open"), [_, ast.Constant(str(mode)), *_]):
            return mode.startswith(("w", "a", "x"))
        case ast.Call(ast.Attribute(owner, name)):
            return getattr(owner, "id", "") == "re" or name in _WRITERS
    return False


def _likeliest_paths(texts: Iterator[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each once, at its first line. One with backslashes stays wherever it is written."""
    ordered = sorted(texts, key=lambda text: -text["line"])
    once = {(text["value"], *text["spans"]): text for text in ordered}.values()
    ranked = sorted(once, key=lambda text: (not re.search(r"[./\\]", text["value"]), text["line"]))
    return ranked[:_MOST_TEXTS]


def main() -> None:
    if sys.platform == "linux":
        import resource

        limits = {resource.RLIMIT_CPU: _SECONDS, resource.RLIMIT_AS: _MEMORY}
        for kind, most in {**limits, resource.RLIMIT_CORE: 0}.items():
            with suppress(ValueError):  # the limit is lower already
                resource.setrlimit(kind, (most, most))
    room = _OUTPUT
    for name, source in marshal.loads(sys.stdin.buffer.read()):
        with suppress(MemoryError, RecursionError):
            line = json.dumps([name, outline(source)])
            if len(line) <= room:
                room -= len(line)
                print(line, flush=True)
    print(f"{time.process_time():f}", end="")


if __name__ == "__main__":
    main()
