"""Exporting and importing a campaign, its book, and claiming an imported character."""

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s
from rest_framework.request import Request

from accounts.users.access import signed_in
from campaigns.archive import claims as claim_actions
from campaigns.archive.book.xhtml import BookChoices
from campaigns.archive.claims import claims_in, open_claims
from campaigns.archive.downloads import BINDINGS, book_download, export_download
from campaigns.archive.importing import Import
from campaigns.core.viewers import campaign_viewer, gm_viewer
from campaigns.members.api import personas
from campaigns.models import Campaign
from campaigns.models import imports as models
from web.api.base import Reply, Sent, Shape
from web.api.routes import Routes

api = Routes()


class BookOptions(Shape):
    binding = s.ChoiceField(list(BINDINGS), default="epub")
    notes = s.BooleanField(default=False)
    dice = s.BooleanField(default=True)


class ExportedFile(Shape):
    file = s.FileField()


class ImportedCampaign(Shape):
    id = s.CharField()


class Claim(Shape):
    persona = s.CharField(source="persona_id")
    name = s.CharField(source="persona.name")
    campaign = s.CharField(source="persona.campaign_id")
    campaign_name = s.CharField(source="persona.campaign.name")
    former_player = s.CharField()
    token = s.CharField()
    url = s.CharField(source="get_absolute_url")


class Claiming(Shape):
    with_posts = s.BooleanField(
        default=False, help_text="The caller is the former player, and takes back the character's posts and rolls."
    )


@api("GET campaigns/<campaign_id>/export/", downloads=["application/zip"])
def export(request: Request, campaign_id: str) -> HttpResponseBase:
    """A zip of what the caller may see. A GM's can be imported."""
    return export_download(request._request, campaign_viewer(request, campaign_id))


@api("GET campaigns/<campaign_id>/book/", asks=BookOptions, downloads=["application/epub+zip", "text/html"])
def book(request: Request, campaign_id: str, asked: Sent) -> HttpResponseBase:
    """The story as the caller knows it."""
    options = BookChoices(notes=asked["notes"], dice=asked["dice"])
    return book_download(request._request, campaign_viewer(request, campaign_id), asked["binding"], options)


@api("POST imports/", takes=ExportedFile, gives=ImportedCampaign, status=201, upload=True)
def imports(request: Request, sent: Sent) -> Campaign:
    """Make a new campaign from a GM's export. The caller is its GM."""
    return Import(signed_in(request), sent["file"]).run()


@api("GET campaigns/<campaign_id>/claims/", lists=Claim)
def claims(request: Request, campaign_id: str) -> list[models.Claim]:
    """For the GM: the imported characters that wait for their players."""
    return list(claims_in(gm_viewer(request, campaign_id)))


@api("POST campaigns/<campaign_id>/claims/<persona_id>/renew/", gives=Claim)
def renew_claim(request: Request, campaign_id: str, persona_id: str) -> models.Claim:
    """The old link stops working."""
    return claim_actions.renew_claim(gm_viewer(request, campaign_id), persona_id)


@api("GET claims/<token>/", gives=Claim)
def claim(request: Request, token: str) -> models.Claim:
    return get_object_or_404(open_claims(), token=token)


@api("POST claims/<token>/accept/", takes=Claiming, gives=personas.Persona)
def accept_claim(request: Request, token: str, sent: Sent) -> Reply:
    """The caller joins the campaign and plays the character. A link works once."""
    persona = claim_actions.accept_claim(signed_in(request), token, with_posts=sent["with_posts"])
    return personas.persona(request, persona.id)


urlpatterns = api.patterns()
