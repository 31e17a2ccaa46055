"""The API's route for similar hand-ins."""

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from ladder.assignments.models import Assignment
from ladder.assignments.services import check_may_mark
from ladder.core.api.paging import ByOffset
from ladder.core.api.schema import errors
from ladder.core.api.views import ViewSet, routes
from ladder.core.errors import Refused
from ladder.similarity import services
from ladder.similarity.serializers import LeadQuery, LeadSerializer
from ladder.similarity.sources import Sources


class SimilarityViewSet(ViewSet):
    queryset = Assignment.objects.select_related("cohort")
    serializer_class = LeadSerializer
    permission_classes = [IsAuthenticated]

    @extend_schema("list_similar", responses={200: LeadSerializer(many=True), **errors(403, 503)})
    @action(detail=True, pagination_class=ByOffset, query_class=LeadQuery)
    def similar(self, request: Request, pk: int) -> Response:
        """Similar hand-ins

        For staff, the highest share first. Each is a lead, never a verdict. A very large class is
        compared in the background, and until that ends the answer is 503 with `Retry-After`.
        """
        check_may_mark(self.user)
        sources = Sources(self.get_object())
        comparison = services.comparison_of(sources)
        if comparison.due:
            message = "The hand-ins are being compared. Ask again in a few seconds."
            raise Refused(message, code="unavailable", retry_after=5)
        return self.show_page(services.leads(sources, comparison))


urlpatterns = routes(similarity=("assignments", SimilarityViewSet))
