from django.urls import include, path, re_path

from ladder.tables import views
from ladder.tables.models import ID_PATTERN

at_a_table = [
    path("", views.table, name="table"),
    path("join/", views.join, name="join"),
    path("fill/", views.fill, name="fill"),
    path("keep/", views.keep, name="keep"),
    path("rematch/", views.rematch, name="rematch"),
    path("replay/", views.replay, name="replay"),
    path("frames/", views.frames, name="frames"),
    path("analysis/", views.analysis, name="analysis"),
    path("state/", views.state, name="state"),
    path("act/", views.act, name="act"),
    path("hold/", views.hold, name="hold"),
    path("resign/", views.resign, name="resign"),
]

app_name = "tables"
urlpatterns = [
    path("play/", views.index, name="index"),
    path("play/<game:game>/", views.choose, name="choose"),
    path("tables/new/", views.new, name="new"),
    re_path(f"^tables/(?P<pk>{ID_PATTERN})/", include(at_a_table)),
]
