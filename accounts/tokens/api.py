"""The caller's API tokens."""

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s
from rest_framework.request import Request

from accounts.models.tokens import ApiToken
from accounts.users.access import signed_in
from accounts.users.api import Confirmed, require_password
from web.api.base import Reply, Sent, Shape
from web.api.routes import Routes

api = Routes()


class NewToken(Confirmed):
    name = s.CharField(max_length=80)
    read_only = s.BooleanField(default=False)  # type: ignore[assignment]


class IssuedToken(Shape):
    token = s.CharField()


class Token(Shape):
    id = s.CharField()
    name = s.CharField()
    read_only = s.BooleanField()  # type: ignore[assignment]
    created_at = s.DateTimeField()
    used_at = s.DateTimeField(allow_null=True)


@api("GET account/tokens/", lists=Token)
def tokens(request: Request) -> list[ApiToken]:
    return list(signed_in(request).api_tokens.order_by("created_at"))


@api("POST account/tokens/", takes=NewToken, gives=IssuedToken, status=201)
def new_token(request: Request, sent: Sent) -> Reply:
    """The token is given this once."""
    require_password(request, sent)
    return {"token": ApiToken.issue(signed_in(request), sent["name"], sent["read_only"])}


@api("DELETE account/tokens/<token_id>/")
def revoke_token(request: Request, token_id: str) -> None:
    get_object_or_404(signed_in(request).api_tokens, id=token_id).delete()


urlpatterns = api.patterns()
