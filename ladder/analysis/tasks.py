from ladder.analysis import services
from ladder.core.tasks import ANALYSIS, background_task


@background_task(queue=ANALYSIS, is_due=services.any_asked_for)
def analyse() -> None:
    services.analyse_all()
