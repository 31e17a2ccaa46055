from django.urls import include, path

from ladder.submissions.views import actions, pages, upload

owners_routes = [
    path("upload/", upload.upload, name="upload"),
    path("bots/<id:pk>/rename/", actions.rename, name="rename"),
    path("bots/<id:pk>/withdraw/", actions.withdraw, name="withdraw"),
    path("versions/<id:pk>/code/", actions.code, name="code"),
    path("versions/<id:pk>/activate/", actions.activate, name="activate"),
    path("versions/<id:pk>/publish/", actions.publish, {"published": True}, name="publish"),
    path("versions/<id:pk>/unpublish/", actions.publish, {"published": False}, name="unpublish"),
]
urlpatterns = [
    path("users/<str:username>/", pages.of_user, name="user"),
    path("bots/<id:pk>/", pages.overview, name="bot"),
    path("bots/<id:pk>/versions/", pages.versions, name="bot-versions"),
    path("bots/<id:pk>/rivals/", pages.rivals, name="bot-rivals"),
    path("bots/<id:pk>/analysis/", pages.analysis, name="bot-analysis"),
    path("", include((owners_routes, "submissions"))),
]
