"""Saving drafts, and making a version of one."""

from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from ladder.accounts import may
from ladder.accounts.models import User
from ladder.accounts.services import owner_named
from ladder.core.errors import Refused
from ladder.core.validation import check_offered
from ladder.editor.code import FILENAME, Work, own_version
from ladder.editor.models import Draft
from ladder.matches.packing import pack
from ladder.roster import versions
from ladder.roster.models import NAME_LENGTH
from ladder.submissions.services import Receipt, upload

MOST_DRAFTS = 30


def drafts_of(user: User) -> QuerySet[Draft]:
    """The latest first."""
    own = Draft.objects.filter(owner__in=may.owners_for(user))
    return own.select_related("owner").defer("sources").order_by("-changed")


def check(user: User, work: Work) -> User:
    """Refuse work that this user may not save or run. Returns its owner."""
    check_offered(work.game)
    work.check_size()
    if work.base is not None:
        own_version(user, work.game, work.base)
    return owner_named(user, work.owner)


@transaction.atomic
def save(
    *, user: User, work: Work, tab: UUID, edits: int, draft: int | None, revision: int
) -> Draft:
    """Store a page's work in the `draft` whose `revision` it has seen.

    If another page has changed or deleted that since, the work becomes a new draft, so neither
    is lost. A page knows its own saves by `tab`, also those whose answers never reached it.
    """
    owner = check(user, work)
    versions.lock_owner(owner)
    kept = Draft.objects.filter(owner=owner, game=work.game).defer("sources")
    row = kept.filter(tab=tab).first() or kept.filter(pk=draft or 0, revision=revision).first()
    if row is None:
        if kept.count() >= MOST_DRAFTS:
            raise Refused(
                f"The limit is {MOST_DRAFTS} drafts in a game. Delete one under Open.", code="quota"
            )
        row = Draft(owner=owner, game=work.game, base_id=work.base)
    elif row.tab == tab and row.edits >= edits:
        return row  # a later save overtook this one
    row.name = "".join(filter(str.isprintable, work.name))[:NAME_LENGTH]
    row.sources, row.tab, row.edits = pack(work.sources), tab, edits
    row.revision += 1
    row.save()
    return row


def submit(*, user: User, work: Work, arrived: datetime) -> Receipt:
    return upload(
        owner=check(user, work),
        game=work.game,
        name=work.name,
        filename=FILENAME,
        data=work.as_upload(),
        arrived=arrived,
    )
