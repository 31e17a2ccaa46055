from django.apps import AppConfig


class ClassesConfig(AppConfig):
    name = "ladder.classes"

    def ready(self) -> None:
        from ladder.classes import receivers  # noqa: F401
