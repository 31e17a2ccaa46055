from django.urls import path

from ladder.roster import views

app_name = "roster"
urlpatterns = [
    path("bots/<id:pk>/rename/", views.rename, name="rename"),
    path("bots/<id:pk>/withdraw/", views.withdraw, name="withdraw"),
    path("versions/<id:pk>/code/", views.code, name="code"),
    path("versions/<id:pk>/activate/", views.activate, name="activate"),
    path("versions/<id:pk>/publish/", views.publish, {"published": True}, name="publish"),
    path("versions/<id:pk>/unpublish/", views.publish, {"published": False}, name="unpublish"),
]
