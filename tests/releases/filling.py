"""A little of all that a site stores, for a release's sample. It runs inside that site."""

from uuid import uuid4

from ladder.accounts import access
from ladder.assignments import services as assignments
from ladder.assignments.models import Opponent
from ladder.challenges import services as challenges
from ladder.connected import services as connected
from ladder.editor import drafts
from ladder.editor.code import Work
from ladder.matches.models import Kind
from ladder.matches.queue import NewPair, enqueue
from ladder.ratings.seasons import close_season
from ladder.ratings.services import refit
from ladder.roster.house import house_version
from ladder.submissions.services import upload
from ladder.tables.models import Visitor
from ladder.tournaments.services import advance_all
from ladder.work.tasks import play
from tests.ladder.assignments.conftest import FIRST, LAST, Course
from tests.ladder.tables import playing
from tests.ladder.tournaments import cups
from tests.support import make


def fill():
    """Gives the ids that the sample's routes need."""
    author = make.user("author", is_staff=True)
    failed, mine = (uploaded(author, source) for source in (make.FORFEITS, make.RANDOM))
    queue_matches(author, mine)
    for _ in range(3):
        play()
        challenges.advance_all()
        advance_all()
    refit()
    close_season(game="vanguard", name="First")
    access.remember(signup="invite")
    table = playing.finished(Visitor(author), playing.person())
    connect(author)
    work = Work("vanguard", "next", "author", base=None, sources={"bot.py": "# half done\n"})
    drafts.save(user=author, work=work, tab=uuid4(), edits=1, draft=None, revision=0)
    mark_a_course()
    refit()
    return {"bot": mine.bot_id, "failed": failed.pk, "version": mine.pk, "table": table.pk}


def uploaded(author, source):
    pasted = f"```python\nprint('señal')\n{source}```".encode()
    version = upload(owner=author, game="vanguard", name="mine", filename="a.py", data=pasted)[0]
    play()
    version.refresh_from_db()
    return version


def queue_matches(author, mine):
    greedy = house_version("vanguard", "greedy")
    make.pairs(mine, greedy, 2)
    make.pairs(*(house_version("nine-nations", name) for name in ("random", "greedy")))
    make.pairs(make.version(game="dilemma"), make.version(game="dilemma", source=FIRST))
    riders = [
        make.version(game="tron", source=each) for each in [make.RANDOM] * 3 + [make.FORFEITS]
    ]
    enqueue(Kind.LADDER, [NewPair(riders)])
    challenges.start(challenger=author, version=mine, opponent=greedy, pairs=1)
    cups.started("swiss", [mine, greedy, make.version(source=make.FORFEITS)], rounds=2)
    cups.started("round-robin", riders, game="tron")


def connect(author):
    connected.set_welcome(given=True)
    bot, _ = connected.connect(author, game="vanguard", name="far")
    connected.disconnect(bot)


def mark_a_course():
    course = Course(play)
    course.set(
        Opponent(version=house_version("vanguard", "random")),
        Opponent(version=course.unlisted("sphinx", LAST), hidden=True),
        pairs=1,
    )
    for username in ("ada", "cy"):
        course.upload(username, FIRST)
    course.run()
    course.mark()
    words = {"reason": "Ill that week.", "feedback": "Come and see me."}
    course.do(assignments.review, members=[course.member("bo")], override=50, **words)
    course.release()
