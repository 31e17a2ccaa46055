"""Who may do what. Pages, the API, the admin and the services all ask here."""

from django.contrib.auth.models import AnonymousUser

from ladder.accounts.models import Access, User

Anyone = User | AnonymousUser


def owners_for(user: Anyone) -> set[int]:
    """The ids of the owners that this user acts for: themselves, and their team."""
    return {user.pk, user.side_id} if user.is_authenticated else set()


def act_for(user: Anyone, owner_id: int) -> bool:
    """To change an owner's bots, enter them in contests, and read their code, prints and errors.

    Being staff gives none of that.
    """
    return owner_id in owners_for(user)


def read_site(user: Anyone, access: Access) -> bool:
    return not access.private or user.is_authenticated


def read_code(user: Anyone, owner_id: int, *, published: bool) -> bool:
    return published or act_for(user, owner_id)


def exceed_quotas(user: Anyone) -> bool:
    return user.is_staff


def cancel_challenge(user: Anyone, challenger_id: int) -> bool:
    return user.is_staff or act_for(user, challenger_id)


def organise(user: Anyone) -> bool:
    return user.is_staff or user.has_perm("tournaments.add_tournament")


def run_tournament(user: Anyone, organiser_id: int | None) -> bool:
    """Staff run every tournament, and other organisers their own."""
    return user.is_staff or (user.pk == organiser_id and organise(user))


def mark(user: Anyone) -> bool:
    """To read the class list and what is handed in, and to mark it."""
    return user.is_authenticated and (user.is_staff or user.is_assistant)


def mark_work(user: Anyone, *, is_their_own: bool) -> bool:
    """To override its mark, write feedback or extend it. An assistant may be a student too."""
    return user.is_staff or (mark(user) and not is_their_own)


def read_member(user: Anyone, account_id: int | None) -> bool:
    """To see a member's real name, student id, email and marks. Teammates may not."""
    return mark(user) or (user.is_authenticated and user.pk == account_id)


def change_class(user: Anyone) -> bool:
    """To change the list and its teams, and to see the links, each of which opens an account."""
    return user.is_staff


def set_assignments(user: Anyone) -> bool:
    """To set and change assignments, and to release their marks."""
    return user.is_staff


def administer(user: Anyone) -> bool:
    """To use all of the admin, and to read the metrics."""
    return user.is_active and user.is_staff


def manage_staff(user: Anyone) -> bool:
    return user.is_superuser


def rename_bot(user: Anyone, owner_id: int) -> bool:
    return administer(user) or act_for(user, owner_id)
