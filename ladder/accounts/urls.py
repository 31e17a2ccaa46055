from allauth.account import views as allauth
from django.urls import path, re_path, reverse_lazy

from ladder.accounts import staff_views, views
from ladder.accounts.views import needs_mail

# allauth finds its views by the names that start with `account_`.
urlpatterns = [
    path("", views.account, name="account"),
    path("login/", views.SignIn.as_view(), name="account_login"),
    path("logout/", allauth.logout, name="account_logout"),
    path("signup/", views.SignUp.as_view(), name="account_signup"),
    path("join/<slug:key>/", views.SignUp.as_view(), name="join"),
    path("email/", views.email, name="account_email"),
    path("password/change/", views.ChangePassword.as_view(), name="account_change_password"),
    path("password/set/", allauth.password_set, name="account_set_password"),
    path("password/reset/", needs_mail(allauth.password_reset), name="account_reset_password"),
    path("password/reset/done/", allauth.password_reset_done, name="account_reset_password_done"),
    re_path(
        r"^password/reset/key/(?P<uidb36>[0-9a-z]{1,12})-(?P<key>.+)/$",
        needs_mail(allauth.PasswordResetFromKeyView.as_view(success_url=reverse_lazy("home"))),
        name="account_reset_password_from_key",
    ),
    path("tokens/", views.list_tokens, name="tokens"),
    path("tokens/revoke/", views.revoke_tokens, name="revoke-tokens"),
    path("delete/", views.delete, name="delete-account"),
    path("setup/<slug:key>/", staff_views.set_up, name="setup"),
    path("access/", staff_views.change_access, name="access"),
    path("invitations/", staff_views.invite, name="invite"),
    path("invitations/<id:pk>/", staff_views.invitation, name="invitation"),
]
