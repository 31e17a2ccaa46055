"""What apps above this one must act on. It is sent with `bot`, inside the transaction."""

from django.dispatch import Signal

bot_disabled = Signal()
