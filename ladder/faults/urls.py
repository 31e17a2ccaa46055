from django.urls import path

from ladder.faults import views

app_name = "faults"
urlpatterns = [
    path("", views.faults, name="list"),
    path("play-again/", views.play_again, name="play-again"),
]
