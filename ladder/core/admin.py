"""What the admin pages of several apps share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

ROWS_NAMED = 100

Action = Callable[[Any, HttpRequest, Any], HttpResponse | None]


def asks_first(consequence: str) -> Callable[[Action], Action]:
    """For an action that cannot be undone: a page names the chosen rows and waits for a yes."""

    def decorate(action: Action) -> Action:
        @wraps(action)
        def ask(self: Any, request: HttpRequest, rows: QuerySet[Any]) -> HttpResponse | None:
            if "confirmed" in request.POST:
                return action(self, request, rows)
            choice = ("action", "select_across", ACTION_CHECKBOX_NAME)
            context = self.admin_site.each_context(request) | {
                "title": "Are you sure?",
                "consequence": consequence,
                "rows": rows[:ROWS_NAMED],
                "more": max(rows.count() - ROWS_NAMED, 0),
                "sent": [(name, request.POST.getlist(name)) for name in choice],
            }
            return render(request, "admin/confirm_action.html", context)

        return ask

    return decorate


class ActionsOnlyAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Staff can look, and use the actions. Editing rows by hand would bypass the services."""

    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        """`owner/name`, as pages write it, is two words to look for."""
        return super().get_search_results(request, queryset, search_term.replace("/", " "))

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return [str(field) for field in self.fields or []]

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        context |= {"title": f"View {self.opts.verbose_name}"}
        context |= {"show_save": False, "show_save_and_continue": False}
        return super().render_change_form(request, context, *args, **kwargs)


class SavesChangesOnlyAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """A page may lie open for an hour, so Save writes only the fields that were edited on it."""

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        field = super().formfield_for_dbfield(db_field, request, **kwargs)
        if field and not db_field.many_to_many:
            sent_back = any(name.startswith(f"initial-{db_field.name}") for name in request.POST)
            field.show_hidden_initial = request.method == "GET" or sent_back
        return field

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        columns = {field.name for field in obj._meta.concrete_fields}
        obj.save(update_fields=columns & set(form.changed_data) if change else None)
