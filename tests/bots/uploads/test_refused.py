import gzip
import importlib.util
import io
import stat
import tarfile
import zipfile

import pytest

from bots.uploads import BadUpload, read_path
from tests.bots.uploads.making import CLEAN, notebook, refusal, respelled, zipped


def tarball():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        archive.addfile(tarfile.TarInfo("bot.py"))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("data", "cause", "cure"),
    [
        (b"", "is empty", ".py file"),
        (b"\xef\xbb\xbf \r\n", "is empty", ".py file"),
        (notebook(CLEAN)[:-9], "damaged notebook", "again"),
        (notebook(f"%%writefile $name\n{CLEAN}"), "code cell 1: it is not clear", "plain name"),
        (notebook(f"%%writefile my bot.py\n{CLEAN}"), "%%writefile my bot.py", "plain name"),
        (f"{CLEAN}\r\n# бот".encode("cp1251"), "upload, line 7: the text is not", "as UTF-8"),
        (f"# Año\n{CLEAN}".encode("cp1252"), "upload, line 1: the text is not", "as UTF-8"),
        (CLEAN.encode("utf-16"), "upload, line 1", "as UTF-8"),
        (CLEAN.encode("utf-16-be"), "upload, line 1", "as UTF-8"),
        *(
            (f"# coding: {name}\n{CLEAN}# é", "cannot read the file's encoding", "`coding:`")
            for name in ("ascii", "mbcs", "punycode", "rot13")
        ),
        (
            zipped({"bot.py": f"{CLEAN}    import odds", "odds.py": b"\n\xf1"}),
            "odds.py, line 2: the text is not",
            "as UTF-8",
        ),
        (notebook(*[""] * 2000), "limit of 2,000 cells", ".py file"),
        (zipped({f"{n}.ipynb": notebook(CLEAN) for n in "ab"}), "a.ipynb and b.ipynb", "only"),
        (zipped({"a.zip": "", "b.zip": ""}), "a.zip and b.zip", "only the one"),
        (zipped({"[Content_Types].xml": ""}), "Office document", "plain text"),
        (b"\0asm\x0d\0\1\0", "a WebAssembly component", "wasm32-wasip1"),
        (zipped({"bot.wasm": "(module)"}), "not a WebAssembly module", "wasm32-wasip1"),
        (b"\x7fELF\2\1", "a program for one kind of machine", "wasm32-wasip1"),
        (b"#include <stdio.h>", "in another language", "wasm32-wasip1"),
        (b"version https://git-lfs.github.com/spec/v1", "LFS pointer", "git lfs pull"),
        (tarball(), "a tarball", ".zip"),
        (gzip.compress(tarball()), "tarball", ".zip"),
        (b"7z\xbc\xaf\x27\x1c", "7z archive", ".zip"),
        (b"Rar!\x1a\x07", "RAR archive", ".zip"),
        (rb"{\rtf1\ansi def act(turn):}", "rich text", "plain text"),
        (b"\n<!DOCTYPE html>", "web page", "raw .py"),
        (importlib.util.MAGIC_NUMBER + bytes(12), "compiled Python", ".py file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", "neither Python source nor a zip", ".py file"),
        (zipped({}), "is empty", "bot.py"),
        (zipped({"bot.txt": CLEAN}), "no .py file among bot.txt", "bot.py"),
        (zipped({"bot.py": CLEAN})[:-30], "damaged or cut off", "again"),
        (zipped({"bot.py": CLEAN}, zipfile.ZIP_LZMA), "compressed with lzma", "Deflate"),
        (zipped([("bot.py", CLEAN), ("bot.py", "")]), "two different files", "afresh"),
        (zipped({"bot.py": CLEAN, "a": "", "a/b": ""}), "both a file and a folder", "Rename"),
        (zipped({"bot.py": CLEAN, "a" * 300: ""}), "too long", "Shorten"),
        (zipped({"bot.py": CLEAN, "a\x1b[2J": ""}), r"a\x1b[2J", "Rename"),
        (respelled(zipped({"bot.py_x": CLEAN}), "py_x", b"py\0x"), r"bot.py\x00x", "Rename"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_refusal_names_the_cause_and_the_cure(data, cause, cure):
    message = refusal("upload", data)
    assert cause in message
    assert cure in message


def test_an_encrypted_zip_is_refused():
    data = bytearray(zipped({"bot.py": CLEAN}))
    data[data.index(b"PK\1\2") + 8] |= 1
    assert "no password" in refusal("bot.zip", bytes(data))


def test_a_symbolic_link_in_a_zip_is_refused():
    link = zipfile.ZipInfo("book.json")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    data = zipped([("bot.py", CLEAN), (link, "../book.json")])
    assert "book.json is a symbolic link" in refusal("bot.zip", data)


@pytest.mark.parametrize(
    "name", ["../x.py", "a/../../x", "/x.py", "..\\x.py", "C:\\x.py", "\\\\a\\x"]
)
def test_a_name_outside_the_zip_is_refused(name):
    assert "outside the bot's folder" in refusal("bot.zip", zipped({"bot.py": CLEAN, name: ""}))


@pytest.mark.parametrize(
    ("source", "start"),
    [
        ("x = 1\n", "mine.py does not define act()"),
        ("class Bot:\n    def act(self, turn): ...\n", "mine.py, line 2: act() is inside a class"),
        ("\r\n\r\ndef act(turn)\r\n    pass", "mine.py, line 3: SyntaxError"),
        (CLEAN + "\0", "mine.py, line 6: SyntaxError"),
        (CLEAN + "return 1\n", "mine.py, line 6: SyntaxError"),
        ("import os\nimport torch.nn\n" + CLEAN, "mine.py, line 2: there is no module torch"),
    ],
)
def test_a_fault_in_the_code_is_named_with_its_file_and_line(source, start):
    assert refusal("C:\\Users\\me\\mine.py", source).startswith(start)


def test_a_missing_library_gets_the_list_of_those_that_we_have():
    message = refusal("bot.py", "from scipy import stats\n" + CLEAN)
    assert "standard library" in message
    assert "numpy, engine" in message


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"v1.py": CLEAN, "v2.py": CLEAN}, "v1.py and v2.py. Name the one that plays bot.py"),
        ({"a/bot.py": CLEAN, "b/bot.py": CLEAN}, "a/bot.py and b/bot.py"),
        ({"a.py": "", "b.py": ""}, "None of a.py and b.py defines act()"),
        ({"bot.py": "def Act(turn): 1", "old.py": CLEAN}, "but act() is in old.py"),
        ({"bot.py": "", "a.ipynb": notebook(CLEAN)}, "bot.py does not define act()"),
        ({"a.py": "", "b.ipynb": notebook(""), "c.zip": ""}, "a.py does not define act()"),
        ({"agent.py": "def act(turn)\n", "b.py": ""}, "agent.py, line 1: SyntaxError"),
        ({"bot.py": "from a import b\n" + CLEAN, "a/b.py": "\n("}, "a/b.py, line 2: SyntaxError"),
        (
            {"bot.py": "import b\n" + CLEAN, "b.py": "import jax"},
            "b.py, line 1: there is no module",
        ),
    ],
)
def test_a_zip_is_refused_in_the_names_of_its_own_files(files, words):
    assert words in refusal("bot.zip", zipped(files))


def test_a_path_that_is_not_there_is_refused_by_name(tmp_path):
    with pytest.raises(BadUpload, match=r"nothing\.py: No such file"):
        read_path(tmp_path / "nothing.py")
