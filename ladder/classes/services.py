"""What staff do with the class list."""

from collections.abc import Sequence

from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.utils import timezone

from ladder.accounts import may
from ladder.accounts import services as accounts
from ladder.accounts.models import User
from ladder.classes import planning, signals
from ladder.classes.models import Cohort, Member, Team, new_key
from ladder.classes.names import Names
from ladder.classes.reading import Row
from ladder.core.errors import Refused


def check_reader(user: may.Anyone) -> None:
    if not may.mark(user):
        raise Refused("Only staff and teaching assistants can see the class.", code="forbidden")


def check_editor(user: may.Anyone) -> None:
    if not may.change_class(user):
        raise Refused("Only staff can change the class list.", code="forbidden")


class _Teams:
    """A cohort's teams by name, in any letter case. One is made when it is first named."""

    def __init__(self, cohort: Cohort, names: Names) -> None:
        self.cohort, self.names = cohort, names
        self.known = {team.name.casefold(): team for team in cohort.teams.all()}

    def named(self, name: str) -> Team | None:
        if name and name.casefold() not in self.known:
            owner = User.objects.create_user(self.names.for_team(name), is_team=True)
            self.known[name.casefold()] = self.cohort.teams.create(name=name, owner=owner)
        return self.known.get(name.casefold())


@transaction.atomic
def import_rows(rows: Sequence[Row]) -> planning.Plan:
    """Add the new members and update the others. Nobody is removed, and no blank erases."""
    cohort = _lock()
    plan, names = planning.plan(rows), Names()
    names.taken.update(step.changes.get("username", "").lower() for step in plan.new)
    teams = _Teams(cohort, names)
    try:
        _add(plan.new, cohort, teams, names)
    except IntegrityError as error:
        message = "Someone has just signed up under one of these usernames. Import the list again."
        raise Refused(message, code="conflict") from error
    for step in plan.changed:
        assert step.member
        _change(step.member, step.changes, teams)
    return plan


@transaction.atomic
def add(row: Row) -> Member:
    """One member, who must be new."""
    cohort = _lock()
    if known := import_rows([row]).known:
        raise Refused(f"They are on the list already, as {known[0].member}.", code="conflict")
    return cohort.members.latest("pk")


@transaction.atomic
def change(member: Member, changes: dict[str, str]) -> None:
    """Bots stay with the owner that they have, so a move to another team takes none along."""
    cohort = _lock(member)
    others = cohort.members.exclude(pk=member.pk)
    for name in changes.keys() & Member.KEYS:
        if changes[name] and (other := others.filter(**{f"{name}__iexact": changes[name]}).first()):
            raise Refused(f"{other} has that already.", code="conflict", field=name)
    _change(member, changes, _Teams(cohort, Names()))


@transaction.atomic
def set_left(member: Member, left: bool) -> None:
    """They keep their account and their line, and stop acting for their team."""
    _lock(member)
    member.left = left
    member.save(update_fields=["left"])
    _join_team(member)


@transaction.atomic
def confirm(member: Member, *, account_id: int | None) -> None:
    """Staff vouch that the account which had this username already is this member's."""
    cohort = _lock(member)
    if member.user and member.user.pk == account_id:
        return
    account = member.namesake()
    if not account or account.pk != account_id:
        raise Refused("That account has changed. Reload the page.", code="conflict")
    if other := cohort.members.filter(user=account).first():
        raise Refused(f"That account belongs to {other}.", code="conflict")
    _give_account(member, account)


@transaction.atomic
def make_account(member: Member) -> None:
    """For a member whose username someone else has taken."""
    _lock(member)
    if member.user is None:
        username = Names().for_member() if member.namesake() else member.username
        _give_account(member, User.objects.create_user(username))


@transaction.atomic
def renew_link(member: Member) -> None:
    """The old link stops working."""
    _lock(member)
    if not member.link:
        raise Refused(f"{member} has no link to renew.", code="conflict")
    member.key, member.mailed = new_key(), None
    member.save(update_fields=["key", "mailed"])


@transaction.atomic
def forget_school(member: Member) -> None:
    """The next person whom the school verifies at the member's address gets the account."""
    _lock(member)
    SocialAccount.objects.filter(user=member.user).delete()


@transaction.atomic
def remove(member: Member) -> None:
    """For a line that was imported by mistake. The account that was made for it goes too."""
    _lock(member)
    if member.user is None:
        member.delete()
    elif member.user.is_unclaimed:
        if member.user.memberships.count() > 1:
            set_left(member, True)
            member.delete()
        else:
            accounts.delete(member.user)
    else:
        raise Refused(f"{member} has used their account. Say that they have left.", code="conflict")


@transaction.atomic
def archive(*, cohort_id: int, name: str) -> None:
    """Keep this term's list as it is, and begin an empty one."""
    cohort = _lock()
    if cohort.pk != cohort_id:
        raise Refused("That list is archived already.", code="conflict")
    signals.archiving.send(Cohort, cohort=cohort)
    cohort.members.update(key="")
    cohort.name, cohort.archived = name, timezone.now()
    cohort.save()


def _lock(member: Member | None = None) -> Cohort:
    """Changes to the list take turns. The member is read afresh, and must be on this term's."""
    cohort = Cohort.objects.select_for_update(no_key=True).current()
    if member:
        if not cohort.members.filter(pk=member.pk).exists():
            raise Refused(f"{member} is not on this term's list.", code="conflict")
        member.refresh_from_db()
    return cohort


def _add(steps: Sequence[planning.Step], cohort: Cohort, teams: _Teams, names: Names) -> None:
    members = []
    for step in steps:
        values = dict(step.changes)
        member = Member(cohort=cohort, team=teams.named(values.pop("team", "")), **values)
        if not step.has_account:
            member.username, member.key = member.username or names.for_member(), new_key()
            member.user = User(username=member.username, password=make_password(None))
            member.user.team_id = member.team.owner_id if member.team else None
        members.append(member)
    User.objects.bulk_create(member.user for member in members if member.user)
    Member.objects.bulk_create(members)


def _change(member: Member, changes: dict[str, str], teams: _Teams) -> None:
    written = list(changes)
    for name, value in changes.items():
        setattr(member, name, teams.named(value) if name == "team" else value)
    if "email" in changes and member.mailed and member.link:  # it went to someone else
        member.key, member.mailed = new_key(), None
        written += ["key", "mailed"]
    member.save(update_fields=written)
    if "team" in changes:
        _join_team(member)
        signals.changed_team.send(Member, member=member)


def _give_account(member: Member, account: User) -> None:
    member.user, member.key = account, new_key() if account.is_unclaimed else ""
    member.save(update_fields=["user", "key"])
    _join_team(member)


def _join_team(member: Member) -> None:
    """`accounts` lies below the list, so an account says for itself whose team it acts for."""
    team_id = member.team.owner_id if member.team and not member.left else None
    User.objects.filter(pk=member.user_id or 0).update(team=team_id)
