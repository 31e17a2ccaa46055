"""What has one sensible meaning plays the very match of a clean bot.py, and its author is told."""

import pytest

from bots.uploads import read_path, read_upload
from bots.uploads.folder import zip_folder
from tests.bots.sandbox.playing import RANDOM, play
from tests.bots.uploads.making import CLEAN, notebook, read, write_folder, zipped

FIRST = "def act(turn):\n    return turn.actions[0]\n"
PICK = "import random\npick = random.choice\n"


def reads(path):
    """A bot that goes on without its book, and then plays otherwise."""
    return (
        "import os, pathlib, random\nNAME, HERE = 'book', pathlib.Path(__file__).parent\n"
        f"found = os.path.exists({path})\n"
        "act = lambda turn: random.choice(turn.actions) if found else turn.actions[0]\n"
    )


def imports(statement):
    return f"{statement}\nact = lambda turn: pick(turn.actions)\n"


# The upload, the file that plays, and words of one notice.
MENDED = {
    "bot.py under another script": (
        {"p/baseline.py": FIRST, "p/src/bot.py": CLEAN},
        "p/src/bot.py",
        "p/src/bot.py plays, and not p/baseline.py",
    ),
    "a report beside the bot's zip": (
        {"hand-in/scout.zip": zipped({"bot.py": CLEAN}), "hand-in/report.pdf": "", "plot.py": ""},
        "bot.py",
        "taken from hand-in/scout.zip, inside the upload. Left out: hand-in/report.pdf",
    ),
    "files that it never names": (
        {"src/bot.py": CLEAN, "data/games.csv": ""},
        "src/bot.py",
        "names nothing outside it: data/games.csv",
    ),
    "hidden files": ({"bot.py": CLEAN, ".env": "", ".DS_Store": ""}, "bot.py", "a tool: .env."),
    "a file in other capitals": (
        {"bot.py": reads("'book.json'"), "Book.JSON": ""},
        "bot.py",
        "The code says book.json, but the upload has Book.JSON",
    ),
    "a folder in other capitals": (
        {"bot.py": reads("HERE / 'data' / 'book.json'"), "Data/book.json": ""},
        "bot.py",
        "The code says data, but the upload has Data",
    ),
    "a name that is pieced together": (
        {"bot.py": reads("NAME + '.json'"), "Book.json": ""},
        "bot.py",
        "The code says book.json",
    ),
    "a name from an f-string": (
        {"bot.py": reads("f'my_{NAME}.json'"), "My_book.json": ""},
        "bot.py",
        "The code says my_book.json",
    ),
    "a name in two spellings": (
        {"bot.py": "open('Book.json')\n" + reads("'book.json'"), "Book.json": ""},
        "bot.py",
        "The code says book.json",
    ),
    "backslashes": (
        {"bot.py": reads(r"r'.\Data\book.json'"), "data/book.json": ""},
        "bot.py",
        r"bot.py, line 3: only Windows has backslashes in paths, so they were turned into / in .\D",
    ),
    "backslashes between pieces": (
        {"bot.py": reads(r"str(HERE) + '\\data\\' + f'{NAME}.json'"), "data/book.json": ""},
        "bot.py",
        "turned into /",
    ),
    "a module in other capitals": (
        {"bot.py": imports("from lib.odds import pick"), "Lib/Odds.py": PICK},
        "bot.py",
        "lib/Odds.py was renamed lib/odds.py",
    ),
    "a module saved by Notepad": (
        {"bot.py": imports("from odds import pick"), "odds.py.txt": PICK.encode("utf-8-sig")},
        "bot.py",
        "odds.py.txt was renamed odds.py",
    ),
    "a module downloaded twice": (
        {"bot.py": imports("from odds import pick"), "odds (1).py": PICK},
        "bot.py",
        "odds (1).py was renamed odds.py",
    ),
    "a bot saved by Notepad": ({"bot.py.txt": CLEAN}, "bot.py", "bot.py.txt was renamed"),
    "a notebook": (
        notebook("!pip install it's\n%matplotlib inline", "%%bash\nls (", f"%%time\n{CLEAN}"),
        "mine.py",
        "mine.py, code cell 1, line 1: left out a notebook's command",
    ),
    "a notebook with its data": (
        {"Scout.ipynb": notebook(reads("'book.json'")), "book.json": "", "x.ipynb": notebook("")},
        "Scout.ipynb",
        "Scout.ipynb plays as its code cells",
    ),
    "a notebook that writes the bot": (
        notebook("import matplotlib", f"%%writefile submission.py\n{CLEAN}", "1 / 0"),
        "submission.py",
        "%%writefile: submission.py. Its other cells are left out",
    ),
    "an export by nbconvert": (
        f"get_ipython().system('ls')\nget_ipython().run_cell_magic('time', '', {CLEAN!r})\n",
        "mine.py",
        "line 1: left out a notebook's command",
    ),
    "an export by Colab": (
        f"if 1:\n    !pip install \\\n      numpy\nx = (7\n% 2)\nassert x == 1\n{CLEAN}",
        "mine.py",
        "line 2: left out a notebook's command",
    ),
    "a whole answer from a chat": (
        f"Here's your bot:\n\n```python\n{CLEAN}```\nRun it:\n```bash\nescalera play\n```\nEnjoy!",
        "mine.py",
        "line 1: left out the Markdown fence",
    ),
    "a chat's heading": (f"python\nCopy code\n{CLEAN}", "mine.py", "line 1: left out the heading"),
    "a chat's heading that compiles": (f"python\nCopy\nEdit\n{CLEAN}", "mine.py", "the heading"),
    "a notebook that asks for help": (
        notebook("import random\nrandom.choice?", CLEAN),
        "mine.py",
        "code cell 1, line 2: left out a notebook's command",
    ),
    "the end of a fence": (f"{CLEAN}```\nThat's all.", "mine.py", "line 6: left out the Markdown"),
    "invisible spaces": (
        "assert len('\u00a0\u200b') == 2\n" + CLEAN.replace("    ", "\u00a0 \u00a0 \u200b"),
        "mine.py",
        "line 6: replaced invisible spaces",
    ),
    "curly quotes": (
        f"assert \u201cit\u2019s\u201d == 'it\u2019s' != \u2018\u2019\n{CLEAN}",
        "mine.py",
        "line 1: made curly quotes straight",
    ),
    "an indented copy": (f"\n{CLEAN}".replace("\n", "\n  "), "mine.py", "removed the indent"),
}
PROJECTS = {
    "data, from the top": {"p/src/bot.py": reads("'data/book.json'"), "p/data/book.json": ""},
    "data, from its folder": {"src/bot.py": reads("'../data/book.json'"), "data/book.json": ""},
    "data, from __file__": {"a/b/bot.py": reads("HERE.parents[1] / 'book.json'"), "book.json": ""},
    "its own data, from the top": {"p/src/bot.py": reads("'src/a.json'"), "p/src/a.json": ""},
    "its own data, joined from the top": {
        "src/bot.py": reads("os.path.join('src', NAME + '.json')"),
        "src/book.json": "",
    },
    "a package beside it": {
        "p/agents/bot.py": imports("from common.odds import pick"),
        "p/common/odds.py": PICK,
    },
    "a package that it names from the top": {
        "ace/agents/bot.py": imports("from ace.common.odds import pick"),
        "ace/common/odds.py": PICK,
    },
    "a package two dots up": {
        "agents/bot.py": imports("from ..common.odds import pick"),
        "common/odds.py": PICK,
    },
    "a package with the project's name": {
        "ace/scripts/bot.py": imports("from ace.odds import pick"),
        "ace/ace/odds.py": PICK,
    },
    "a package, and data beside it": {
        "src/bot.py": "from . import odds\n" + reads("'data/book.json'"),
        "src/odds.py": "",
        "data/book.json": "",
    },
}


