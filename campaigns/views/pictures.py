from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.refusals import Refusal
from campaigns.access.pictures import sees_picture
from campaigns.access.viewers import campaign_viewer, viewer_for
from campaigns.actions.pictures import upload_picture
from campaigns.models import Picture


def picture(request: HttpRequest, picture_id: str) -> HttpResponse:
    found = get_object_or_404(Picture.objects.select_related("campaign"), id=picture_id)
    if not sees_picture(viewer_for(request, found.campaign), found):
        raise Http404
    return picture_response(request, found)


def picture_response(request: HttpRequest, found: Picture) -> HttpResponse:
    # Access is checked on every request; the tag only saves sending the file again.
    headers = {"ETag": f'W/"{found.id}"'}
    if found.id in request.headers.get("If-None-Match", ""):
        return HttpResponse(status=304, headers=headers)
    try:
        with found.file.open("rb") as file:
            return HttpResponse(file.read(), content_type="image/webp", headers=headers)
    except FileNotFoundError as error:
        raise Http404 from error


@require_POST
def upload(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = campaign_viewer(request, campaign_id)
    try:
        if not (file := request.FILES.get("picture")):
            raise Refusal(_("Choose a picture first."))
        return JsonResponse({"url": upload_picture(viewer, file).get_absolute_url()})
    except Refusal as refusal:
        return JsonResponse({"error": str(refusal)}, status=400)


urlpatterns = [
    path("pictures/<picture_id>/", picture, name="picture"),
    path("campaigns/<campaign_id>/pictures/", upload, name="upload-picture"),
]
