from django.urls import path

from ladder.tournaments import actions, views

app_name = "tournaments"
urlpatterns = [
    path("", views.index, name="index"),
    path("new/", actions.new, name="new"),
    path("<int:pk>/", views.detail, name="detail"),
    path("<int:pk>/series/<int:fixture>/", views.series, name="series"),
    path("<int:pk>/edit/", actions.edit, name="edit"),
    path("<int:pk>/start/", actions.start, name="start"),
    path("<int:pk>/cancel/", actions.cancel, name="cancel"),
    path("<int:pk>/retry/", actions.retry, name="retry"),
    path("<int:pk>/candidates/", actions.candidates, name="candidates"),
    path("<int:pk>/entries/", actions.enter, name="enter"),
    path("<int:pk>/entries/active/", actions.enter_active_bots, name="enter-active"),
    path("<int:pk>/entries/<int:entry>/change/", actions.change, name="change"),
    path("<int:pk>/entries/<int:entry>/withdraw/", actions.withdraw, name="withdraw"),
]