def steps(arena, bundle):
    played = play(arena, bundle)
    assert played.reports[0].error == ""
    return [step["action"] for step in played.log["steps"]]


@pytest.fixture(scope="module")
def clean_steps(arena):
    clean = steps(arena, RANDOM)
    assert steps(arena, read(reads("'book.json'"))) != clean
    return clean


@pytest.mark.parametrize("kind", MENDED)
def test_it_plays_and_its_author_is_told_what_was_done(arena, clean_steps, kind):
    sent, plays, words = MENDED[kind]
    upload = read(sent)
    assert upload.shown_entry == plays
    assert words in "\n".join(upload.notices)
    assert steps(arena, upload) == clean_steps
    assert read_upload("download.zip", upload.pack()) == upload


@pytest.mark.parametrize(
    "habit",
    [
        "sys.stdout.reconfigure(encoding='utf-8')",
        "sys.stdout = io.TextIOWrapper(sys.stdout.buffer)",
    ],
)
def test_a_bot_may_set_the_encoding_of_its_prints_as_on_windows(arena, clean_steps, habit):
    assert steps(arena, read(f"import io, sys\n{habit}\nprint('año')\n{CLEAN}")) == clean_steps


@pytest.mark.parametrize("kind", PROJECTS)
def test_a_project_keeps_what_its_bot_uses_outside_its_folder(arena, clean_steps, kind):
    upload = read(PROJECTS[kind])
    assert steps(arena, upload) == clean_steps
    assert read_upload("download.zip", upload.pack()) == upload


