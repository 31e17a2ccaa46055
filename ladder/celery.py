"""The Celery app. It finds the tasks in each app's tasks.py."""

import sqlite3
from functools import partial
from typing import Any

from celery import Celery, signals
from celery.app.amqp import AMQP
from django.conf import settings
from kombu.connection import Connection
from kombu.transport import sqlalchemy

# kombu takes this only as an attribute. Each poll is a query, so it sets the cost of idling.
sqlalchemy.Transport.polling_interval = 1.0


class PromptConnection(Connection):
    """Celery's pauses between tries to reconnect grow to half a minute, and it has no setting."""

    def ensure_connection(self, *arguments: Any, **options: Any) -> Any:
        options["interval_max"] = 2
        return super().ensure_connection(*arguments, **options)  # type: ignore[no-untyped-call]


class PromptAMQP(AMQP):  # type: ignore[misc]
    Connection = PromptConnection


app = Celery("escalera", amqp=PromptAMQP if settings.REDIS_URL else AMQP)
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    # This cancels only tasks that acknowledge late, so none of ours. It silences a warning.
    worker_cancel_long_running_tasks_on_connection_loss=True,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.REDIS_URL:
    app.conf.broker_url = settings.REDIS_URL
    app.conf.broker_use_ssl = settings.REDIS_TLS
    app.conf.broker_transport_options = {"socket_connect_timeout": 3, "socket_timeout": 10}
else:
    # The path stays out of the URL, where some of its characters would mean something else.
    app.conf.broker_url = "sqla+sqlite:///embedded"
    app.conf.broker_transport_options = {
        "creator": partial(
            sqlite3.connect, settings.BROKER_FILE, timeout=30, check_same_thread=False
        ),
        "message_tablename": "message",
    }
app.autodiscover_tasks()


@signals.setup_logging.connect  # type: ignore[untyped-decorator]
def _keep_djangos_logging(**_: Any) -> None:
    """Celery leaves logging alone once this signal has a receiver."""
