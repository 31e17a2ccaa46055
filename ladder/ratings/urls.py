from django.urls import path

from ladder.ratings import views

app_name = "ratings"
urlpatterns = [
    path("", views.leaderboard, name="leaderboard"),
    path("balance/", views.balance, name="balance"),
    path("seasons/", views.seasons, name="seasons"),
    path("seasons/<id:pk>/", views.season, name="season"),
]
