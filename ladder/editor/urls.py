from django.urls import path

from ladder.editor import calls, views

app_name = "editor"
urlpatterns = [
    path("write/", views.start, name="start"),
    path("games/<game:game>/write/", views.write, name="write"),
    path("editor/save/", calls.save, name="save"),
    path("editor/submit/", calls.submit, name="submit"),
    path("editor/run/", calls.run, name="run"),
    path("editor/drafts/<id:pk>/delete/", calls.delete, name="delete"),
    path("editor/versions/<id:pk>/", calls.check, name="check"),
    path("editor/trials/<uuid:pk>/", calls.trial, name="trial"),
    path("editor/trials/<uuid:pk>/stop/", calls.stop, name="stop"),
    path("editor/trials/<uuid:pk>/replay/", calls.replay, name="replay"),
    path("editor/trials/<uuid:pk>/log/", calls.log, name="log"),
    path("editor/trials/<uuid:pk>/turn/", calls.turn, name="turn"),
]
