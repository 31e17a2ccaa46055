import pytest

from bots.uploads import UploadLimits
from engine.log import verify
from ladder.accounts import services as accounts
from ladder.roster.models import Version
from tests.ladder.api.calling import error, message
from tests.support import make


def test_an_upload_is_checked_plays_and_leaves_a_log_that_verifies(owner, visitor, rival, work):
    answer = owner.upload()
    version = answer.json()
    assert (answer.status_code, version["status"], version["rating"]) == (201, "checking", None)
    assert version["url"] == f"http://testserver/bots/{version['bot_id']}/"
    assert version["progress"] == "Waiting for a worker."
    assert "progress" not in visitor.read(f"versions/{version['id']}/")
    work()
    make.pairs(Version.objects.get(pk=version["id"]), rival)
    work()

    checked = owner.read(f"versions/{version['id']}/")
    assert (checked["status"], checked["message"]) == ("active", "")
    assert checked["rating"]["matches"] == 2
    assert "progress" not in checked
    match = visitor.read(f"matches/?version={version['id']}")["results"][0]
    log = visitor.read(f"matches/{match['id']}/log/")
    verify(log)
    assert (log["result"]["winner"], len(log["steps"])) == (match["winner"], match["steps"])
    assert [p["version_id"] for p in log["players"]] == [p["version_id"] for p in match["players"]]


def test_only_its_owner_reads_why_a_version_was_rejected(owner, other, staff, visitor, work):
    version = owner.upload("def act(turn):\n    raise ValueError('my idea')\n").json()
    work()
    for path in (f"versions/{version['id']}/", f"bots/{version['bot_id']}/", "bots/"):
        assert "my idea" in owner.get(path).text
        for stranger in (other, staff, visitor):
            assert '"rejected"' in stranger.get(path).text
            assert '"message"' not in stranger.get(path).text


def test_downloaded_code_uploads_again_as_the_same_version(owner):
    first = owner.upload().json()
    code = owner.get(f"versions/{first['id']}/code/")
    assert code["Content-Disposition"] == f'attachment; filename="version-{first["id"]}.zip"'
    again = owner.upload(code.content, "code.zip")
    assert (again.status_code, again.json()["id"]) == (200, first["id"])


def test_an_upload_to_standby_waits_to_be_activated(owner, mine, work):
    new = owner.upload(name="climber", standby="true").json()
    assert error(owner.post(f"versions/{new['id']}/activate/")) == (409, "conflict", None)
    work()

    def statuses(bot):
        return [version["status"] for version in bot["versions"]]

    assert statuses(owner.read(f"bots/{mine.bot_id}/")) == ["standby", "active"]
    assert owner.post(f"versions/{new['id']}/activate/").json()["status"] == "active"
    assert statuses(owner.read(f"bots/{mine.bot_id}/")) == ["active", "standby"]
    assert statuses(owner.post(f"bots/{mine.bot_id}/withdraw/").json()) == ["standby", "standby"]


def test_code_is_public_only_while_published(owner, visitor, other, mine):
    code, publish = f"versions/{mine.pk}/code/", f"versions/{mine.pk}/publish/"
    assert owner.post(publish).json()["published"]
    assert visitor.get(code).content == other.get(code).content == bytes(mine.code().archive)
    assert not owner.send("DELETE", publish).json()["published"]
    assert error(other.get(code)) == (403, "forbidden", None)


def test_a_deleted_account_leaves_no_code_and_no_token(owner, other, mine):
    owner.post(f"versions/{mine.pk}/publish/")
    accounts.delete(owner.user)
    assert error(other.get(f"versions/{mine.pk}/code/"))[0] == 403
    assert error(owner.get("me/"))[0] == 401
    assert other.read(f"versions/{mine.pk}/")["owner"] != "author"


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"game": "chess"}, "game", "vanguard"),
        ({"name": "x" * 41}, "name", "40 characters"),
        ({"name": "a\0b"}, "name", "Null"),
        ({"source": "def act(:"}, "file", "line 1"),
        ({"source": ""}, "file", "empty"),
        ({"file": "bot.py"}, "file", "file=@bot.py"),
        ({"standby": "perhaps"}, "standby", "boolean"),
        ({"standy": "true"}, "standy", "standby"),
    ],
)
def test_a_bad_upload_is_told_its_fault(owner, fields, field, words):
    answer = owner.upload(**fields)
    assert error(answer) == (400, "invalid", field)
    assert words in message(answer)
    assert not Version.objects.exists()


def test_an_upload_past_the_size_limit_is_told_the_limit(owner, settings):
    settings.UPLOAD_LIMITS = UploadLimits(upload_mb=1)
    assert "1 MB" in message(owner.upload("#" * (2**20 + 1)))
    assert error(owner.upload(b"#" * 12 * 2**20))[:2] == (413, "too_large")


def test_a_quota_that_time_lifts_says_when(owner, mine, settings):
    settings.QUOTA_UPLOADS_A_DAY = 1
    answer = owner.upload()
    assert error(answer) == (429, "quota", None)
    assert 86_000 < int(answer["Retry-After"]) <= 86_401


def test_a_quota_that_time_does_not_lift_is_a_conflict(owner, mine, settings):
    settings.QUOTA_ACTIVE_BOTS = 1
    assert error(owner.upload()) == (409, "quota", None)
