"""The routes under /api/."""

from django.urls import URLPattern, URLResolver, include, path, re_path
from django.views.generic import RedirectView

from ladder.api import about, accounts, bots, challenges, games, logs, matches, versions

v1: list[URLPattern | URLResolver] = [
    path("tokens/", accounts.Tokens.as_view()),
    path("tokens/<str:key>/", accounts.OneToken.as_view()),
    path("me/", accounts.Me.as_view()),
    path("games/", games.Games.as_view()),
    path("games/<str:game>/leaderboard/", games.Leaderboard.as_view(), name="game-leaderboard"),
    path("seasons/", games.Seasons.as_view()),
    path("seasons/<int:pk>/standings/", games.SeasonStandings.as_view(), name="season-standings"),
    path("bots/", bots.Bots.as_view()),
    path("bots/<int:pk>/", bots.OneBot.as_view()),
    path("bots/<int:pk>/history/", bots.History.as_view()),
    path("bots/<int:pk>/withdraw/", bots.Withdraw.as_view()),
    path("versions/", versions.Upload.as_view()),
    path("versions/<int:pk>/", versions.OneVersion.as_view()),
    path("versions/<int:pk>/activate/", versions.Activate.as_view()),
    path("versions/<int:pk>/publish/", versions.Publish.as_view()),
    path("versions/<int:pk>/code/", versions.Code.as_view(), name="version-code"),
    path("versions/<int:pk>/rivals/", versions.Rivals.as_view()),
    path("matches/", matches.Matches.as_view(), name="match-list"),
    path("matches/<int:pk>/", matches.OneMatch.as_view()),
    path("matches/<int:pk>/log/", logs.OneLog.as_view(), name="match-log"),
    path("matches/<int:pk>/output/", logs.MatchOutput.as_view()),
    path("logs/", logs.Export.as_view(), name="logs"),
    path("challenges/", challenges.Challenges.as_view()),
    path("challenges/<int:pk>/", challenges.OneChallenge.as_view()),
    path("challenges/<int:pk>/cancel/", challenges.Cancel.as_view()),
    path("tournaments/", include("ladder.api.tournaments")),
    path("schema/", about.Schema.as_view()),
    path("docs/", about.Browser.as_view(), name="docs"),
    path("", RedirectView.as_view(url="docs/")),
]

app_name = "api"
urlpatterns = [path("v1/", include(v1)), re_path("", about.unknown)]
