"""What apps above this one must act on. Each is sent inside the transaction."""

from django.dispatch import Signal

# With `cohort`, before it is archived. A receiver may raise `Refused`.
archiving = Signal()

# With `member`, once they are in another team, or in none.
changed_team = Signal()
