"""Administering the site. Nothing here shows a campaign, beyond a report's copy of one post."""

from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.urls import reverse
from rest_framework import serializers as s
from rest_framework.request import Request

from accounts.administration import actions as administering
from accounts.administration.actions import administrator
from accounts.models import User
from accounts.models.sign_up import SignUpLink
from accounts.sign_up import actions
from campaigns.models import reports as models
from campaigns.public.access import reports_for
from campaigns.public.actions import reports as report_actions
from tirada.api.account import Confirmed, require_password
from web.api.base import Shape, fields_of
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


class ReportQuery(Shape):
    settled = s.BooleanField(default=False)


class ReportedPost(Shape):
    id = s.CharField()
    campaign_name = s.CharField()
    author = s.CharField(allow_null=True)
    speaker = s.CharField(allow_blank=True)
    text = s.CharField(allow_blank=True)
    pictures = s.ListField(child=s.CharField())
    reporter = s.CharField(allow_null=True)
    reason = s.CharField()
    outcome = s.ChoiceField(models.Report.Outcome.values, allow_blank=True)
    created_at = s.DateTimeField()


class ReportVerdict(Shape):
    remove = s.BooleanField(help_text="True removes the post, and false dismisses the report.")


def _describe(user: User) -> object:
    standing = {"administrator": user.is_superuser, "suspended": not user.is_active}
    return fields_of(user, "id", "username", "email") | standing


def _describe_report(report: models.Report) -> object:
    return fields_of(report, "id", "campaign_name", "speaker", "text", "reason", "outcome", "created_at") | {
        "author": report.author and report.author.username,
        "reporter": report.reporter and report.reporter.username,
        "pictures": [reverse("reported-picture", args=[report.id, each.id]) for each in report.pictures.all()],
    }


@api("GET site/sign-up/", gives=SignUpPolicy)
def sign_up_policy(request: Request) -> object:
    administrator(request)
    return {"invite_only": actions.is_invite_only()}


@api("PUT site/sign-up/", takes=SignUpPolicy, gives=SignUpPolicy)
def set_sign_up_policy(request: Request, sent: Any) -> object:
    administrator(request)
    actions.set_invite_only(sent["invite_only"])
    return sent


@api("GET site/sign-up/links/", lists=SignUpInvite)
def sign_up_links(request: Request) -> object:
    administrator(request)
    return list(SignUpLink.objects.order_by("created_at"))


@api("POST site/sign-up/links/", gives=SignUpInvite, status=201)
def new_sign_up_link(request: Request) -> object:
    """It lets one person into an invite-only site."""
    administrator(request)
    return SignUpLink.objects.create()


@api("DELETE site/sign-up/links/<link_id>/")
def revoke_sign_up_link(request: Request, link_id: str) -> None:
    administrator(request)
    get_object_or_404(SignUpLink, id=link_id).delete()


@api("GET site/accounts/", asks=AccountQuery, lists=SiteAccount)
def site_accounts(request: Request, asked: Any) -> object:
    administrator(request)
    return [_describe(user) for user in administering.accounts_matching(asked["q"])]


@api("PUT site/accounts/<user_id>/", takes=Standing, gives=SiteAccount)
def set_standing(request: Request, user_id: str, sent: Any) -> object:
    """Nobody can change their own standing."""
    by, user = administrator(request), get_object_or_404(User, id=user_id)
    require_password(request, sent)
    with transaction.atomic():
        administering.set_administrator(by, user, sent["administrator"])
        administering.set_suspended(by, user, sent["suspended"])
    return _describe(User.objects.get(id=user_id))


@api("POST site/accounts/<user_id>/password-link/", takes=Confirmed, gives=ResetLink)
def password_link(request: Request, user_id: str, sent: Any) -> object:
    """A link by which that person chooses a new password. It works once, within three days."""
    administrator(request)
    require_password(request, sent)
    return {"url": administering.password_reset_path(get_object_or_404(User, id=user_id))}


@api("GET site/reports/", asks=ReportQuery, lists=ReportedPost)
def site_reports(request: Request, asked: Any) -> object:
    return [_describe_report(report) for report in reports_for(administrator(request), **asked)]


@api("POST site/reports/<report_id>/", takes=ReportVerdict)
def settle_report(request: Request, report_id: str, sent: Any) -> None:
    administrator(request)
    report = get_object_or_404(models.Report, id=report_id)
    (report_actions.remove_post if sent["remove"] else report_actions.dismiss)(report)


urlpatterns = api.patterns()
