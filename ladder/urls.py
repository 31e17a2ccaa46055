from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("admin/", admin.site.urls),
    path("tournaments/", include("ladder.tournaments.urls")),
    path("api/", include("ladder.api.urls")),
    path("accounts/", include("ladder.accounts.urls")),
    path("", include("ladder.ops.urls")),
    path("", include("ladder.pages.urls")),
]

handler400 = "ladder.pages.errors.bad_request"
handler403 = "ladder.pages.errors.forbidden"
handler404 = "ladder.pages.errors.not_found"
handler429 = "ladder.pages.errors.too_many_requests"
handler500 = "ladder.pages.errors.server_error"
