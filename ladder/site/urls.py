from django.templatetags.static import static
from django.urls import path
from django.views.generic import RedirectView

from ladder.site.views import class_table, docs, home

urlpatterns = [
    path("", home.home, name="home"),
    path("favicon.ico", RedirectView.as_view(url=static("images/logo.svg")), name="favicon"),
    path("about/", home.about, name="about"),
    path("class/", class_table.page, name="class"),
    path("class/<game:game>.csv", class_table.download, name="class-csv"),
    path("games/", home.games, name="games"),
    path("games/<game:game>/rules/", docs.rules, name="rules"),
    path("games/<game:game>/file/", docs.game_file, name="game-file"),
    path("docs/", docs.index, name="manual"),
    path("docs/images/<str:name>", docs.picture, name="manual-picture"),
    path("docs/<slug:name>/", docs.page, name="manual-page"),
]
