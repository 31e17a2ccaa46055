"""A script that compiles sources, without running them, and prints an outline of each.

A few hundred bytes of nested `finally` can keep Python's compiler busy for hours, and other
sources exhaust its memory or its stack. So this is a process of its own, with a budget.
It imports nothing of Escalera's.
"""

import ast
import json
import marshal
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

_SECONDS = 2
_MEMORY = 400 << 20
_OUTPUT = 1 << 20
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
_CAN_DEFINE_ANYTHING = {"exec", "globals", "locals", "vars", "setattr", "__getattr__", "modules"}
_CAN_IMPORT_ANYTHING = {"sys.path", "sys.modules", "sys.meta_path", "site.addsitedir"}


def outline(source: bytes) -> dict[str, Any]:
    """The fields of `bots.uploads.outline.Outline`."""
    try:
        tree = ast.parse(source)
        compile(source, "bot", "exec", dont_inherit=True)  # finds faults that parsing does not
    except SyntaxError as error:
        return {"error": (error.lineno or _line_of_nul(source), error.msg, error.text or "")}
    except ValueError as error:
        return {"error": (_line_of_nul(source), str(error), "")}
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
        "packages": sorted({name.split(".")[0] for node in nodes for _, name in _imports(node)}),
        "changes_imports": bool(dotted & _CAN_IMPORT_ANYTHING),
    }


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


if __name__ == "__main__":
    main()
