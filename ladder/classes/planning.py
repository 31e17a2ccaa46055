"""What importing some rows would change. Nothing here writes."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ladder.accounts.models import User
from ladder.classes.models import Member
from ladder.classes.reading import Row, refusal

Key = tuple[str, str]


@dataclass
class Step:
    """What one row does."""

    row: Row
    member: Member | None
    """None for someone new."""
    changes: dict[str, str]
    has_account: bool = False
    """They are new, and an account has their username already."""
    note: str = ""

    def differences(self) -> list[tuple[str, str, str]]:
        before = self.member.imported() if self.member else {}
        return [
            (name.replace("_", " "), before.get(name, ""), value)
            for name, value in self.changes.items()
        ]


@dataclass
class Plan:
    new: list[Step] = field(default_factory=list)
    known: list[Step] = field(default_factory=list)
    absent: list[Member] = field(default_factory=list)
    """On the list and not in the file. They stay."""

    @property
    def changed(self) -> list[Step]:
        return [step for step in self.known if step.changes]

    @property
    def unchanged(self) -> int:
        return len(self.known) - len(self.changed)

    @property
    def noted(self) -> list[Step]:
        return [step for step in self.known if step.note]

    def digest(self) -> str:
        """Equal for two plans of the same rows only if they do the same."""
        steps = [(step.row.line, step.has_account, step.differences()) for step in self.new]
        steps += [(step.row.line, False, step.differences()) for step in self.changed]
        return hashlib.sha256(repr(steps).encode()).hexdigest()


def plan(rows: Sequence[Row]) -> Plan:
    """Raises `Refused` if the rows contradict each other or the list."""
    rows = _without_repeats(rows)
    members = list(Member.objects.current().listed())
    finder, result = _Finder(members, rows), Plan()
    earlier = {
        key: member.user
        for member in Member.objects.exclude(cohort__archived=None).listed().order_by("pk")
        if member.user
        for key in _keys(member.fields())
    }
    accounts = {user.username.lower(): user for user in User.objects.all()}
    lines: dict[Member, int] = {}
    for row in rows:
        if member := finder.find(row):
            if lines.setdefault(member, row.line) != row.line:
                raise refusal(row.line, f"It and line {lines[member]} are both {member}.")
            result.known.append(_update(row, member))
        else:
            result.new.append(_add(row, earlier, accounts))
    _check_one_each(result, members)
    result.absent = [member for member in members if member not in lines and not member.left]
    return result


def _keys(values: dict[str, str]) -> set[Key]:
    return {(name, values[name].casefold()) for name in Member.KEYS if values.get(name)}


def _without_repeats(rows: Sequence[Row]) -> list[Row]:
    seen: dict[Key, Row] = {}
    kept = []
    for row in rows:
        keys = _keys(row.values) or {("name", row.values["name"].casefold())}
        clash = next((key for key in sorted(keys) if key in seen), None)
        if clash is None:
            seen |= dict.fromkeys(keys, row)
            kept.append(row)
        elif seen[clash].values != row.values or clash[0] == "name":
            what = f"{clash[0].replace('_', ' ')} {row.values[clash[0]]}"
            raise refusal(row.line, f"Line {seen[clash].line} has the {what} too. Mend one.")
    return kept


class _Finder:
    """Finds the member whom a row means."""

    def __init__(self, members: Iterable[Member], rows: Sequence[Row]) -> None:
        self.by_key: defaultdict[Key, list[Member]] = defaultdict(list)
        in_file = {key for row in rows for key in _keys(row.values)}
        for member in members:
            for key in _keys(member.fields()):
                self.by_key[key].append(member)
            if not _keys(_as_the_school_has(member)) & in_file:
                self.by_key["name", member.name.casefold()].append(member)
                self.by_key["number", member.student_id.lstrip("0")].append(member)

    def find(self, row: Row) -> Member | None:
        found = {
            member
            for key in _keys(row.values)
            for member in self.by_key.get(key, [])
            if not (key[0] == "username" and _took_anothers_username(member, row))
        }
        found = found or self._alike(row)
        if len(found) > 1:
            names = " and ".join(sorted(map(str, found)))
            raise refusal(row.line, f"It fits more than one member: {names}. Mend the line.")
        member = next(iter(found), None)
        if member and len(_contradictions(row, member)) > 1:
            raise refusal(
                row.line, f"It is partly {member}, and partly someone else. If it is {member},"
                " edit them on the list first."
            )  # fmt: skip
        return member

    def _alike(self, row: Row) -> set[Member]:
        """By an id that has lost its zeros, or by name, since two exports may share no key."""
        number, name = row.values.get("student_id", "").lstrip("0"), row.values.get("name", "")
        keys = [key for key in (("number", number), ("name", name.casefold())) if key[1]]
        alike = (member for key in keys for member in self.by_key.get(key, []))
        return {member for member in alike if not _contradictions(row, member)}


def _as_the_school_has(member: Member) -> dict[str, str]:
    return member.fields() | {"username": member.school_username}


def _took_anothers_username(member: Member, row: Row) -> bool:
    """They may have chosen what turns out to be a classmate's login."""
    name = row.values.get("name", "")
    return member.chose_username and bool(name) and name.casefold() != member.name.casefold()


def _is_same(name: str, stored: str, given: str) -> bool:
    if name == "student_id":
        return given in (stored, stored.lstrip("0"))  # a spreadsheet drops the zeros
    if name in (*Member.KEYS, "team"):
        return given.casefold() == stored.casefold()
    return given == stored


def _contradictions(row: Row, member: Member) -> list[str]:
    """The keys for which the row and the member have different values."""
    stored = _as_the_school_has(member)
    return [
        name
        for name, given in _keys(row.values)
        if stored[name] and given.lstrip("0") != stored[name].casefold().lstrip("0")
    ]


def _update(row: Row, member: Member) -> Step:
    stored = member.imported()
    changes = {
        name: value for name, value in row.values.items() if not _is_same(name, stored[name], value)
    }
    step = Step(row, member, changes)
    if changes.pop("username", None):
        step.note = f"They keep the username {member}."
    if member.left:
        changes.pop("team", None)
        step.note = "They have left. Open their page to bring them back."
    return step


def _add(row: Row, earlier: dict[Key, User], accounts: dict[str, User]) -> Step:
    values = dict(row.values)
    if again := sorted(_keys(values) & earlier.keys()):  # they were in an earlier term
        values.setdefault("username", earlier[again[0]].username)
    account = accounts.get(values.get("username", "").lower())
    if account and account.is_team:
        raise refusal(row.line, f"{account} is the name of a team. Give them another username.")
    return Step(row, None, values, has_account=account is not None)


def _check_one_each(result: Plan, members: Sequence[Member]) -> None:
    """A username that came from an earlier term may be on this list already."""
    taken = {member.username.lower() for member in members}
    for step in result.new:
        if (username := step.changes.get("username", "").lower()) in taken:
            raise refusal(step.row.line, f"Another member has their account, {username}.")
        taken |= {username} - {""}
