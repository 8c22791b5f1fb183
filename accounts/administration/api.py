"""Administering the site: who may sign up, and each account's standing. Nothing here shows a campaign."""

from django.db import transaction
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s
from rest_framework.request import Request

from accounts.administration import actions as administering
from accounts.administration.actions import administrator
from accounts.models import User
from accounts.models.sign_up import SignUpLink
from accounts.sign_up import actions
from accounts.users.api import Confirmed, require_password
from web.api.base import Reply, Sent, Shape, fields_of
from web.api.routes import Routes

api = Routes()


class SignUpPolicy(Shape):
    invite_only = s.BooleanField()


class SignUpInvite(Shape):
    id = s.CharField()
    url = s.CharField(source="get_absolute_url")


class AccountQuery(Shape):
    q = s.CharField(default="", allow_blank=True, help_text="Part of a username or an email address.")


class SiteAccount(Shape):
    id = s.CharField()
    username = s.CharField()
    email = s.CharField(allow_blank=True)
    administrator = s.BooleanField()
    suspended = s.BooleanField()


class Standing(Confirmed):
    administrator = s.BooleanField()
    suspended = s.BooleanField()


class ResetLink(Shape):
    url = s.CharField()


def _describe(user: User) -> Reply:
    standing = {"administrator": user.is_superuser, "suspended": not user.is_active}
    return fields_of(user, "id", "username", "email") | standing


@api("GET site/sign-up/", gives=SignUpPolicy)
def sign_up_policy(request: Request) -> Reply:
    administrator(request)
    return {"invite_only": actions.is_invite_only()}


@api("PUT site/sign-up/", takes=SignUpPolicy, gives=SignUpPolicy)
def set_sign_up_policy(request: Request, sent: Sent) -> Reply:
    administrator(request)
    actions.set_invite_only(sent["invite_only"])
    return {"invite_only": sent["invite_only"]}


@api("GET site/sign-up/links/", lists=SignUpInvite)
def sign_up_links(request: Request) -> list[SignUpLink]:
    administrator(request)
    return list(SignUpLink.objects.order_by("created_at"))


@api("POST site/sign-up/links/", gives=SignUpInvite, status=201)
def new_sign_up_link(request: Request) -> SignUpLink:
    """It lets one person into an invite-only site."""
    administrator(request)
    return SignUpLink.objects.create()


@api("DELETE site/sign-up/links/<link_id>/")
def revoke_sign_up_link(request: Request, link_id: str) -> None:
    administrator(request)
    get_object_or_404(SignUpLink, id=link_id).delete()


@api("GET site/accounts/", asks=AccountQuery, lists=SiteAccount)
def site_accounts(request: Request, asked: Sent) -> list[Reply]:
    administrator(request)
    return [_describe(user) for user in administering.accounts_matching(asked["q"])]


@api("PUT site/accounts/<user_id>/", takes=Standing, gives=SiteAccount)
def set_standing(request: Request, user_id: str, sent: Sent) -> Reply:
    """Nobody can change their own standing."""
    by = administrator(request)
    user = get_object_or_404(User, id=user_id)
    require_password(request, sent)
    with transaction.atomic():
        administering.set_administrator(by, user, sent["administrator"])
        administering.set_suspended(by, user, sent["suspended"])
    return _describe(User.objects.get(id=user_id))


@api("POST site/accounts/<user_id>/password-link/", takes=Confirmed, gives=ResetLink)
def password_link(request: Request, user_id: str, sent: Sent) -> Reply:
    """A link by which that person chooses a new password. It works once, within three days."""
    administrator(request)
    require_password(request, sent)
    return {"url": administering.password_reset_path(get_object_or_404(User, id=user_id))}


urlpatterns = api.patterns()
