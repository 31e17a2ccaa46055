import json
import os
import struct
import unicodedata
import zipfile
import zlib

import pytest

from bots.bundle import Bundle
from bots.uploads import read_path, read_upload
from tests.bots.uploads.making import (
    CLEAN,
    WASM,
    notebook,
    read,
    read_zipped,
    respelled,
    write_folder,
    zipped,
)

ACCENTED = "# José's bot\nNAME = 'Ñandú'\n" + CLEAN
LITTER = [
    ".DS_Store",
    "._bot.py",
    "__pycache__/bot.cpython-311.pyc",
    ".git/HEAD",
    ".env",
    "Thumbs.db",
    "bot.py~",
    ".ipynb_checkpoints/bot-checkpoint.py",
    "venv/pyvenv.cfg",
    "venv/lib/python3.11/site-packages/pip/main.py",
]


@pytest.mark.parametrize("name", ["random.py", "my bot v2.py", "BOT.PY", "bot.py.txt", "", "a.zip"])
def test_a_lone_file_of_any_name_becomes_bot_py(name):
    assert read_upload(name, CLEAN.encode()) == Bundle({"bot.py": CLEAN.encode()})


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [
        ("utf-8", "\r"),
        ("utf-8-sig", "\r\n"),
    ],
)
def test_source_from_any_editor_is_the_same_bundle(encoding, newline):
    saved = ACCENTED.replace("\n", newline).encode(encoding)
    assert read_upload("bot.py", saved).files == {"bot.py": ACCENTED.encode()}


def test_a_declared_encoding_is_obeyed_and_its_line_is_kept():
    source = "#!/usr/bin/python\n# -*- coding: koi8-r -*-\nNAME = 'бот'\n" + CLEAN
    bundle = read_upload("bot.py", source.encode("koi8-r"))
    assert bundle.files["bot.py"].decode() == source.replace("koi8-r", "utf-8")


def test_a_script_that_the_bot_never_imports_may_be_in_any_encoding():
    script = "# Año\r\n".encode("cp1252")
    assert read_zipped({"bot.py": CLEAN, "train.py": script}).files["train.py"] == script


DRAFT = "def act(turn): return 'draft'"


@pytest.mark.parametrize(
    ("cells", "files"),
    [
        *(
            (
                ["%%writefile bot.py\nA = 1", f"%%writefile {how}\n{CLEAN}"],
                {"bot.py": f"A = 1\n{CLEAN}"},
            )
            for how in ("--append bot.py", "bot.py -a", "-a ./bot.py")
        ),
        *(
            ([DRAFT, f"{magic}\n{CLEAN}"], {"bot.py": CLEAN})
            for magic in (
                '%%writefile "bot.py"',
                "%%file 'my bot.py'",
                "%%writefile my-bot.py",
                "%%writefile /content/señor.py",
                "%%writefile {HOME}/bot.py",
                "#@title Bot\n%%writefile bot.py",
            )
        ),
        ([f"%%writefile bot.py\n{DRAFT}", f"%%writefile bot.py\n{CLEAN}"], {"bot.py": CLEAN}),
        (
            [
                "%%writefile data/w.txt\n1 \n\n",
                "%%writefile lib/a.py\n#",
                f"%%writefile bot.py\n{CLEAN}",
            ],
            {"data/w.txt": "1 \n\n", "lib/a.py": "#\n", "bot.py": CLEAN},
        ),
    ],
)
def test_a_notebook_plays_as_the_files_that_ipython_would_have_written(cells, files):
    upload = read_upload("x.ipynb", notebook(*cells).encode())
    assert {name: data.decode() for name, data in upload.files.items()} == files


def test_a_notebooks_keys_may_come_in_any_order():
    reordered = json.dumps({"nbformat_minor": 5} | json.loads(notebook(CLEAN)))
    assert read(reordered) == read(notebook(CLEAN))


def test_a_zipped_folder_loses_its_litter_and_its_top_folders():
    files = {f"work/mybot/{name}": "litter" for name in LITTER}
    files |= {"work/": "", "work/mybot/main.py": CLEAN, "__MACOSX/work/mybot/._main.py": "\0"}
    assert read_zipped(files) == read_upload("bot.py", CLEAN.encode())


