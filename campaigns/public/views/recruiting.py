"""The pages for finding a game, applying to one, and answering applications."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.models import User
from accounts.users.access import signed_in
from campaigns.core.viewers import gm_viewer
from campaigns.models import Campaign, Role
from campaigns.models.recruiting import Listing
from campaigns.public.access import open_listings, public_campaigns, waiting_applications
from campaigns.public.actions import recruiting
from campaigns.public.forms import AnswerForm, ApplicationForm, GameFilter, RecruitingForm
from web.pages import form_page, posted

PAGE_SIZE = 20


@login_not_required
def find_a_game(request: HttpRequest) -> HttpResponse:
    """List the campaigns that want players or, with `?read`, those that anyone can read."""
    wanted, reading = GameFilter(request.GET), "read" in request.GET
    campaigns = Campaign.objects.filter(**wanted.chosen())
    found: Any = (
        public_campaigns().filter(id__in=campaigns) if reading else open_listings().filter(campaign__in=campaigns)
    )
    shown = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"filter": wanted, "reading": reading, "found": shown, "title": _("Find a game")}
    return render(request, "public/find_a_game.html", context)


@login_not_required
def listing(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Show a campaign's call for players, with the form to apply or the user's own application."""
    user = request.user if isinstance(request.user, User) else None
    own = user.applications.filter(listing=campaign_id).first() if user else None
    # An applicant still reads the answer once the seats are filled, but not a pitch that has been taken down.
    found = open_listings().filter(campaign=campaign_id).first()
    if not (found or own):
        raise Http404
    campaign = Campaign.objects.get(id=campaign_id)
    member = campaign.memberships.filter(user=user).first() if user else None

    def send(data: Any) -> str:
        recruiting.apply(signed_in(request), campaign, data["message"])
        return request.path

    return form_page(
        request,
        ApplicationForm(posted(request)),
        send,
        template="public/listing.html",
        title=campaign.name,
        campaign=campaign,
        listing=found,
        application=own,
        member=member,
        plays=member is not None and member.role != Role.SPECTATOR,
        gm=campaign.memberships.filter(role=Role.GM).values_list("user__username", flat=True).first(),
    )


@require_POST
def withdraw(request: HttpRequest, application_id: str) -> HttpResponse:
    own = get_object_or_404(signed_in(request).applications, id=application_id)
    if own.answered_at:
        messages.info(request, _("Your application has already been answered."))
        return redirect(own.listing)
    recruiting.withdraw(own.user, application_id)
    messages.success(request, _("Your application has been withdrawn."))
    return redirect("find-a-game")


def recruiting_settings(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = gm_viewer(request, campaign_id)
    current = Listing.objects.filter(campaign=viewer.campaign).first() or Listing(seats=0)
    initial = {"public": viewer.campaign.public, "seats": current.seats, "pitch": current.pitch}
    back = reverse("people", args=[campaign_id])

    def save(data: Any) -> str:
        recruiting.set_listing(viewer, data["pitch"], data["seats"])
        recruiting.set_public(viewer, data["public"])
        messages.success(request, _("Saved."))
        return back

    form = RecruitingForm(posted(request), initial=initial)
    return form_page(request, form, save, viewer=viewer, title=_("Readers and recruiting"), back=back)


def application(request: HttpRequest, campaign_id: str, application_id: str) -> HttpResponse:
    viewer = gm_viewer(request, campaign_id)
    back = reverse("people", args=[campaign_id])
    if not (found := waiting_applications([viewer]).filter(id=application_id).first()):
        messages.info(request, _("That application has been withdrawn or answered."))
        return redirect(back)

    def answer(data: Any) -> str:
        recruiting.answer(viewer, application_id, accept="decline" not in request.POST, reply=data["reply"])
        return back

    return form_page(
        request,
        AnswerForm(posted(request)),
        answer,
        template="public/application.html",
        viewer=viewer,
        application=found,
        title=_("%(name)s would like to join") % {"name": found.user.username},
        button=_("Accept as a player"),
        back=back,
    )


urlpatterns = [
    path("games/", find_a_game, name="find-a-game"),
    path("games/<campaign_id>/", listing, name="listing"),
    path("applications/<application_id>/withdraw/", withdraw, name="withdraw-application"),
    path("campaigns/<campaign_id>/recruiting/", recruiting_settings, name="openness"),
    path("campaigns/<campaign_id>/applications/<application_id>/", application, name="application"),
]
