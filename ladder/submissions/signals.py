"""What apps above this one must act on. It is sent inside the upload's transaction."""

from django.dispatch import Signal

uploaded = Signal()
"""With the `version` and when it `arrived`, also for code that made no new version."""