def test_a_folder_that_its_code_names_plays_from_the_folder_above(arena, clean_steps, tmp_path):
    folder = write_folder(tmp_path / "ace", {"bot.py": reads("'ace/a.json'"), "a.json": ""})
    upload = read_path(folder)
    assert "A relative path may start from either" in upload.notices[0]
    assert steps(arena, upload) == clean_steps
    assert read_upload("bot.zip", zip_folder(folder)) == upload


def test_a_folder_is_read_and_told_of_like_its_zip(tmp_path):
    files = {"src/bot.py": reads("'book.json'"), "Book.json": "", ".env": "", "v/pyvenv.cfg": ""}
    folder, archive = read_path(write_folder(tmp_path, files)), read(files)
    assert (folder, folder.notices) == (archive, archive.notices)
    assert ".env and a virtual environment" in folder.notices[0]


@pytest.mark.parametrize(
    ("sent", "words"),
    [
        (reads("'book.json'"), "mine.py, line 3: book.json is not in the upload"),
        ({"bot.py": reads("'book.json'"), "books.json": ""}, "Did you mean books.json?"),
        (reads("'/content/drive/My Drive/book.json'"), "is on your machine, not here"),
        ({"bot.py": CLEAN, "a.npy": "version https://git-lfs"}, "in place of a.npy"),
        ({"bot.py": CLEAN, "queue.py": ""}, "queue.py hides the library"),
    ],
)
def test_what_could_go_wrong_unseen_is_pointed_out(sent, words):
    [notice] = read(sent).notices
    assert words in notice


@pytest.mark.parametrize(
    "files",
    [
        {"bot.py": CLEAN + 'HELP = """\n```python\n!pip \u00a0\u201c\n```\n"""', "a.txt": ""},
        {"bot.py": CLEAN + "try:\n    get_ipython().run()\nexcept NameError:\n    pass", "a": ""},
        {"bot.py": CLEAN + "open('Data/a'), {'data': r'data\\d+'}", "Data/a": ""},
        {"bot.py": CLEAN + "open('c.json'), 'data'", "c.json": '["Data/a"]', "Data/a": ""},
        {"bot.py": CLEAN + "open('a.txt'), open('A.txt')", "a.txt": "1", "A.txt": "2"},
        {"bot.py": CLEAN + "if __name__ == '__main__':\n    open('games.csv')", "a": ""},
        {"bot.py": CLEAN + "def save():\n    open('out.json', 'w')", "notes.ipynb": notebook("")},
        {"bot.py": CLEAN, "old.py": "```\nx = 1\n```", "spare.py.txt": "", "more.zip": ""},
        {
            "bot.py": "from parts import Table\n" + CLEAN,
            "parts/__init__.py": "from .table import Table",
            "parts/table.py": "class Table: ...",
        },
    ],
)
def test_a_bot_that_works_is_left_as_it_is_and_gets_no_notice(files):
    upload = read(files)
    assert upload.files == {name: text.encode() for name, text in files.items()}
    assert upload.notices == ()
