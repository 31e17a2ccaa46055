from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created


class OpsConfig(AppConfig):
    name = "ladder.ops"

    def ready(self) -> None:
        connection_created.connect(limit_idle_transactions)


def limit_idle_transactions(connection: Any, **_: object) -> None:
    """The server ends the transaction of a frozen worker, whose locks would stop all others.

    It is not an option of the connection, since PgBouncer refuses those.
    """
    if connection.vendor == "postgresql":
        connection.connection.execute("SET idle_in_transaction_session_timeout = '15s'")
