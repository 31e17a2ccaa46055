"""Turning away those who may not read or change the list."""

from ladder.accounts import may
from ladder.core.errors import Refused


def check_reader(user: may.Anyone) -> None:
    if not may.mark(user):
        raise Refused("Only staff and teaching assistants can see the class.", code="forbidden")


def check_editor(user: may.Anyone) -> None:
    if not may.change_class(user):
        raise Refused("Only staff can change the class list.", code="forbidden")
