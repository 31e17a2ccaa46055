from django.urls import path

from ladder.tournaments import actions, views

app_name = "tournaments"
urlpatterns = [
    path("", views.index, name="index"),
    path("new/", actions.new, name="new"),
    path("<id:pk>/", views.detail, name="detail"),
    path("<id:pk>/series/<id:fixture>/", views.series, name="series"),
    path("<id:pk>/standings.csv", views.standings_csv, name="standings-csv"),
    path("<id:pk>/edit/", actions.edit, name="edit"),
    path("<id:pk>/start/", actions.start, name="start"),
    path("<id:pk>/cancel/", actions.cancel, name="cancel"),
    path("<id:pk>/retry/", actions.retry, name="retry"),
    path("<id:pk>/candidates/", actions.candidates, name="candidates"),
    path("<id:pk>/entries/", actions.enter, name="enter"),
    path("<id:pk>/entries/active/", actions.enter_active_bots, name="enter-active"),
    path("<id:pk>/entries/<id:entry>/change/", actions.change, name="change"),
    path("<id:pk>/entries/<id:entry>/withdraw/", actions.withdraw, name="withdraw"),
]
