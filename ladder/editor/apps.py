from django.apps import AppConfig


class EditorConfig(AppConfig):
    name = "ladder.editor"

    def ready(self) -> None:
        from ladder.editor import receivers  # noqa: F401
