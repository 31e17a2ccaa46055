"""The Celery app. It finds the tasks in each app's tasks.py."""

import sys
from typing import Any

from celery import Celery, signals
from celery.app.amqp import AMQP
from django.conf import settings
from django.db import close_old_connections
from kombu.connection import Connection


class PromptConnection(Connection):
    """Celery's pauses between tries to reconnect grow to half a minute, and it has no setting."""

    def ensure_connection(self, *arguments: Any, **options: Any) -> Any:
        options["interval_max"] = 2
        return super().ensure_connection(*arguments, **options)  # type: ignore[no-untyped-call]


class PromptAMQP(AMQP):  # type: ignore[misc]
    Connection = PromptConnection


_path = sys.path[:]
app = Celery("escalera", amqp=PromptAMQP if settings.REDIS_URL else AMQP)
sys.path[:] = _path  # Celery puts the current folder first, and that may hold anybody's bots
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
    CELERY_DB_REUSE_MAX=10_000,  # or each task would connect to the database anew
)
if settings.REDIS_URL:
    app.conf.broker_url = settings.REDIS_URL
    app.conf.broker_use_ssl = settings.REDIS_TLS
    app.conf.broker_transport_options = {"socket_connect_timeout": 3, "socket_timeout": 10}
else:
    app.conf.broker_transport = "ladder.work.embedded:Transport"
    app.conf.broker_url = "sqlite://embedded"  # unused, but kombu warns unless it names a host
app.autodiscover_tasks()


@signals.setup_logging.connect  # type: ignore[untyped-decorator]
def _keep_djangos_logging(**_: Any) -> None:
    """Celery leaves logging alone once this signal has a receiver."""


@signals.task_prerun.connect  # type: ignore[untyped-decorator]
def _check_the_kept_connection(**_: Any) -> None:
    """As Django does before a request, so that one which has died meanwhile is replaced."""
    close_old_connections()
