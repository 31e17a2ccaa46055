"""The API's routes for the class list."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request

from ladder.accounts import may
from ladder.classes import reading, services
from ladder.classes.models import Member
from ladder.classes.serializers import ImportSerializer, MemberSerializer
from ladder.core.addresses import site_address
from ladder.core.api.inputs import FormatQuery
from ladder.core.api.paging import OnePage
from ladder.core.api.schema import errors
from ladder.core.api.views import ViewSet, routes


class MemberViewSet(ViewSet):
    serializer_class = MemberSerializer
    permission_classes = [IsAuthenticated]
    parser_classes = [MultiPartParser]
    pagination_class = OnePage
    list_query_class = FormatQuery

    def get_serializer_context(self) -> dict[str, Any]:
        sees_links = self.request and may.change_class(self.request.user)
        return {"site": site_address(self.request) if sees_links else None}

    @extend_schema("list_members", responses={200: MemberSerializer, **errors(403)})
    def list(self, request: Request) -> HttpResponse:
        """The class list

        For staff and teaching assistants. It is this term's, whole and by username.
        """
        services.check_reader(request.user)
        return self.show_table(Member.objects.current().listed(), "members.csv")

    @extend_schema(
        "import_members",
        request=ImportSerializer,
        responses={200: MemberSerializer(many=True), **errors(403, 409)},
    )
    @action(["post"], detail=False, url_path="import", url_name="import")
    def import_list(self, request: Request) -> HttpResponse:
        """Import the class list

        For staff. It adds and updates members at once, removes nobody, and gives the whole list.
        If any line is refused, nothing changes.
        """
        services.check_editor(request.user)
        services.import_rows(reading.read(self.body(ImportSerializer)["file"].read()).rows)
        return self.show_page(Member.objects.current().listed())


urlpatterns = routes(member=("members", MemberViewSet))
