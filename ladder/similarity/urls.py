from django.urls import path

from ladder.similarity import views

app_name = "similarity"

urlpatterns = [
    path("", views.pairs, name="pairs"),
    path("<id:first>/<id:second>/", views.pair, name="pair"),
]
