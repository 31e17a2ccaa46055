from django.urls import path

from ladder.challenges import views

app_name = "challenges"
urlpatterns = [
    path("", views.challenges, name="list"),
    path("new/", views.new, name="new"),
    path("<id:pk>/", views.challenge, name="detail"),
    path("<id:pk>/cancel/", views.cancel, name="cancel"),
]
