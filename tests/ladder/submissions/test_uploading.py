import re
import shlex
import subprocess
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from django.db import connection

from bots.sandbox.availability import Confinement
from ladder.core.errors import Refused
from ladder.matches import queue
from ladder.matches.models import Match, Pair, Status
from ladder.roster.models import Bot, Version
from ladder.submissions import checks, reading, services
from ladder.work import heartbeats
from tests.bots.uploads.making import notebook, zipped
from tests.support import make
from tests.support.site import ESCALERA

pytestmark = pytest.mark.django_db

CRASHES = "def act(turn):\n    1 / 0\n"
CRASHES_LATER = """import random
def act(turn):
    if "stop" in turn.actions and random.random() < 0.2:
        print("about to divide")
        1 / 0
    return random.choice(turn.actions)
"""


@pytest.fixture
def owner(db):
    return make.user()


def upload(owner, source=make.RANDOM, *, name="mine", note="", **options):
    data = f"{source}# {note}\n".encode()
    options = {"game": "vanguard", "filename": "bot.py", "data": data} | options
    return services.upload(owner=owner, name=name, **options)[0]


def statuses(owner):
    return [v.status for v in Version.objects.filter(bot__owner=owner).order_by("id")]


def test_the_earlier_version_stays_active_until_the_new_one_passes(owner, work):
    upload(owner)
    work()
    second = upload(owner, note="better")
    assert statuses(owner) == ["active", "checking"]
    assert checks.progress(second) == "Waiting for a worker."
    work()
    assert statuses(owner) == ["standby", "active"]
    assert not Match.objects.exists()


