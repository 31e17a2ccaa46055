"""Tokens, and whose they are."""

from knox.models import AuthToken
from knox.settings import CONSTANTS
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from ladder.accounts import tokens
from ladder.api.inputs import Input
from ladder.api.outputs import Output, PageURL, page_of
from ladder.api.route import Operation, Route
from ladder.core.api.errors import Problem
from ladder.core.errors import Refused

KEY_HELP = f"The first {CONSTANTS.TOKEN_KEY_LENGTH} characters of the token, which name it."


class SignInSerializer(Input):
    username = serializers.CharField(max_length=150)
    password = serializers.CharField(max_length=4096, trim_whitespace=False)

    example = {"username": "author", "password": "a long enough password"}


class NewTokenSerializer(Output):
    token = serializers.CharField(help_text="Shown only now: the site keeps just a hash.")
    key = serializers.CharField(help_text=KEY_HELP)

    example = {"token": "3f9a1c7e5b2d8046" * 4, "key": "3f9a1c7e5b2d804"}


class TokenSerializer(Output):
    key = serializers.CharField(source="token_key", help_text=KEY_HELP)
    created = serializers.DateTimeField()

    example = {"key": "3f9a1c7e5b2d804", "created": "2026-12-01T09:00:00Z"}


class UserSerializer(Output):
    username = serializers.CharField()
    staff = serializers.BooleanField(source="is_staff")
    url = PageURL()

    example = {"username": "author", "staff": False}
    example |= {"url": "https://ladder.example.org/users/author/"}


class Tokens(Route):
    @Operation(
        "create_token", access="anyone", body=SignInSerializer, returns={201: NewTokenSerializer}
    )
    def post(self, request: Request) -> Response:
        """Get a token

        It works until you revoke it. Wrong passwords count with those of the sign-in page.
        """
        try:
            user = tokens.sign_in(request._request, **self.body)
        except Refused as refusal:
            code = "throttled" if refusal.retry_after else "unauthenticated"
            raise Problem(code, refusal.message, retry_after=refusal.retry_after) from refusal
        secret = tokens.issue(user=user)
        token = {"token": secret, "key": secret[: CONSTANTS.TOKEN_KEY_LENGTH]}
        return self.show(token, NewTokenSerializer, 201)

    @Operation("list_tokens", access="user", returns=page_of(TokenSerializer))
    def get(self, request: Request) -> Response:
        """List your tokens"""
        own = AuthToken.objects.filter(user=self.user).order_by("-created", "digest")
        return self.listing(own, TokenSerializer)


class OneToken(Route):
    @Operation("revoke_token", returns={204: None})
    def delete(self, request: Request, key: str) -> Response:
        """Revoke one of your tokens"""
        if not AuthToken.objects.filter(user=self.user, token_key=key).exists():
            raise Problem("not_found", "You have no token with that key.")
        tokens.revoke(user=self.user, key=key)
        return Response(status=204)


class Me(Route):
    @Operation("get_me", access="user", returns=UserSerializer)
    def get(self, request: Request) -> Response:
        """Who you are"""
        return self.show(self.user, UserSerializer)
