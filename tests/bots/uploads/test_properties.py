from pathlib import PurePosixPath

from hypothesis import example, given, settings
from hypothesis import strategies as st

from bots.bundle import Bundle
from bots.uploads import BadUpload, mending, read_upload
from bots.uploads.source import canonical_source
from tests.bots.uploads.making import CLEAN, zipped

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=25)
PARTS = ["..", ".", "", "a", "é", "e\u0301", "C:", "bot.py", "main.py", "random.py", ".git", "x.PY"]
names = st.builds(
    str.join, st.sampled_from("/\\"), st.lists(st.sampled_from(PARTS), min_size=1, max_size=3)
)
contents = st.sampled_from([CLEAN, "from . import a\n" + CLEAN]) | st.binary(max_size=20)
SOUND_ZIP = zipped({"mybot/bot.py": CLEAN, "mybot/año.json": "{}"})


def check_gives_a_sound_bundle_or_a_clear_refusal(filename, data):
    try:
        bundle = read_upload(filename, data)
    except BadUpload as refusal:
        message = str(refusal)
    else:
        assert bundle.entry in bundle.files
        assert all(line.isprintable() for line in (bundle.shown_entry, *bundle.notices))
        for name in bundle.on_disk():
            assert name == str(PurePosixPath(name))
            assert not {"/", ".."} & set(PurePosixPath(name).parts)
        assert Bundle.unpack(bundle.pack()) == bundle
        assert read_upload("again.zip", bundle.pack()) == bundle
        return
    assert message.isprintable()
    assert 20 < len(message) < 1500


@seeded
@given(st.text(st.characters(), max_size=10), st.binary() | st.text().map(str.encode))
def test_any_bytes_under_any_name_give_a_bundle_or_a_refusal(filename, data):
    check_gives_a_sound_bundle_or_a_clear_refusal(filename, data)


@seeded
@given(
    st.dictionaries(names.filter(bool), contents, max_size=3), st.sampled_from(["bot.py", "a/b.py"])
)
def test_any_tree_of_files_gives_a_bundle_or_a_refusal(files, entry):
    check_gives_a_sound_bundle_or_a_clear_refusal("bot.zip", zipped({entry: CLEAN} | files))


@seeded
@given(st.dictionaries(st.integers(0, len(SOUND_ZIP) - 1), st.integers(0, 255), min_size=1))
def test_any_damage_to_a_zip_gives_a_bundle_or_a_refusal(changes):
    data = bytes(changes.get(place, byte) for place, byte in enumerate(SOUND_ZIP))
    check_gives_a_sound_bundle_or_a_clear_refusal("bot.zip", data)


@settings(seeded, max_examples=200)
@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\r\x1a")),
    st.sampled_from(["utf-8", "utf-8-sig"]),
)
def test_any_text_survives_utf_8_and_windows_line_ends(text, encoding):
    source = f"x = 1\n{text}"
    assert canonical_source(source.replace("\n", "\r\n").encode(encoding)) == source.encode()


@settings(seeded, max_examples=200)
@given(st.lists(st.sampled_from([b"\0", b"a", b"\r", b"\xe9", b"\xff\xfe"])).map(b"".join))
@example(b"i\0mport \xe9")
def test_a_source_that_was_read_once_reads_as_itself(data):
    once = canonical_source(data)
    assert canonical_source(once) == once


@settings(seeded, max_examples=200)
@given(
    st.text("\u00a0\u200b\u201c\u201d\u2019\uff08`!%#'\"\\\n a"),
    st.sampled_from(["'", '"', "'" * 3]),
)
def test_mending_keeps_every_line_in_its_place_and_every_string_as_it_is(text, quote):
    assert mending.mend(text)[0].count("\n") == text.count("\n")
    inside = text.replace("\\", "\\\\").replace(quote[0], f"\\{quote[0]}")
    inside = inside if len(quote) == 3 else inside.replace("\n", "\\n")
    mended, _ = mending.mend(f"```python\n!pip install x\nx\u00a0= {quote}{inside}{quote}\n```")
    names = {}
    exec(mended, names)
    assert names["x"] == text
