from django.apps import AppConfig


class ConnectedConfig(AppConfig):
    name = "ladder.connected"

    def ready(self) -> None:
        from ladder.connected import receivers  # noqa: F401
