"""Every address of the site. Each app names its own routes."""

from django.contrib import admin
from django.urls import include, path, re_path

from ladder.core import converters  # noqa: F401
from ladder.site.api import unknown

APPS_WITH_ROUTES = (
    "accounts",
    "classes",
    "ratings",
    "submissions",
    "matches",
    "analysis",
    "challenges",
    "tournaments",
    "tables",
    "connected",
    "assignments",
    "similarity",
    "site",
)
api = [path("", include(f"ladder.{app}.api")) for app in APPS_WITH_ROUTES]

urlpatterns = [
    path("admin/", admin.site.urls),
    path("api/v1/", include((api, "api"))),
    re_path("^api/", unknown),
    path("accounts/", include("ladder.accounts.urls")),
    path("", include("ladder.classes.urls")),
    path("matches/", include("ladder.matches.urls")),
    path("", include("ladder.analysis.urls")),
    path("games/<game:game>/", include("ladder.ratings.urls")),
    path("class/faults/", include("ladder.faults.urls")),
    path("challenges/", include("ladder.challenges.urls")),
    path("assignments/", include("ladder.assignments.urls")),
    path("assignments/<id:pk>/similar/", include("ladder.similarity.urls")),
    path("tournaments/", include("ladder.tournaments.urls")),
    path("", include("ladder.tables.urls")),
    path("connected/", include("ladder.connected.urls")),
    path("", include("ladder.submissions.urls")),
    path("", include("ladder.editor.urls")),
    path("", include("ladder.site.urls")),
    path("", include("ladder.ops.urls")),
]

handler400 = "ladder.core.error_pages.bad_request"
handler403 = "ladder.core.error_pages.forbidden"
handler404 = "ladder.core.error_pages.not_found"
handler500 = "ladder.core.error_pages.server_error"
