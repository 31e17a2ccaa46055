from allauth.account.auth_backends import AuthenticationBackend

from ladder.accounts import may
from ladder.accounts.models import User


class Backend(AuthenticationBackend):  # type: ignore[misc]
    """Staff have every permission, so one switch is all that an operator has to set."""

    def has_perm(self, user_obj: User, perm: str, obj: object = None) -> bool:
        return may.administer(user_obj) or bool(super().has_perm(user_obj, perm, obj))

    def has_module_perms(self, user_obj: User, app_label: str) -> bool:
        return may.administer(user_obj)
