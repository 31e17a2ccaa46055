"""What the admin pages of several apps share."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse


class ActionsOnlyAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Staff can look, and use the actions. Editing rows by hand would bypass the services."""

    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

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
