from django.templatetags.static import static
from django.urls import path
from django.views.generic import RedirectView

from ladder.site.views import bots, docs, home, members

urlpatterns = [
    path("", home.home, name="home"),
    path("favicon.ico", RedirectView.as_view(url=static("images/logo.svg")), name="favicon"),
    path("about/", home.about, name="about"),
    path("class/", members.page, name="class"),
    path("class/<game:game>.csv", members.download, name="class-csv"),
    path("games/", home.games, name="games"),
    path("users/<str:username>/", bots.of_user, name="user"),
    path("bots/<id:pk>/", bots.overview, name="bot"),
    path("bots/<id:pk>/versions/", bots.versions, name="bot-versions"),
    path("bots/<id:pk>/rivals/", bots.rivals, name="bot-rivals"),
    path("bots/<id:pk>/analysis/", bots.analysis, name="bot-analysis"),
    path("games/<game:game>/rules/", docs.rules, name="rules"),
    path("games/<game:game>/file/", docs.game_file, name="game-file"),
    path("docs/", docs.index, name="manual"),
    path("docs/images/<str:name>", docs.picture, name="manual-picture"),
    path("docs/<slug:name>/", docs.page, name="manual-page"),
]
