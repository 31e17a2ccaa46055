"""Which ratings become points of a version's graph, and which points are kept."""

import math
from datetime import datetime, timedelta

from ladder.ratings.models import Rating, RatingPoint

# A point is added each time that the matches grow by this factor, or the rating leaves its last
# point by this share of the width of its interval.
GROWTH = 1.15
DRIFT = 0.15
# From these ages on, a version keeps only its last point of each day, then of each week.
DAILY_AFTER = timedelta(days=2)
WEEKLY_AFTER = timedelta(days=60)

_DELETED_AT_ONCE = 500


def is_news(old: Rating | None, new: Rating) -> bool:
    """Whether a rating has changed enough to be a new point."""
    if not new.matches or new.figure is None:
        return False
    if old is None or old.charted is None:
        return True
    grown = int(math.log(new.matches + 1, GROWTH)) > int(math.log(old.matches + 1, GROWTH))
    return grown or not math.isclose(new.figure, old.charted, abs_tol=DRIFT * 2 * new.margin)


def thin(game: str, now: datetime) -> None:
    old = RatingPoint.objects.filter(version__bot__game=game, at__lt=now - DAILY_AFTER)
    kept, spare = set(), []
    for point_id, version_id, at in old.order_by("-at").values_list("id", "version", "at"):
        year, week, day = at.isocalendar()
        period = version_id, year, week, day if now - at < WEEKLY_AFTER else None
        if period in kept:
            spare.append(point_id)
        kept.add(period)
    for start in range(0, len(spare), _DELETED_AT_ONCE):
        RatingPoint.objects.filter(id__in=spare[start : start + _DELETED_AT_ONCE]).delete()
