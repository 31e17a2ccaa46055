from django.urls import path

from ladder.ratings import views

app_name = "ratings"
urlpatterns = [
    path("", views.leaderboard, name="leaderboard"),
    path("leaderboard.csv", views.leaderboard_csv, name="leaderboard-csv"),
    path("balance/", views.balance, name="balance"),
    path("discounted/", views.discounted, name="discounted"),
    path("seasons/", views.seasons, name="seasons"),
    path("seasons/<id:pk>/", views.season, name="season"),
    path("seasons/<id:pk>/standings.csv", views.season_csv, name="season-csv"),
]
