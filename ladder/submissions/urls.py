from django.urls import path

from ladder.submissions import views

app_name = "submissions"
urlpatterns = [
    path("upload/", views.upload, name="upload"),
]
