from ladder.core.tasks import UPKEEP, background_task
from ladder.similarity import services


@background_task(queue=UPKEEP, is_due=lambda: services.waiting().exists())
def compare_hand_ins() -> None:
    services.compare_next()
