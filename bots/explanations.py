"""The cause and the cure for each common fault in a bot, whether the reader or a match finds it.

To add one, put a row in `TABLE` and a bot that has the fault in test_explanations.py.
"""

import re
import sys
from dataclasses import asdict

from bots.clues import Clues
from bots.places import CELL_HEADING

PYTHON = f"Python {sys.version_info.major}.{sys.version_info.minor}"
ON_ANOTHER_MACHINE = r"(?:[A-Za-z]:[\\/]|~[\\/]|/(?:Users|home|content|kaggle|mnt|Volumes)/)"
FETCH_FROM_LFS = "Run `git lfs pull`, and send the folder from your own machine."
SEND_THE_FILE = "Send the file in a zip or folder with the bot, and open it by a relative path."


class Row:
    """Advice, for when each named clue matches its pattern. It may quote clues and named groups.

    In a pattern, `NAME` stands for the group `name` of an earlier one.
    """

    def __init__(self, advice: str, **patterns: str) -> None:
        self.advice = advice
        self.patterns = patterns


_ANY = "."
_SYNTAX = r"^(Syntax|Indentation|Tab)Error"
_NO_FILE = r"^(FileNotFoundError|PermissionError|OSError)"
_REFUSED = r"\[Errno (1|13|30)\]|No usable temporary directory"
_GUARD = 'Put the part that is a script under `if __name__ == "__main__":`.'
_NEWER = f"needs a newer Python than the one that runs bots here, {PYTHON}."
_LIBRARIES = (
    f"A bot can import the standard library of {PYTHON}, {{numpy}}, engine and its own modules."
)
_NEWER_NAMES = (
    "batched|sumprod|binomialvariate|fma|override|ReadOnly|TypeIs|deprecated|kde|Placeholder"
    "|process_cpu_count|heap(?:push|pop|ify)_max|annotationlib|compression"
)

