"""Where a fault lies, by the files, cells and lines that the bot's author knows."""

import re

CELL_HEADING = "# %% code cell "
"""With a number after it, this line begins each cell in the code of a notebook."""


def place(filename: str, line: int, source: str) -> str:
    """`bot.py, line 12`, or the cell and its line if the code came from a notebook."""
    above = source.split("\n", line)[:line]
    for distance, text in enumerate(reversed(above)):
        if text.startswith(CELL_HEADING) and (cell := text.removeprefix(CELL_HEADING)).isdecimal():
            return f"{filename}, code cell {cell[:9]}, line {distance}"
    return f"{filename}, line {line}"


def in_own_name(account: str, name: str) -> str:
    """A lone file plays as bot.py, but its author knows it by the name that they gave it."""
    if not name.lower().endswith((".py", ".ipynb")) or name.endswith("/bot.py"):
        return account
    if f'/{name.rpartition("/")[2]}"' in account:
        return account  # a package's files keep their names, and its bot.py only imports them
    return re.sub(r'(?m)(^|File ")bot\.py\b', lambda found: found[1] + name, account)
