from dataclasses import dataclass, field

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import ngettext

from accounts.pages import signed_in
from campaigns.access.scenes import scenes_with_unread
from campaigns.access.viewers import Viewer, viewers_of
from campaigns.models import Role, Scene


@dataclass
class Shelf:
    viewer: Viewer
    unread: list[tuple[Scene, str]] = field(default_factory=list)

    @property
    def role(self) -> object:
        return Role(self.viewer.role).label


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return render(request, "campaigns/welcome.html")
    viewers = viewers_of(signed_in(request))
    shelves = {viewer.campaign.id: Shelf(viewer) for viewer in viewers}
    for scene, unread in scenes_with_unread(viewers):
        if unread:
            count = ngettext("%(count)s new", "%(count)s new", unread) % {"count": unread}
            shelves[scene.campaign_id].unread.append((scene, count))
    ordered = sorted(shelves.values(), key=lambda shelf: not shelf.unread)
    return render(request, "campaigns/home.html", {"shelves": ordered, "viewers": viewers})


urlpatterns = [path("", home, name="home")]
