"""Reporting a post, and settling reports. An administrator sees only the report's copy of the post."""

from django.shortcuts import get_object_or_404
from django.urls import reverse
from rest_framework import serializers as s
from rest_framework.request import Request

from accounts.administration.actions import administrator
from accounts.users.access import signed_in
from campaigns.core.access.posts import open_post
from campaigns.models import reports as models
from campaigns.public.access import reports_for
from campaigns.public.actions import reports as report_actions
from web.api.base import Reply, Sent, Shape, fields_of
from web.api.routes import Routes

api = Routes()


class Report(Shape):
    reason = s.CharField(max_length=2_000)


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


def _describe(report: models.Report) -> Reply:
    return fields_of(report, "id", "campaign_name", "speaker", "text", "reason", "outcome", "created_at") | {
        "author": report.author and report.author.username,
        "reporter": report.reporter and report.reporter.username,
        "pictures": [reverse("reported-picture", args=[report.id, each.id]) for each in report.pictures.all()],
    }


@api("POST posts/<post_id>/report/", takes=Report)
def report_post(request: Request, post_id: str, sent: Sent) -> None:
    report_actions.report_post(signed_in(request), *open_post(request, post_id), sent["reason"])


@api("GET site/reports/", asks=ReportQuery, lists=ReportedPost)
def site_reports(request: Request, asked: Sent) -> list[Reply]:
    return [_describe(report) for report in reports_for(administrator(request), settled=asked["settled"])]


@api("POST site/reports/<report_id>/", takes=ReportVerdict)
def settle_report(request: Request, report_id: str, sent: Sent) -> None:
    administrator(request)
    report = get_object_or_404(models.Report, id=report_id)
    if sent["remove"]:
        report_actions.remove_post(report)
    else:
        report_actions.dismiss(report)


urlpatterns = api.patterns()
