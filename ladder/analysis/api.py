"""The API's route for a match's analysis."""

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request

from ladder.analysis import views
from ladder.analysis.serializers import AnalysisQuery, AnalysisSerializer, AnalysisWaitingSerializer
from ladder.core.api.schema import errors
from ladder.core.api.views import ViewSet, routes
from ladder.matches.api import public_log
from ladder.matches.models import Match


class AnalysisViewSet(ViewSet):
    queryset = Match.objects.with_logs()
    query_class = AnalysisQuery

    @extend_schema(
        "get_analysis",
        responses={200: AnalysisSerializer, 202: AnalysisWaitingSerializer, **errors(410, 503)},
    )
    @action(detail=True)
    def analysis(self, request: Request, pk: int) -> HttpResponse:
        """The luck and the costly decisions of a finished match

        A worker makes it when it is first asked for. Until then the answer is 202: ask again
        after the seconds in `Retry-After`.
        """
        match = self.get_object()
        return views.analysis_answer(request, str(match), public_log(match), self.query.get("seat"))


urlpatterns = routes(analysis=("matches", AnalysisViewSet))
