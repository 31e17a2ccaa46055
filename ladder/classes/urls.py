from django.conf import settings
from django.urls import include, path

from ladder.classes import views

pages = [
    path("class/list/", views.members, name="list"),
    path("class/list/members.csv", views.download, name="download"),
    path("class/list/import/", views.choose_file, name="import"),
    path("class/list/import/apply/", views.apply, name="apply"),
    path("class/list/new/", views.add, name="add"),
    path("class/list/confirm/", views.confirm, name="confirm"),
    path("class/list/mail/", views.mail, name="mail"),
    path("class/list/archive/", views.archive, name="archive"),
    path("class/list/<id:pk>/", views.detail, name="member"),
    path("class/list/<id:pk>/act/", views.act, name="act"),
    path("accounts/claim/<slug:key>/", views.claim, name="claim"),
]
urlpatterns = [path("", include((pages, "classes")))]

if settings.OIDC_URL:
    school = include("ladder.classes.school_urls")
    urlpatterns.append(path("accounts/oidc/<slug:provider_id>/", school))