def test_a_folder_and_its_zip_are_the_same_bundle(tmp_path):
    files = {"agent.py": CLEAN, "data/book.json": "{}\r\n"}
    folder = write_folder(tmp_path, files | dict.fromkeys(LITTER, "litter"))
    assert read_path(folder) == read_zipped(files)
    assert read_path(folder).files == {"agent.py": CLEAN.encode(), "data/book.json": b"{}\r\n"}


def test_an_environment_made_right_beside_the_bot_is_left_out(tmp_path):
    files = {"bot.py": CLEAN, "a.txt": "", "pyvenv.cfg": "", "bin/pip": "", "Lib/site.py": ""}
    assert set(read_path(write_folder(tmp_path, files)).files) == {"bot.py", "a.txt"}
    assert set(read_zipped(files).files) == {"bot.py", "a.txt"}


def test_a_lib_folder_is_kept_where_there_is_no_environment():
    assert "lib/odds.py" in read_zipped({"bot.py": CLEAN, "lib/odds.py": ""}).files


def test_links_in_a_folder_are_followed_but_not_round_in_circles(tmp_path):
    write_folder(tmp_path, {"shared.py": "X = 1\n", "mybot/bot.py": CLEAN})
    folder = tmp_path / "mybot"
    (folder / "odds.py").symlink_to(tmp_path / "shared.py")
    (folder / "loop").symlink_to(folder)
    (folder / "broken").symlink_to("nowhere")
    os.mkfifo(folder / "pipe")
    assert read_path(folder).files == {"bot.py": CLEAN.encode(), "odds.py": b"X = 1\n"}


def test_backslashes_and_leading_dots_in_names_are_understood():
    files = {".\\mybot\\": "", ".\\mybot\\bot.py": CLEAN, "./mybot//data\\book.json": "{}"}
    assert set(read_zipped(files).files) == {"bot.py", "data/book.json"}


@pytest.mark.parametrize(
    "raw",
    [
        "año.txt".encode(),
        "año.txt".encode("cp437"),
        unicodedata.normalize("NFD", "año.txt").encode(),
    ],
)
def test_an_accented_name_is_read_however_the_archiver_spelled_it(raw):
    stand_in = "x" * len(raw)
    data = respelled(zipped({"bot.py": CLEAN, stand_in: "1"}), stand_in, raw)
    assert read_upload("bot.zip", data).files["año.txt"] == b"1"


def test_a_name_in_the_unicode_path_field_wins():
    member = zipfile.ZipInfo("___.txt")
    name = "бот.txt".encode()
    member.extra = struct.pack("<HHBI", 0x7075, 5 + len(name), 1, zlib.crc32(b"___.txt")) + name
    assert "бот.txt" in read_zipped([("bot.py", CLEAN), (member, "")]).files


@pytest.mark.parametrize(
    "data",
    [
        zipped({"bot.py": CLEAN}, zipfile.ZIP_STORED),
        zipped({"download.zip": zipped({"bot.py": CLEAN})}),
        zipped([("bot.py", CLEAN), ("bot.py", CLEAN)]),
        zipped({"README.md": "", "src/bot.py": CLEAN}),
        b"#!/usr/bin/env python\n" + zipped({"bot.py": CLEAN}),
    ],
    ids=["stored", "zipped twice", "added twice", "under src", "with a preamble"],
)
def test_a_zip_with_one_sensible_meaning_is_accepted(data):
    assert read_upload("bot.zip", data) == read_upload("bot.py", CLEAN.encode())


