"""The API's routes for tokens, and for whose they are."""

from collections.abc import Sequence
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from ladder.accounts import tokens
from ladder.accounts.serializers import (
    NewTokenSerializer,
    SignInSerializer,
    TokenSerializer,
    UserSerializer,
)
from ladder.core.api.inputs import InputSerializer
from ladder.core.api.paging import OnePage
from ladder.core.api.views import ViewSet, routes
from ladder.core.errors import Refused


class TokenViewSet(ViewSet):
    serializer_class = TokenSerializer
    pagination_class = OnePage
    list_query_class = InputSerializer
    lookup_field, lookup_value_converter = "key", "str"

    def perform_authentication(self, request: Request) -> None:
        if self.action == "create":  # a stale token must not stand in the way of a new one
            request.authenticators = []
        super().perform_authentication(request)

    def get_permissions(self) -> Sequence[Any]:
        return [AllowAny() if self.action == "create" else IsAuthenticated()]

    @extend_schema("create_token", request=SignInSerializer, responses={201: NewTokenSerializer})
    def create(self, request: Request) -> Response:
        """Get a token

        It works until you revoke it. Wrong passwords count with those of the sign-in page.
        """
        credentials = self.body(SignInSerializer)
        try:
            user = tokens.sign_in(request, **credentials)
        except Refused as refusal:
            if refusal.code == "forbidden":
                refusal.code = "unauthenticated"
            raise
        secret = tokens.issue(user=user)
        token = {"token": secret, "key": tokens.key_of(secret)}
        return Response(NewTokenSerializer(token).data, 201)

    @extend_schema("list_tokens")
    def list(self, request: Request) -> Response:
        """List your tokens"""
        return self.show_page(tokens.of(self.user))

    @extend_schema("revoke_token")
    def destroy(self, request: Request, key: str) -> Response:
        """Revoke one of your tokens"""
        if not tokens.revoke(user=self.user, key=key):
            raise Refused("You have no token with that key.", code="not_found")
        return Response(status=204)


class MeViewSet(ViewSet):
    serializer_class = UserSerializer
    permission_classes = [IsAuthenticated]

    @extend_schema("get_me")
    def retrieve(self, request: Request) -> Response:
        """Who you are"""
        return self.show(self.user)


urlpatterns = [
    *routes(token=("tokens", TokenViewSet)),
    path("me/", MeViewSet.as_view({"get": "retrieve"}), name="me"),
]
