"""What apps above this one must act on. Each is sent with `user`, inside the transaction."""

from django.dispatch import Signal

user_disabled = Signal()
user_enabled = Signal()
user_deleted = Signal()
