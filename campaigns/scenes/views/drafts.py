"""Where the composer's script saves a draft."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import path
from django.views.decorators.http import require_POST

from campaigns.core.access.scenes import open_scene
from campaigns.scenes.access import saved_drafts_of
from campaigns.scenes.actions.drafts import has_been_posted, save_draft
from campaigns.scenes.forms import read_submission
from campaigns.scenes.saved_drafts import new_token
from web.refusals import Refusal


def sent_by_another(request: HttpRequest) -> bool:
    """Whether the form was loaded by someone other than the user who is now signed in on this browser."""
    return request.POST.get("draft-user", request.user.pk) != request.user.pk


@require_POST
def save(request: HttpRequest, scene_id: str) -> HttpResponse:
    """Save a draft. The answer has any newer version, for the script to show instead.

    With `draft-check` it saves nothing, and only says whether the draft has been posted.
    """
    if sent_by_another(request):
        return HttpResponse(status=401)
    viewer, scene = open_scene(request, scene_id)
    submission = read_submission(request.POST)
    try:
        if "draft-check" in request.POST:
            outcome = "posted" if has_been_posted(viewer, submission.version.token) else "saved"
        else:
            outcome = save_draft(viewer, scene, submission)
    except Refusal as refusal:
        return JsonResponse({"error": str(refusal)}, status=400)
    saved = saved_drafts_of(viewer, scene)
    newer = saved.current if outcome in ("older", "posted") else None
    return JsonResponse(
        {
            "outcome": outcome,
            "newer": {"entries": newer.entries, "stamp": newer.stamp, "token": newer.token} if newer else None,
            "token": new_token(),
            "versions": render_to_string("scenes/set_aside.html", {"saved_drafts": saved}),
        }
    )


urlpatterns = [path("scenes/<scene_id>/draft/", save, name="save-draft")]
