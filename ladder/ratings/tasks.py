from ladder.core.tasks import UPKEEP, background_task
from ladder.ratings import services


@background_task(queue=UPKEEP, is_due=services.refit_is_due)
def refit() -> None:
    services.refit()