def test_a_failed_check_names_the_line_and_a_command_that_repeats_it(owner, work, tmp_path):
    upload(owner)
    broken = upload(owner, CRASHES_LATER)
    work()
    assert statuses(owner) == ["active", "rejected"]
    broken.refresh_from_db()
    for part in ("ZeroDivisionError", "bot.py", "line 5", "about to divide"):
        assert part in broken.message

    (tmp_path / "YOUR_BOT").mkdir()
    (tmp_path / "YOUR_BOT/bot.py").write_text(CRASHES_LATER)
    command = [ESCALERA, *shlex.split(broken.message.splitlines()[-1])[1:], "--log", "log.json"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    steps_played = (tmp_path / "log.json").read_text().count('"actor"')
    assert int(re.search(r"at step (\d+) of a match", broken.message)[1]) == steps_played + 1


@pytest.mark.parametrize(
    ("filename", "data", "place"),
    [
        ("my scout.py", CRASHES.encode(), "my scout.py, line 2: "),
        ("Scout.ipynb", notebook(CRASHES).encode(), "Scout.ipynb, code cell 1, line 2: "),
        ("a.zip", zipped({"v2/scout.py": CRASHES}), "v2/scout.py, line 2: "),
    ],
    ids=["file", "notebook", "zip"],
)
def test_a_fault_is_placed_in_the_file_as_its_author_named_it(
    owner, work, client, filename, data, place
):
    broken = upload(owner, filename=filename, data=data)
    [pair] = make.pairs(broken, make.version())
    work()
    broken.refresh_from_db()
    assert broken.message.startswith(place)
    assert "bot.py" not in broken.message
    client.force_login(owner)
    assert place in client.get(f"{pair.matches.first().get_absolute_url()}replay/").text


def test_an_older_upload_whose_check_ends_last_does_not_displace_the_newer(owner, work):
    upload(owner, note="old")
    queue.move(Pair.objects.all(), Status.FAILED)
    upload(owner, note="new")
    work()
    assert statuses(owner) == ["checking", "active"]
    assert queue.retry(Pair.objects.all()) == 1
    work()
    assert statuses(owner) == ["standby", "active"]


@pytest.mark.parametrize("status", ["checking", "active", "rejected", "standby"])
def test_code_that_is_sent_again_is_not_displaced_by_an_upload_in_between(owner, work, status):
    first = upload(owner)
    if status != "checking":
        work()
        Version.objects.update(status=status)
    upload(owner, note="regretted")
    assert upload(owner) == first
    work()
    assert statuses(owner) == ["active", "standby"]


def test_each_of_many_who_upload_at_once_is_told_how_many_are_ahead():
    told = [checks.progress(version) for version in [upload(make.user()) for _ in range(3)]]
    assert [re.findall(r"with (\d+) ahead", each) for each in told] == [[], ["1"], ["2"]]


def test_an_upload_to_standby_passes_without_playing(owner, work):
    upload(owner, standby=True)
    work()
    assert statuses(owner) == ["standby"]


def test_code_that_the_bot_already_has_brings_that_version_back(owner, work):
    first = upload(owner)
    upload(owner, note="worse")
    work()
    assert upload(owner) == first
    assert statuses(owner) == ["active", "standby"]


def test_a_check_that_we_could_not_play_says_so_and_can_be_asked_for_again(owner, work):
    version = upload(owner)
    queue.move(Pair.objects.all(), Status.FAILED)
    checks.give_up_on_lost_checks()
    version.refresh_from_db()
    assert (version.status, version.message) == ("rejected", checks.NEVER_MADE)
    upload(owner)
    work()
    assert statuses(owner) == ["active"]


def test_a_rejected_version_is_checked_again_while_the_days_quota_lasts(owner, work, settings):
    settings.QUOTA_UPLOADS_A_DAY = 2
    limits, hungry = settings.MATCH_LIMITS, f"hoard = bytes(40 << 20)\n{make.RANDOM}"
    settings.MATCH_LIMITS = replace(limits, memory_mb=16)
    for _ in range(2):
        assert upload(owner, hungry).status == "checking"
        work()
        assert statuses(owner) == ["rejected"]
    with pytest.raises(Refused, match="2 uploads a day"):
        upload(owner, hungry)
    settings.MATCH_LIMITS, settings.QUOTA_UPLOADS_A_DAY = limits, 3
    upload(owner, hungry)
    work()
    assert statuses(owner) == ["active"]


def test_two_bots_whose_names_differ_only_in_capitals_each_keep_their_uploads(owner):
    bots = [make.version(owner, name).bot for name in ("scout", "Scout")]
    assert [upload(owner, name=name).bot for name in ("scout", "Scout")] == bots


def test_zips_that_arrive_at_once_are_unpacked_one_at_a_time():
    data = zipped({"bot.py": make.RANDOM, **{f"{n}.bin": bytes(1 << 20) for n in range(8)}})
    tracemalloc.start()
    with ThreadPoolExecutor(6) as threads:
        assert len({each.sha256 for each in threads.map(reading.read, "abcdef", [data] * 6)}) == 1
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 16 << 20


@pytest.mark.parametrize(
    ("options", "field", "words"),
    [
        ({"game": "chess"}, "game", "are: vanguard, nine-nations"),
        ({"name": " "}, "name", "1 to 40"),
        ({"name": "x" * 41}, "name", "1 to 40"),
        ({"name": "a\0b"}, "name", "control"),
        ({"data": b"def act(turn)\n"}, "file", "line 1"),
    ],
)
def test_a_bad_upload_names_its_cause_and_leaves_nothing(owner, options, field, words):
    with pytest.raises(Refused, match=words) as refusal:
        upload(owner, **options)
    assert refusal.value.field == field
    assert not Bot.objects.exists()


def test_uploads_are_refused_while_no_worker_has_a_sandbox(owner):
    heartbeats.worker_beat(2, Confinement(kind=None, layers=[], problem="Install bubblewrap."))
    with pytest.raises(Refused, match="Install bubblewrap"):
        upload(owner)


@pytest.mark.parametrize(
    ("quota", "words"),
    [("QUOTA_UPLOADS_A_DAY", "2 uploads a day"), ("QUOTA_ACTIVE_BOTS", "2 active bots")],
)
@pytest.mark.django_db(transaction=True)
def test_a_quota_holds_under_concurrent_requests_and_spares_staff(owner, settings, quota, words):
    setattr(settings, quota, 2)

    def attempt(number):
        try:
            return upload(owner, name=f"bot {number}").status
        except Refused as refusal:
            return refusal.message
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as threads:
        answers = list(threads.map(attempt, range(6)))
    assert answers.count("checking") == 2
    assert sum(words in answer for answer in answers) == 4
    owner.is_staff = True
    assert attempt(6) == "checking"
