from django.urls import path
from django.views.generic import RedirectView

from ladder.pages import converters  # noqa: F401
from ladder.pages.views import bots, challenges, docs, games, home, matches, upload, versions

urlpatterns = [
    path("", home.home),
    path("favicon.ico", RedirectView.as_view(url="/static/images/logo.svg")),
    path("about/", home.about),
    path("games/<game:game>/", games.leaderboard),
    path("games/<game:game>/rules/", games.rules),
    path("games/<game:game>/balance/", games.balance),
    path("games/<game:game>/seasons/", games.seasons),
    path("games/<game:game>/seasons/<id:pk>/", games.season),
    path("upload/", upload.upload),
    path("users/<str:username>/", bots.of_user),
    path("bots/<id:pk>/", bots.overview),
    path("bots/<id:pk>/versions/", bots.versions),
    path("bots/<id:pk>/rivals/", bots.rivals),
    path("bots/<id:pk>/withdraw/", versions.withdraw),
    path("versions/<id:pk>/code/", versions.code),
    path("versions/<id:pk>/activate/", versions.activate),
    path("versions/<id:pk>/publish/", versions.publish, {"published": True}),
    path("versions/<id:pk>/unpublish/", versions.publish, {"published": False}),
    path("matches/", matches.matches),
    path("matches/now/", matches.now),
    path("matches/<id:pk>/", matches.match),
    path("matches/<id:pk>/replay/", matches.replay),
    path("challenges/", challenges.challenges),
    path("challenges/new/", challenges.new),
    path("challenges/<id:pk>/", challenges.challenge),
    path("challenges/<id:pk>/cancel/", challenges.cancel),
    path("docs/", docs.index),
    path("docs/images/<str:name>", docs.picture),
    path("docs/<slug:name>/", docs.page),
]
