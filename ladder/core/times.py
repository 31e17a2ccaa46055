"""Times in the reader's own zone."""

from datetime import MAXYEAR, MINYEAR, datetime
from typing import Any

from django import forms
from django.utils import timezone

from ladder.core.errors import Refused

DAY = "%-d %b %Y"


def day_in_words(moment: datetime) -> str:
    return f"{timezone.localtime(moment):{DAY}}"


def in_words(moment: datetime) -> str:
    """Such as "25 Dec 2026, 09:00 PST", or "… UTC-03" where the zone has no short name."""
    local = timezone.localtime(moment)
    zone = f"{local:%Z}"
    return f"{local:{DAY}, %H:%M} {zone if zone.isalpha() else f'UTC{zone}'}"


def zone_in_words() -> str:
    return timezone.get_current_timezone_name().replace("_", " ")


def check_not_too_far(moment: datetime, *, field: str) -> None:
    """Every reader's zone must be able to show it."""
    if not MINYEAR < moment.year < MAXYEAR:
        raise Refused("That is too far away.", field=field)


class LocalDateTimeField(forms.DateTimeField):
    """A moment, typed in the reader's zone."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    default_error_messages = {"invalid": "Give a date and a time, such as 2027-03-01 09:30."}

    def to_python(self, value: Any) -> datetime | None:
        try:
            moment: datetime | None = super().to_python(value)
            if moment:
                moment.astimezone(timezone.get_default_timezone())
        except OverflowError as error:
            raise forms.ValidationError("That is too far away.") from error
        except forms.ValidationError as error:
            if error.code != "ambiguous_timezone":
                raise
            raise forms.ValidationError(
                f"The clocks change then in {zone_in_words()}, so that time comes twice or not at"
                " all. Choose one an hour later."
            ) from error
        return moment
