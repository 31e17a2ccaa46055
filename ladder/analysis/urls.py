from django.urls import path

from ladder.analysis import views

app_name = "analysis"
urlpatterns = [
    path("matches/<id:pk>/analysis/", views.of_match, name="match"),
    path("matches/<id:pk>/position/<id:step>/", views.position, name="position"),
]
