"""What the admin pages of bots and matches share."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest


class ActionsOnlyAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Staff can look, and use the actions. Editing rows by hand would bypass the services."""

    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return [str(field) for field in self.fields or []]
