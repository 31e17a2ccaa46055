from django.apps import AppConfig


class SubmissionsConfig(AppConfig):
    name = "ladder.submissions"

    def ready(self) -> None:
        from ladder.submissions import receivers  # noqa: F401
