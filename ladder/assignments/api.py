"""The API's routes for assignments."""

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from ladder.assignments import exports, gradebook, services, terms
from ladder.assignments.models import Assignment, Opponent
from ladder.assignments.serializers import (
    AssignmentSerializer,
    MarkSerializer,
    NewAssignmentSerializer,
)
from ladder.core.api.inputs import FormatQuery
from ladder.core.api.paging import OnePage
from ladder.core.api.schema import errors
from ladder.core.api.views import ViewSet, routes
from ladder.core.errors import Refused


@extend_schema_view(
    list=extend_schema("list_assignments", summary="List assignments"),
    retrieve=extend_schema("get_assignment", summary="One assignment"),
)
class AssignmentViewSet(ListModelMixin, RetrieveModelMixin, ViewSet):
    queryset = Assignment.objects.select_related("cohort")
    serializer_class = AssignmentSerializer
    permission_classes = [IsAuthenticated]

    @extend_schema(
        "set_assignment",
        request=NewAssignmentSerializer,
        responses={201: AssignmentSerializer, **errors(403, 409)},
    )
    def create(self, request: Request) -> Response:
        """Set an assignment

        For staff. It opens at once, and its opponents share 100 points equally.
        """
        terms.check_may_set(self.user)  # first, or an error would tell which ids are unlisted bots
        body = self.body(NewAssignmentSerializer)
        against = [Opponent(version=each) for each in body.pop("opponents")]
        against += [Opponent(version=each, hidden=True) for each in body.pop("hidden_opponents")]
        return self.show(terms.create(user=self.user, against=against, **body), 201)

    @extend_schema("release_marks", responses={200: AssignmentSerializer, **errors(403, 409)})
    @action(["post"], detail=True)
    def release(self, request: Request, pk: int) -> Response:
        """Release the marks

        For staff, once its status is `marked`.
        """
        services.release(user=self.user, assignment=self.get_object())
        return self.show(self.get_object())

    @extend_schema("list_marks", responses={200: MarkSerializer(many=True), **errors(403)})
    @action(
        detail=True,
        serializer_class=MarkSerializer,
        pagination_class=OnePage,
        query_class=FormatQuery,
    )
    def marks(self, request: Request, pk: int) -> HttpResponseBase:
        """The marks

        Staff get a row for every member. A member gets their own, once the marks are released.
        """
        assignment = self.get_object()
        if not gradebook.may_see_marks(assignment, self.user):
            raise Refused("The marks have not been released yet.", code="forbidden")
        rows = gradebook.rows(assignment, self.user)
        return self.show_table(rows, exports.file_name(assignment, "marks.csv"))

    @extend_schema(
        "download_hand_ins",
        responses={(200, "application/zip"): OpenApiTypes.BINARY, **errors(403)},
    )
    @action(detail=True)
    def code(self, request: Request, pk: int) -> HttpResponseBase:
        """Download every hand-in

        For staff. The zip has a folder for each owner.
        """
        services.check_may_mark(self.user)
        return exports.code_zip(self.get_object())


urlpatterns = routes(assignment=("assignments", AssignmentViewSet))
