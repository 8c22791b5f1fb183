"""One form posts, previews, rolls and uploads. Without JavaScript each comes back as a page with the text kept."""

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import path, reverse

from accounts.pages import page
from accounts.refusals import Refusal, shown_on
from campaigns.access.rolls import waiting_rolls
from campaigns.access.scenes import open_scene
from campaigns.access.viewers import Viewer
from campaigns.actions.composing import compose
from campaigns.actions.pictures import upload_picture
from campaigns.actions.posts import speaker_of, write_post
from campaigns.actions.rolling import roll_first
from campaigns.display.chips import RollView
from campaigns.display.posts import preview
from campaigns.forms.composer import PostForm, RollForm
from campaigns.models import Post, Scene


def composer_context(
    viewer: Viewer, scene: Scene, form: PostForm, roll_form: RollForm | None = None
) -> dict[str, object]:
    waiting = [RollView.of(viewer, logged) for logged in waiting_rolls(viewer, scene)]
    return {
        "viewer": viewer,
        "scene": scene,
        "form": form,
        "roll_form": roll_form or RollForm(viewer),
        "waiting": waiting,
    }


def bound_form(request: HttpRequest, viewer: Viewer, post: Post | None = None) -> PostForm:
    """A picture that came with the form is uploaded, and added to the end of the text."""
    data: QueryDict = request.POST.copy()
    try:
        if file := request.FILES.get("picture"):
            data["body"] = f"{data.get('body', '')}\n\n![]({upload_picture(viewer, file).get_absolute_url()})"
    except Refusal as refusal:
        form = PostForm(viewer, data, post=post)
        form.add_error(None, str(refusal))
        return form
    return PostForm(viewer, data, post=post)


def write(request: HttpRequest, scene_id: str) -> HttpResponse:
    viewer, scene = open_scene(request, scene_id)
    viewer.require_play()
    if request.method != "POST":
        return redirect(f"{scene.get_absolute_url()}#composer")
    intent, form, roll_form = request.POST.get("intent"), bound_form(request, viewer), None
    context: dict[str, object] = {"partials": "preview rolling"}
    if intent == "roll":
        roll_form = _roll(viewer, scene, request.POST)
    elif form.is_valid():
        with shown_on(form):
            if intent != "preview":
                return redirect(
                    f"{reverse('scene', args=[scene.id])}#post-{write_post(viewer, scene, form.draft()).id}"
                )
            persona = speaker_of(viewer, form.draft().speaker)[1]
            context["preview"] = preview(viewer, compose(viewer, form.draft(), persona, waiting_rolls(viewer, scene)))
    context |= composer_context(viewer, scene, form, roll_form) | {"rolled": intent == "roll"}
    return page(request, "campaigns/write.html", context, 400 if form.errors else 200)


def _roll(viewer: Viewer, scene: Scene, data: QueryDict) -> RollForm | None:
    """The form with its errors, or None once the roll is made."""
    form = RollForm(viewer, data)
    if form.is_valid():
        with shown_on(form):
            persona = speaker_of(viewer, data.get("speaker", ""))[1]
            roll_first(viewer, scene, persona.id if persona else "", form.order(), form.cleaned_data["seen"])
            return None
    return form


urlpatterns = [path("scenes/<scene_id>/write/", write, name="write")]
