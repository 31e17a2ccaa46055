from django.urls import path

from ladder.connected import views

app_name = "connected"
urlpatterns = [
    path("", views.index, name="index"),
    path("welcome/", views.welcome, name="welcome"),
    path("<id:pk>/", views.bot, name="bot"),
    path("<id:pk>/play/", views.play, name="play"),
    path("<id:pk>/challenge/", views.challenge, name="challenge"),
]
