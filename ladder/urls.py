from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("admin/", admin.site.urls),
    path("tournaments/", include("ladder.tournaments.urls")),
    path("api/", include("ladder.api.urls")),
    path("", include("ladder.ops.urls")),
]