@pytest.mark.parametrize(
    ("files", "entry"),
    [
        ({"bot.py": CLEAN, "main.py": CLEAN, "old.py": CLEAN}, "bot.py"),
        ({"main.py": CLEAN, "old.py": CLEAN}, "main.py"),
        ({"Bot.py": CLEAN, "old.py": CLEAN}, "Bot.py"),
        ({"agent.py": CLEAN, "test_agent.py": "from agent import act"}, "agent.py"),
        ({"baseline.py": CLEAN, "src/bot.py": CLEAN, "src/a.txt": ""}, "bot.py"),
        ({"v1.py": CLEAN, "v2.py": CLEAN, "src/main.py": CLEAN, "src/a.txt": ""}, "main.py"),
        ({"agent.py": CLEAN, "one/bot.py": CLEAN, "two/bot.py": CLEAN}, "agent.py"),
        ({"agent.py": "from parts import bot\n" + CLEAN, "parts/bot.py": CLEAN}, "agent.py"),
        ({"main.py": CLEAN, "parts/bot.py": "class Bot: ..."}, "main.py"),
        ({"main.py": "print('train')", "agent.py": CLEAN}, "agent.py"),
        ({"bot.py": CLEAN, "bot.wasm": WASM}, "bot.py"),
        ({"bot.wasm": WASM, "baseline.py": CLEAN}, "bot.wasm"),
        ({"out/scout.wasm": WASM, "out/book.txt": "", "build.py": ""}, "bot.wasm"),
        ({"agent.py": "act = print", "parts.py": "class A:\n def act(self): 1"}, "agent.py"),
        ({"random.py": CLEAN, "odds.py": ""}, "bot.py"),
    ],
)
def test_the_entry_is_bot_py_else_main_py_else_the_only_module_with_act(files, entry):
    assert read_zipped(files).entry == entry


@pytest.mark.parametrize(
    "files",
    [
        {"bot.py": "from brain import *", "brain.py": CLEAN},
        {"bot.py": "globals()['act'] = print"},
        {"bot.py": "def set_up():\n global act\n act = print\nset_up()"},
        {"bot.py": "try:\n import numba\nexcept ImportError:\n pass\n" + CLEAN},
        {"bot.py": CLEAN + "if __name__ == '__main__':\n import matplotlib"},
        {"bot.py": CLEAN, "train.py": "import torch", "old.py": "print 'hello'"},
        {"bot.py": "import sys\nsys.path.append('a.zip')\nimport b\n" + CLEAN, "a.zip": ""},
    ],
)
def test_what_might_load_is_left_for_the_sandbox_to_judge(files):
    assert set(read_zipped(files).files) == set(files)


def test_a_lone_module_of_any_name_becomes_bot_wasm():
    upload = read_upload("scout", WASM)
    assert (upload.files, upload.runtime, upload.shown_entry) == (
        {"bot.wasm": WASM},
        "wasm",
        "scout",
    )


def test_a_stored_bundle_uploads_as_itself_whichever_file_would_be_chosen_today():
    stored = Bundle({"agent.py": CLEAN.encode(), "rivals/bot.py": CLEAN.encode()}, "agent.py")
    assert read_upload("download.zip", stored.pack()) == stored


def test_a_file_added_to_a_downloaded_bundle_can_become_the_entry(tmp_path):
    path = tmp_path / "download.zip"
    path.write_bytes(Bundle({"agent.py": CLEAN.encode(), "a.txt": b""}, "agent.py").pack())
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("bot.py", CLEAN)
    assert read_path(path).entry == "bot.py"


def test_reading_runs_none_of_the_code(tmp_path):
    trace = tmp_path / "ran"
    source = f"open({str(trace)!r}, 'w').close()\n{CLEAN}"
    read_zipped({"bot.py": f"import json, ast\n{source}", "json.py": source, "ast.py": source})
    assert not trace.exists()
    exec(source, {})
    assert trace.exists()


def test_the_digest_follows_names_contents_and_entry_but_not_order():
    one = Bundle({"bot.py": b"a", "b.py": b"b"})
    reordered = Bundle({"b.py": b"b", "bot.py": b"a"})
    assert (one.sha256, one.pack()) == (reordered.sha256, reordered.pack())
    others = [
        Bundle({"bot.py": b"ab", "b.py": b""}),
        Bundle({"bot.py": b"a", "c.py": b"b"}),
        Bundle(one.files, "b.py"),
    ]
    assert len({bundle.sha256 for bundle in [one, *others]}) == 4
