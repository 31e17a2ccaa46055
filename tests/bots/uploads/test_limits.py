import random
import struct
import subprocess
import sys
import tracemalloc
import zipfile

import pytest

from bots.uploads import BadUpload, UploadLimits, read_path, read_upload
from tests.bots.uploads.making import CLEAN, notebook, refusal, write_folder, zipped

MB = 1 << 20


def peak_of_refusal(data, **limits):
    tracemalloc.start()
    try:
        return refusal("bot.zip", data, **limits), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_the_upload_limit_is_exact():
    full = CLEAN.encode().ljust(MB, b"#")
    assert read_upload("bot.py", full, UploadLimits(upload_mb=1)).files["bot.py"] == full
    assert "limit of 1 MB" in refusal("bot.py", full + b"#", upload_mb=1)


def test_the_file_limit_is_exact_and_does_not_count_litter():
    files = {"bot.py": CLEAN, "a": "", "b": ""} | {f".git/{n}": "" for n in range(10)}
    assert len(read_upload("bot.zip", zipped(files), UploadLimits(files=3)).files) == 3
    assert "limit of 2 files" in refusal("bot.zip", zipped(files), files=2)


def test_a_zip_that_unpacks_past_the_limit_is_refused_without_unpacking_it():
    message, peak = peak_of_refusal(zipped({"bot.py": CLEAN, "zeros": bytes(51 * MB)}))
    assert "limit of 50 MB" in message
    assert "its largest file is zeros" in message
    assert peak < MB


def test_an_entry_that_understates_its_size_is_not_unpacked_any_further():
    data = bytearray(zipped({"zeros": bytes(20 * MB), "bot.py": CLEAN}))
    struct.pack_into("<I", data, data.index(b"PK\1\2") + 24, 100)
    message, peak = peak_of_refusal(bytes(data))
    assert "damaged" in message
    assert peak < MB


def test_a_zip_of_countless_entries_is_refused_before_they_are_listed():
    data = zipped(dict.fromkeys(map(str, range(22_000)), ""), zipfile.ZIP_STORED)
    message, peak = peak_of_refusal(data)
    assert "limit of 1,000 files" in message
    assert peak < MB


@pytest.mark.parametrize(
    ("limits", "words"),
    [
        (UploadLimits(files=1), "limit of 1 files"),
        (UploadLimits(unpacked_mb=1), "largest file is weights"),
        (UploadLimits(upload_mb=1), "upload is larger"),
    ],
)
def test_a_folder_has_the_limits_of_its_zip(tmp_path, limits, words):
    write_folder(tmp_path, {"bot.py": CLEAN, "weights": random.Random(0).randbytes(MB + 1)})
    with pytest.raises(BadUpload, match=words):
        read_path(tmp_path, limits)


def test_a_huge_source_takes_little_more_memory_than_its_own_size():
    data = zipped({"bot.py": CLEAN + "#🎲" + "\r\n" * 5 * MB, "v2/x.py": ""})
    tracemalloc.start()
    read_upload("bot.zip", data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 35 * MB


def nested_finally(depth):
    """The compiler writes each `finally` block out twice or more, so this doubles at each depth."""
    lines = [f"{' ' * n}try: x = [{'f(),' * 200}]\n{' ' * n}finally:\n" for n in range(depth)]
    return "".join(lines) + " " * depth + "pass\n"


@pytest.mark.parametrize(
    "source",
    ["x = " + "-" * 100_000 + "1\n", "x = " + "a." * 100_000 + "a\n", nested_finally(19)],
    ids=["deep parse", "deep tree", "exponential code"],
)
def test_source_that_defeats_the_compiler_is_left_to_the_sandbox(source):
    bundle = read_upload("bot.zip", zipped({"agent.py": source + CLEAN, "other.py": ""}))
    assert bundle.entry == "agent.py"


UNDER_A_CAP = """
import resource, sys
from bots.uploads import BadUpload, read_path
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (120 << 20), resource.RLIM_INFINITY))
for path in sys.argv[1:]:
    try:
        print(len(read_path(path).notices), "notices")
    except BadUpload as refusal:
        print(refusal)
"""


def test_each_kind_of_excess_is_bounded_or_refused_by_its_limit_under_a_memory_cap(tmp_path):
    zeros = zipped({"bot.py": CLEAN, "zeros": bytes(24 * MB)})
    deep = "/".join(["D"] * 28)
    # Each folder that is named in two spellings is kept under both.
    doubling = {"bot.py": f"open('d/D/a')\n{CLEAN}", f"{deep}/a": ""}
    excesses = [
        (zipped({"bot.zip": zipped({"bot.zip": zeros, "z": bytes(24 * MB)})}), "2 notices"),
        (zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zeros})})}), "no .py file among c.zip"),
        (zipped({"bot.zip": bytes(11 * MB)}), "limit of 10 MB"),
        (zipped({"bot.ipynb": b" " * 11 * MB}), "limit of 10 MB"),
        (b'{"cells": [' + b"{}," * 3 * MB + b"{}]}", "damaged notebook"),
        (b'{"cells": [], "a": ' + b"[" * 9 * MB, "damaged notebook"),
        (notebook("\U0001f3b2" + "x" * 9 * MB).encode(), "1 MB of code"),
        (b"```\n" + b"x\n" * 200_000, "SyntaxError"),
        (zipped(doubling), "limit of 1,000 files"),
        (zipped({"bot.py": CLEAN, f"{deep}/{deep}/a": ""}), "too long or too deep"),
    ]
    paths = [tmp_path / str(number) for number in range(len(excesses))]
    for path, (data, _) in zip(paths, excesses, strict=True):
        path.write_bytes(data)
    command = [sys.executable, "-c", UNDER_A_CAP, *paths]
    answers = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    for (_, words), answer in zip(excesses, answers.splitlines(), strict=True):
        assert words in answer


def test_a_project_takes_at_most_twice_its_size_on_disk():
    deep = "a/b/c/d/e"
    files = {f"{deep}/src/bot.py": f"open('top.dat')\n{CLEAN}", f"{deep}/big": "x" * 9999}
    upload = read_upload("bot.zip", zipped(files | {"top.dat": ""}))
    assert sum(map(len, upload.on_disk().values())) <= 2 * sum(map(len, upload.files.values()))
