"""Usernames for teams, and for members whose list gives none."""

import re
from itertools import count

from django.db.models.functions import Lower
from django.utils.crypto import get_random_string
from django.utils.text import slugify

from ladder.accounts.models import DELETED_PREFIX, HOUSE, UNMISTAKABLE, USERNAME_LENGTH, User
from ladder.classes.models import Member

ROOM_FOR_A_NUMBER = 6


class Names:
    """Hands out usernames that nobody has, and that no member is waiting for."""

    def __init__(self) -> None:
        self.taken = {HOUSE}
        for rows in (User.objects.all(), Member.objects.current()):
            self.taken.update(rows.values_list(Lower("username"), flat=True))

    def for_member(self) -> str:
        """Everyone sees a username, so it tells nothing of their name, id or address."""
        return self._first_free(f"student-{get_random_string(5, UNMISTAKABLE)}")

    def for_team(self, name: str) -> str:
        slug = name if re.fullmatch(r"[A-Za-z][\w.-]*", name, re.ASCII) else slugify(name)
        if not slug[:1].isalpha() or f"{slug.lower()}-".startswith(DELETED_PREFIX):
            slug = f"team-{slug}".rstrip("-")
        return self._first_free(slug[: USERNAME_LENGTH - ROOM_FOR_A_NUMBER])

    def _first_free(self, name: str) -> str:
        numbered = (name if number == 1 else f"{name}-{number}" for number in count(1))
        free = next(each for each in numbered if each.lower() not in self.taken)
        self.taken.add(free.lower())
        return free
