from django.apps import AppConfig


class AssignmentsConfig(AppConfig):
    name = "ladder.assignments"

    def ready(self) -> None:
        from ladder.assignments import receivers  # noqa: F401
