"""Made-up students' programs, and the ways in which a copy is disguised."""

import ast
import builtins
import random

STATEMENTS = (
    "{n} = {e}",
    "{n} += {e}",
    "{n}.append({e})",
    "if {e} > {n}:\n        {n} = {e}",
    "for {n} in range(len({n})):\n        {n} += {e}",
    "for {n} in turn.actions:\n        {n}[{n}] = {e}",
    "best = max(turn.actions, key=lambda action: {e})",
)
EXPRESSIONS = (
    *("{n}", "{n}", "2", "turn.view.{n}", "{n}[{e}]", "{e} + {e}", "{e} * {n}", "({e} - {e})"),
    *("min({e}, {e})", "len({n})", "{n}({e})", "{n}.get({e}, 0)", "[{e} for {n} in {n}]"),
)
NAMES = ("score", "best", "total", "moves", "depth", "state", "seen", "weight")


def program(seed, functions=6):
    """Functions of about fifteen lines, which are never called, and an `act` that plays."""
    chance = random.Random(seed)

    def fill(text):
        while "{e}" in text:
            text = text.replace("{e}", chance.choice(EXPRESSIONS) if len(text) < 70 else "{n}", 1)
        while "{n}" in text:
            text = text.replace("{n}", chance.choice(NAMES), 1)
        return text

    parts = [
        f"def step_{n}(turn):\n"
        + "".join(f"    {fill(chance.choice(STATEMENTS))}\n" for _ in range(10))
        for n in range(functions)
    ]
    return "\n\n".join([*parts, "def act(turn):\n    return turn.actions[0]\n"])


def disguised(source, *, statements=False):
    """Renamed, laid out afresh, commented, and with its functions in the opposite order.

    With `statements`, those of each function are reversed too, though it then no longer runs.
    """
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and not hasattr(builtins, node.id):
            node.id = f"my_{node.id}"
        elif isinstance(node, ast.arg):
            node.arg = f"my_{node.arg}"
        elif isinstance(node, ast.FunctionDef):
            node.name = node.name if node.name == "act" else f"my_{node.name}"
            body = node.body[::-1] if statements else node.body
            node.body = [ast.Expr(ast.Constant("All my own work.")), *body]
    tree.body.reverse()
    return ast.unparse(tree).replace(":\n", ":  # my idea\n") + "\n"
