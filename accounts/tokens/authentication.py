from datetime import timedelta

from django.utils import timezone, translation
from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions, permissions
from rest_framework.request import Request

from accounts.models import User
from accounts.models.tokens import ApiToken


class TokenAuthentication(authentication.BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        scheme, _space, sent = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() not in ("bearer", "token"):
            return None
        tokens = ApiToken.objects.filter(digest=ApiToken.digest_of(sent.strip()), user__is_active=True)
        if (token := tokens.select_related("user").first()) is None:
            raise exceptions.AuthenticationFailed(_("That token does not exist, or has been revoked."))
        if token.user.language:
            translation.activate(token.user.language)
        operation = getattr((request.parser_context or {}).get("view"), str(request.method).lower(), None)
        writes = request.method not in permissions.SAFE_METHODS and not getattr(operation, "writes_nothing", False)
        if token.read_only and writes:
            raise exceptions.PermissionDenied(_("That token is read-only."))
        if token.used_at is None or timezone.now() - token.used_at > timedelta(minutes=10):
            tokens.update(used_at=timezone.now())
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
