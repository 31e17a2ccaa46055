from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "ladder.accounts"

    def ready(self) -> None:
        from ladder.accounts import receivers  # noqa: F401
