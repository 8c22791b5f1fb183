"""Reporting a post, and what administrators do about it. They see the report's copy, and never the post."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.administration.actions import administrator
from accounts.users.access import signed_in
from campaigns.core.access.posts import sees_post
from campaigns.core.viewers import reader_for
from campaigns.models import Post
from campaigns.models.reports import Report
from campaigns.posts.views import picture_response
from campaigns.public.access import reports_for
from campaigns.public.actions import reports
from campaigns.public.forms import ReportForm
from web.pages import form_page, posted

PAGE_SIZE = 25


def report_post(request: HttpRequest, post_id: str) -> HttpResponse:
    post = get_object_or_404(Post.objects.select_related("scene__campaign"), id=post_id)
    viewer = reader_for(request, post.scene.campaign)
    if viewer.borrowed or not sees_post(viewer, post):
        raise Http404

    def send(data: Any) -> Post:
        reports.report_post(signed_in(request), viewer, post, data["reason"])
        messages.success(request, _("Your report has gone to the site's administrators."))
        return post

    return form_page(
        request,
        ReportForm(posted(request)),
        send,
        template="public/report_post.html",
        viewer=viewer,
        text=reports.text_as_seen(viewer, post),
        title=_("Report this post"),
        lead=_("The site's administrators get the text below, its pictures and your name. Its author is not told."),
        button=_("Send the report"),
        back=post.get_absolute_url(),
    )


def site_reports(request: HttpRequest) -> HttpResponse:
    settled = "settled" in request.GET
    shown = Paginator(reports_for(administrator(request), settled=settled), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"reports": shown, "settled": settled, "title": _("Reported posts")}
    return render(request, "public/reports.html", context)


@require_POST
def settle(request: HttpRequest, report_id: str) -> HttpResponse:
    administrator(request)
    report = get_object_or_404(Report, id=report_id)
    if request.POST.get("remove"):
        reports.remove_post(report)
    else:
        reports.dismiss(report)
    return redirect("site-reports")


def reported_picture(request: HttpRequest, report_id: str, picture_id: str) -> HttpResponse:
    administrator(request)
    report = get_object_or_404(Report, id=report_id)
    return picture_response(request, get_object_or_404(report.pictures, id=picture_id))


urlpatterns = [
    path("posts/<post_id>/report/", report_post, name="report-post"),
    path("site/reports/", site_reports, name="site-reports"),
    path("site/reports/<report_id>/", settle, name="settle-report"),
    path("site/reports/<report_id>/pictures/<picture_id>/", reported_picture, name="reported-picture"),
]