# The first row that fits is given, so the particular stand above the general.
TABLE = (
    # Limits
    Row("The bot ran out of memory.", error=r"^MemoryError|^OSError: \[Errno 12\]"),
    Row(
        f"Whatever stands at the top level of a file runs as it loads. {_GUARD}",
        error="^Timeout$",
        stage="loading",
    ),
    # Text that was pasted, or saved in another form
    Row(
        "Retype the curly quotes as straight ones: \" or '.",
        error="invalid character|unterminated string",
        line="[\u201c\u201d\u201e\u2018\u2019]",
    ),
    Row("Delete that character, or retype it.", error=r"invalid (non-printable )?character"),
    Row("Indent with spaces alone: this file mixes them with tabs.", error="^TabError"),
    Row("Delete the >>> and ... of Python's prompt.", error=_SYNTAX, line=r"^\s*>>> "),
    Row(
        "The line numbers were copied with the code. Copy it without them.",
        error=_SYNTAX,
        line=r"^\s*\d+[.:|]?\s*(def|import|from|class) ",
    ),
    Row(
        "That is a list of changes, with + and - before its lines. Send the whole file.",
        error=_SYNTAX,
        line=r"^(@@ -\d|[-+] ?(def|import|from|class) )",
    ),
    Row(
        "Python's own words, such as def, if and return, begin with a small letter.",
        error=_SYNTAX,
        line=r"^\s*(Def \w+\(|Import \w+( as \w+)?$|From [\w.]+ import |Return \S+$|Else:"
        r"|For \w+ in \S+:|(If|Elif|While) (\S+|.*[=<>_\[].*|\S+ (is|in) (not )?\S+):$)",
    ),
    Row(
        "That line reads as a sentence. Delete it, or begin it with # to make it a comment.",
        error=_SYNTAX,
        line=r"^[A-Z][a-z']+[!,.]?( [A-Za-z']+[!,.]?){2}",
    ),
    Row(
        "Indent the lines of that block. If a paste lost the indents, copy the code again.",
        error="expected an indented block",
    ),
    Row(
        "Git left this mark of a conflict. Keep one side, and delete the marks.",
        error=_SYNTAX,
        line=r"^(<{7}|={7}|>{7})",
    ),
    Row(
        "The code was copied from a page's HTML. Copy it from the raw file.",
        error=f"{_SYNTAX}|^NameError",
        line="&(lt|gt|quot|amp|#39);",
    ),
    Row(
        "In a string, a backslash begins an escape. Write paths with /, relative to the bot.",
        error=r"unicodeescape|^(FileNotFound|OS)Error.*'[^']*\\(x0[78bc]|[tnr])(?<!\\\\.)",
    ),
    # Other Pythons
    Row("That is Python 2. Write print(...).", error="Missing parentheses in call to 'print'"),
    Row(
        f"To use an f-string's own quotes, or a backslash, inside its braces {_NEWER} "
        "Use the other kind of quotes there, or a variable.",
        error=r"f-string(: unmatched|: expecting '\}'| expression part cannot include)",
        line=r"""\{[^{}]*["'\\].*\}""",
    ),
    Row(
        f"A `type` statement or a type parameter {_NEWER} Leave it out.",
        error=_SYNTAX,
        line=r"^\s*(type \w+(\[.*\])? *=|(def|class) \w+\[)",
    ),
    Row(
        f"An `except` with several types and no brackets {_NEWER} Put them in brackets.",
        error="multiple exception types must be parenthesized",
    ),
    Row(
        f"{{name}} {_NEWER} Do without it.",
        error=r"(import name|module named|(module '\w+'|'Random' object) has no attribute) "
        rf"'(?P<name>{_NEWER_NAMES})'",
        hider="^$",
    ),
    Row("Begin the file with `from engine import Turn`.", error="^NameError: name 'Turn'"),
    Row(
        f"In {PYTHON}, import or define {{name}} before an annotation names it, "
        "or begin the file with `from __future__ import annotations`.",
        error=r"^NameError: name '(?P<name>\w+)'",
        line=r"^\s*(def [^#]*(->|[(,] *\w+:)|(?!else|try)\w+:)[^=:#]*\bNAME\b",
    ),
    # Notebooks
    Row(
        f"Colab and its Drive are on your machine, not here. Delete those lines. {SEND_THE_FILE}",
        error="[Nn]o module (named ')?google",
    ),
    Row(
        "Only a notebook has {name}(). Delete the line.",
        error=r"^NameError: name '(?P<name>get_ipython|display)'",
    ),
    Row(
        "Only a notebook has IPython. Delete the import, and the lines that use it.",
        error="[Nn]o module (named ')?(IPython|ipywidgets)",
    ),
    # Modules
    Row(
        "Your {hider} hides Python's module of that name. Rename it, and your imports of it.",
        hider=_ANY,
    ),
    Row(
        "Only Windows has {name}, and bots run on Linux. Do without it.",
        error=r"[Nn]o module (named ')?(?P<name>msvcrt|winreg|winsound)\b",
    ),
    Row(
        f"{_LIBRARIES} Write `from engine import Turn`, and keep training in another file.",
        error=r"[Nn]o module (named ')?(escalera|ladder|bots)\b",
    ),
    Row(
        "A bot has no screen. Delete the code that opens a window.",
        error=r"^TclError|libtk|[Nn]o module (named ')?(_?tkinter|pygame)\b",
    ),
    Row(f"{_LIBRARIES} Did you mean {{near}}?", error="[Nn]o module", near=_ANY),
    Row(
        f"{_LIBRARIES} If only training or plotting needs it, import it under "
        '`if __name__ == "__main__":`. To play with a trained model, apply its weights with numpy.',
        error=r"[Nn]o module (named ')?(torch|tensorflow|keras|jax|sklearn|scipy|pandas|matplotlib"
        r"|seaborn|tqdm|gymnasium|pettingzoo|stable_baselines3|xgboost|lightgbm|numba|joblib)\b",
    ),
    Row(
        f"{_LIBRARIES} If the module is yours, send the folder or a zip that holds both files.",
        error="[Nn]o module",
    ),
    Row(
        "Import your own modules by their plain names, as in `import odds`, and send them too.",
        error="attempted relative import",
    ),
    # Data files
    Row(
        "The pickle was made by running {home}.py, and looks for its class in the file that plays. "
        "Import the class there before you load it: `from {home} import {name}`.",
        error=r"Can't get attribute '(?P<name>\w+)'",
        home=_ANY,
    ),
    Row(
        "A pickle holds no code. Define or import {name} in the file that plays, before loading.",
        error=r"Can't get attribute '(?P<name>\w+)'",
    ),
    Row(
        f"That path is on your machine, not here. {SEND_THE_FILE}",
        error=f"{_NO_FILE}.*(?<![\\w.]){ON_ANOTHER_MACHINE}",
    ),
    Row(
        f"A bot has no home folder. {SEND_THE_FILE}",
        error="Could not determine home directory",
    ),
    Row(
        "A bot cannot write files. Log to the screen, with no filename, or print(): "
        "you can read both beside the replay.",
        error=_REFUSED,
        inside=r"\blogging\b",
    ),
    Row(
        "asyncio needs a socket, which a bot cannot have. Call plain functions, with no async.",
        error=_REFUSED,
        inside=r"\basyncio\b",
    ),
    Row(
        "A bot may read its own files. It cannot write, read other files, use the network "
        "or start a process. To see a value, print() it; to remember one, use a global.",
        error=_REFUSED,
    ),
    Row(
        "A bot can only read its SQLite file. To change it, copy it first: "
        'db.backup(sqlite3.connect(":memory:")).',
        error="attempt to write a readonly database",
    ),
    Row(
        "Check that the database is in the upload, by that relative path. If it is in WAL mode, "
        "which needs to write, run `PRAGMA journal_mode=DELETE` on it and send it again.",
        error="unable to open database file",
    ),
    Row("Did you mean {near}? Open it by just that path.", error=_NO_FILE, near=_ANY),
    Row(
        f"The bot has no such file. {SEND_THE_FILE} Hidden files are left out.",
        error="^FileNotFoundError",
    ),
    Row(
        f"{{pointer}} is a Git LFS pointer, not the file itself. {FETCH_FROM_LFS}",
        error=r"^(Value|Unpickling|JSONDecode|Database|OS|EOF)Error|^Bad(Zip|Gzip)File",
        pointer=_ANY,
    ),
    Row(
        "Text is read as UTF-8 here, unlike on Windows. Save the data file as UTF-8, "
        'or name its encoding, as in open(path, encoding="cp1252").',
        error="^UnicodeDecodeError",
    ),
    Row(
        'The data file begins with a byte-order mark. Open it with encoding="utf-8-sig".',
        error="Unexpected UTF-8 BOM",
    ),
    # Habits from scripts and from other contests
    Row("Call the function directly.", error="cannot start threads"),
    Row(
        "Delete the command. It cannot install a library or clear the screen either.",
        error="cannot start another process",
    ),
    Row(
        "A bot has no environment variables. Write the value in the code.",
        error="^KeyError",
        line=r"\benviron\[",
    ),
    Row(
        "Nobody can type at a debugger here. Delete breakpoint(), "
        "or use it with `escalera play --debug`.",
        error="^BdbQuit",
    ),
    Row(
        f"A bot gets no command-line arguments. {_GUARD}",
        error="^SystemExit",
        inside=r"\b(argparse|optparse)\b",
    ),
    Row(f"A bot gets no command-line arguments. {_GUARD}", error="^IndexError", line=r"argv\["),
    Row(
        f"The file called exit() as it loaded. {_GUARD}",
        error="^SystemExit",
        stage="loading",
    ),
    Row("The bot called exit(). It must stay until the match is over.", error="^SystemExit"),
    Row(
        "A bot has no input to read from stdin: act(turn) is called for each decision, "
        "and returns its action. Delete the code that reads input.",
        error=r"^(EOFError: EOF when reading|NoAct|JSONDecodeError: .*\(char 0\)|ValueError.*'')",
        source=r"\bstdin\b|\binput\(",
    ),
    Row(
        "An alarm from an earlier decision rang. Cancel it with signal.alarm(0) before you return, "
        "or watch time.perf_counter() instead.",
        handler="SIGALRM",
    ),
    # act() and its answer
    Row("Rename {name}() to act().", error="^NoAct", source=r"(?m)^def (?P<name>\w+)\(turn\b"),
    Row(
        'Move def act(turn) to the left margin, out of any `if __name__ == "__main__":`.',
        error="^NoAct",
        source=r"(?m)^[ \t]+def act\(",
    ),
    Row("act must take one argument: def act(turn).", error="^TypeError", line="^$"),
    Row(
        "A turn is no dict. Write turn.actions and turn.view.",
        error="'Turn' object (is not subscriptable|has no attribute 'get')",
    ),
    Row(
        "A turn has actions, view, events, time_left, seat, game and sample_state().",
        error="'Turn' object has no attribute",
    ),
    Row(
        "That is not in the view. Write turn.{name}.",
        error=r"^(KeyError:|.*'dict' object has no attribute) "
        r"'(?P<name>actions|events|time_left|seat|sample_state)'",
        line=r"""\bview(\.|\[["'])NAME\b""",
    ),
    Row(
        'The view is a dict. Write view["{name}"].',
        error=r"'dict' object has no attribute '(?P<name>\w+)'",
        line=r"\bview\.NAME\b",
    ),
    Row(
        "Write turn.{name} with no brackets: it is not a function.",
        error="object is not callable",
        line=r"\bturn\.(?P<name>actions|view|events|time_left|seat|game)\(",
    ),
    Row(
        "Delete your own call. The referee calls act(turn) at each decision.",
        error=r"^NameError: name 'turn'|^TypeError: act\(\) missing",
        stage="loading",
        line=r"\bact\(",
    ),
    Row(
        "To change a global inside a function, begin the function with `global {name}`.",
        error=r"^UnboundLocalError.* '(?P<name>\w+)'",
        source=r"(?m)^NAME *[:=]",
    ),
    Row(
        "The value after `return` was None. That is what print(), shuffle() and sort() give, "
        "and any function that ends without a `return`.",
        error="^Returned NoneType",
        line=r"^\s*return (?!None\b)",
    ),
    Row("Every path through act() must end in a `return`.", error="^Returned NoneType"),
    Row("To call a function, put brackets after its name.", error="^Returned (function|method):"),
    Row("Return one action, as a string.", error="^Returned (?!str)"),
    # Whatever else goes wrong as a notebook loads
    Row(
        "Every code cell runs as the bot loads. Delete the cells that only try it out or train it.",
        error=r"^\w+Error",
        stage="loading",
        source=f"(?m)^{CELL_HEADING}",
    ),
)


def explain(clues: Clues) -> str:
    """The cause and the cure, or nothing where the error must speak for itself."""
    known = asdict(clues)
    for row in TABLE:
        groups: dict[str, str] = {}
        for clue, pattern in row.patterns.items():
            filled = pattern.replace("NAME", re.escape(groups.get("name", "")))
            if not (found := re.search(filled, known[clue])):
                break
            groups |= found.groupdict()
        else:
            return row.advice.format_map(known | groups)
    return ""
