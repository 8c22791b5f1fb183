"""How the API recognises a token, and how its schema says so."""

from datetime import timedelta

from django.utils import timezone, translation
from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions, permissions
from rest_framework.request import Request

from accounts.models import User
from accounts.models.tokens import ApiToken
from web.disk import skipped_if_disk_full


class TokenAuthentication(authentication.BaseAuthentication):
    """Accepts `Authorization: Bearer <token>`, and switches to the language of the token's owner."""

    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        scheme, _space, sent = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() not in ("bearer", "token"):
            return None
        tokens = ApiToken.objects.filter(digest=ApiToken.digest_of(sent.strip()), user__is_active=True)
        if (token := tokens.select_related("user").first()) is None:
            raise exceptions.AuthenticationFailed(_("That token does not exist, or has been revoked."))
        if token.user.language:
            translation.activate(token.user.language)
        if token.read_only and _writes(request):
            raise exceptions.PermissionDenied(_("That token is read-only."))
        if token.used_at is None or timezone.now() - token.used_at > timedelta(minutes=10):
            with skipped_if_disk_full():
                tokens.update(used_at=timezone.now())
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def _writes(request: Request) -> bool:
    """Whether the request may change anything. An operation such as a preview says that it `writes_nothing`."""
    view = (request.parser_context or {}).get("view")
    operation = getattr(view, str(request.method).lower(), None)
    return request.method not in permissions.SAFE_METHODS and not getattr(operation, "writes_nothing", False)


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
