from django.urls import path

from ladder.matches import views

app_name = "matches"
urlpatterns = [
    path("", views.matches, name="list"),
    path("matches.csv", views.spreadsheet, name="csv"),
    path("now/", views.now, name="now"),
    path("<id:pk>/", views.match, name="detail"),
    path("<id:pk>/replay/", views.replay, name="replay"),
    path("<id:pk>/turn/", views.turn, name="turn"),
]
