from datetime import timedelta

import pytest
from django.utils import timezone

from ladder.assignments import gradebook, marking, opponents, services, terms
from ladder.assignments.models import Assignment, Opponent
from ladder.matches.models import Pair
from ladder.roster.house import house_version
from ladder.submissions.services import upload
from tests.ladder.classes import lists
from tests.support import make

LIST = "username,student_id,name,team\nada,007,=Ada,\nbo,08,Bo,\ncy,09,Cy,Red\ndi,10,Di,Red\n"
FIRST = "def act(turn):\n    return turn.actions[0]\n"
LAST = "def act(turn):\n    return turn.actions[-1]\n"
# Not as `random` does, against which the same choices would score exactly a half on every seed.
BY_THE_SEED = "import random\ndef act(turn):\n    return random.choice(turn.actions[::-1])\n"
HOUR = timedelta(hours=1)


class Course:
    """Four students, of whom cy and di are a team, and their teacher."""

    def __init__(self, work):
        self.work = work
        self.teacher = make.user("teacher", is_staff=True)
        self.import_list(LIST)

    import_list = staticmethod(lists.load)
    member = staticmethod(lists.member)

    def user(self, username):
        return self.member(username).user

    def unlisted(self, name, source, game="vanguard"):
        version = opponents.upload_unlisted(
            user=self.teacher, game=game, name=name, filename="bot.py", data=source.encode()
        )
        self.work()
        version.refresh_from_db()
        return version

    def set(self, *against, game="vanguard", pairs=2, name="Homework"):
        self.assignment = terms.create(
            user=self.teacher,
            game=game,
            name=name,
            deadline=timezone.now() + HOUR,
            pairs=pairs,
            against=against or [Opponent(version=house_version(game, "random"))],
        )
        return self.assignment

    def upload(self, username, source=make.RANDOM, game="vanguard", **options):
        owner = self.user(username).default_owner
        file = {"filename": "bot.py", "data": source.encode()}
        return upload(owner=owner, game=game, name="bot", **file, **options).version

    def do(self, service, **terms):
        service(
            user=self.teacher, assignment=Assignment.objects.get(pk=self.assignment.pk), **terms
        )
        self.assignment.refresh_from_db()

    def run(self):
        """As the scheduler and a worker would, until there is nothing left to do."""
        while True:
            marking.advance_all()
            marking.practise_all()
            if not Pair.with_secret.queued().exists():
                return self.assignment.refresh_from_db()
            self.work()

    def mark(self):
        self.do(terms.close_now)
        self.run()

    def release(self):
        self.do(services.release)

    @property
    def rows(self):
        self.assignment.refresh_from_db()
        return {row.member.username: row for row in gradebook.rows(self.assignment, self.teacher)}

    @property
    def marks(self):
        return {name: row.why_blank or row.mark for name, row in self.rows.items()}


@pytest.fixture
def course(work):
    return Course(work)
