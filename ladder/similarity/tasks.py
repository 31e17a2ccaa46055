from ladder.core.tasks import UPKEEP, background_task
from ladder.similarity import services
from ladder.similarity.models import Comparison


@background_task(queue=UPKEEP, is_due=lambda: Comparison.objects.waiting().exists())
def compare_hand_ins() -> None:
    services.compare_next()
