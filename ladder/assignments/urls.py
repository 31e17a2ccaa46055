from django.urls import include, path

from ladder.assignments.views import marking, matches, setting, students

app_name = "assignments"

of_a_hand_in = [
    path("code/", marking.code, name="code"),
    path("practice/<id:opponent>/", matches.seeds, {"practice": True}, name="practice"),
    path("marking/<id:opponent>/", matches.seeds, {"practice": False}, name="marking"),
    path("matches/<id:match>/", matches.match, name="match"),
    path("matches/<id:match>/replay/", matches.replay, name="replay"),
    path("matches/<id:match>/log/", matches.log, name="log"),
]
urlpatterns = [
    path("", students.index, name="index"),
    path("new/", setting.new, name="new"),
    path("opponents/", setting.unlisted, name="unlisted"),
    path("<id:pk>/", students.detail, name="detail"),
    path("<id:pk>/choose/", students.choose, name="choose"),
    path("<id:pk>/edit/", setting.edit, name="edit"),
    path("<id:pk>/close/", setting.close, name="close"),
    path("<id:pk>/delete/", setting.delete, name="delete"),
    path("<id:pk>/class/", marking.table, name="table"),
    path("<id:pk>/marks.csv", marking.marks_csv, name="csv"),
    path("<id:pk>/canvas.csv", marking.canvas_csv, name="canvas"),
    path("<id:pk>/record/", marking.record, name="record"),
    path("<id:pk>/mark-again/", marking.mark_again, name="mark-again"),
    path("<id:pk>/release/", marking.release, name="release"),
    path("<id:pk>/members/<id:member_id>/", marking.one_member, name="member"),
    path("<id:pk>/members/<id:member_id>/move/", marking.count_todays_owner, name="move"),
    path("<id:pk>/versions/<id:version_id>/", include(of_a_hand_in)),
]
