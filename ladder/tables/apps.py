from django.apps import AppConfig


class TablesConfig(AppConfig):
    name = "ladder.tables"

    def ready(self) -> None:
        from ladder.tables import upkeep  # noqa: F401
