"""When a request arrived, which on a busy site may be well before it is served."""

from datetime import datetime

from django.http import HttpRequest
from django.utils import timezone

# Our web server adds this header. No caller can, since servers put callers' headers in capitals.
STAMP = "escalera.arrived"


def arrival_of(request: HttpRequest) -> datetime:
    stamp = request.META.get(f"HTTP_{STAMP}")
    return datetime.fromisoformat(stamp) if stamp else timezone.now()
