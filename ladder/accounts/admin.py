from importlib import import_module
from typing import Any

from allauth.account.decorators import secure_admin_login
from allauth.account.models import EmailAddress
from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.contrib.auth.forms import AdminPasswordChangeForm, UserChangeForm
from django.contrib.auth.models import Group, Permission
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from knox.models import AuthToken

from ladder.accounts import may, services, tokens
from ladder.accounts.models import A_PERSON, Invitation, User
from ladder.accounts.views import member
from ladder.core.addresses import site_address
from ladder.core.admin import SavesChangesOnlyAdmin, asks_first
from ladder.core.errors import Refused

admin.site.site_header = admin.site.site_title = "Escalera admin"
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
# These are of no use here, and knox's would let staff make a token for anyone.
for app in ("allauth.account", "knox"):
    import_module(f"{app}.admin")
admin.site.unregister([Group, EmailAddress, AuthToken])


class UserForm(UserChangeForm):  # type: ignore[type-arg]
    def clean(self) -> None:
        super().clean()
        powers = {"is_active", "is_staff", "is_superuser"}.intersection(self.changed_data)
        if not all(self.cleaned_data[power] for power in powers):
            try:
                services.check_not_last_superuser(self.instance)
            except Refused as refusal:
                raise forms.ValidationError(refusal.message) from refusal


class PasswordForm(AdminPasswordChangeForm):  # type: ignore[type-arg]
    def save(self, commit: bool = True) -> Any:
        tokens.revoke(user=self.user)  # whoever knew the old password could have made one
        return super().save(commit)


@admin.register(User)
class UserAdmin(SavesChangesOnlyAdmin, DjangoUserAdmin):  # type: ignore[type-arg]
    """Staff look after ordinary users. Only a superuser sees, makes or changes staff."""

    form = UserForm
    change_password_form = PasswordForm
    list_display = ["username", "email", "is_active", "is_staff", "date_joined"]
    list_filter = ["is_active", "is_assistant", "is_staff"]
    search_fields = ["username", "email"]
    fieldsets = [
        (None, {"fields": ["username", "password", "email", "is_active"]}),
        ("Powers", {"fields": ["user_permissions", "is_assistant", "is_staff", "is_superuser"]}),
        ("Dates", {"fields": ["date_joined", "last_login"]}),
    ]
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2"]})]
    actions = ["disable", "enable", "erase"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        people = User.objects.filter(A_PERSON).order_by("username")
        if may.manage_staff(request.user):
            return people
        return people.filter(is_staff=False, is_superuser=False)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        powers = [] if may.manage_staff(request.user) else ["is_staff", "is_superuser"]
        return ["date_joined", "last_login", *powers]

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        """Of all permissions, only one means anything to a user who is not staff."""
        organising = Permission.objects.filter(codename="add_tournament")
        return forms.ModelMultipleChoiceField(
            organising, widget=forms.CheckboxSelectMultiple, required=False
        )

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if "is_active" in form.changed_data:
            (services.enable if obj.is_active else services.disable)(obj)

    @admin.action(description="Disable, with their bots and tokens")
    @asks_first("These users are shut out and lose their tokens. Their bots leave any tournament.")
    def disable(self, request: HttpRequest, users: QuerySet[User]) -> None:
        others = list(users.exclude(pk=member(request).pk))
        for user in others:
            services.disable(user)
        spared = " You cannot disable yourself." if len(others) < len(users) else ""
        self.message_user(request, f"Disabled: {len(others)}.{spared}")

    @admin.action(description="Enable, with their bots on standby")
    def enable(self, request: HttpRequest, users: QuerySet[User]) -> None:
        disabled = list(users.filter(is_active=False))
        for user in disabled:
            services.enable(user)
        self.message_user(request, f"Enabled: {len(disabled)}.")

    @admin.action(description="Delete for good, if already disabled")
    @asks_first("Those of these users that are disabled are erased for good, with their code.")
    def erase(self, request: HttpRequest, users: QuerySet[User]) -> None:
        disabled = list(users.filter(is_active=False))
        for user in disabled:
            services.delete(user)
        self.message_user(request, f"Deleted: {len(disabled)}. Only disabled users are deleted.")


@admin.register(Invitation)
class InvitationAdmin(SavesChangesOnlyAdmin):
    def get_view_on_site_url(self, obj: Any = None) -> str | None:
        return reverse("invitation", args=[obj.pk]) if obj else None

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        site = site_address(request)

        @admin.display(description="Link to hand out")
        def link(invitation: Invitation) -> str:
            return format_html('<a href="{0}">{0}</a>', site + invitation.get_absolute_url())

        return ["__str__", link, "places", "expires"]
