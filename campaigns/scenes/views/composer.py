"""One form posts, previews, rolls and uploads. Without JavaScript each comes back as a page with the text kept."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _
from msgspec import structs

from campaigns.core.access.rolls import waiting_rolls
from campaigns.core.access.scenes import open_scene
from campaigns.core.scene_flags import may_have
from campaigns.core.viewers import Viewer
from campaigns.models import Post, Scene
from campaigns.posts.actions import writing
from campaigns.posts.actions.composing import compose
from campaigns.posts.actions.pictures import upload_picture
from campaigns.posts.actions.writing import speaker_of
from campaigns.posts.display.chips import RollView
from campaigns.posts.display.posts import present, preview
from campaigns.posts.forms import PostForm, RollForm
from campaigns.posts.views import open_editable_post
from campaigns.scenes.access import last_seen, saved_drafts_of
from campaigns.scenes.actions import drafts
from campaigns.scenes.forms import Hidden, as_typed, read_submission, resume
from campaigns.scenes.saved_drafts import POST_FIELDS, SavedDrafts, new_token
from campaigns.scenes.views.drafts import sent_by_another
from web.pages import page
from web.refusals import Refusal, shown_on

_VERSION_ACTIONS = {"restore": drafts.restore_version, "discard": drafts.discard_version}


def composer_context(
    viewer: Viewer, scene: Scene, form: PostForm, roll_form: RollForm | None = None
) -> dict[str, object]:
    """An unbound form is filled from the viewer's draft."""
    desk = saved_drafts_of(viewer, scene) if may_have(viewer, scene, "draft") else SavedDrafts()
    context: dict[str, object] = {"viewer": viewer, "scene": scene, "form": form, "desk": desk}
    if not form.is_bound:
        context |= {"quote": form.initial["body"], "quote_restricted": form.initial["recipients"] is not None}
        if saved := desk.current:
            resume(form, saved)
            roll_form = roll_form or RollForm(viewer, kept=saved.roll_entries)
        seen = last_seen(viewer, scene, resuming=bool(saved and saved.has_text))
        context["hidden"] = Hidden(seen, saved.stamp if saved else "", (saved and saved.token) or new_token())
    riding = waiting_rolls(viewer, scene) if may_have(viewer, scene, "waiting_roll") else []
    waiting = [RollView.of(viewer, logged) for logged in riding]
    return context | {"roll_form": roll_form or RollForm(viewer), "waiting": waiting}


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
    composer = f"{scene.get_absolute_url()}#composer"
    if request.method != "POST":
        return redirect(composer)
    if sent_by_another(request):
        raise Refusal(_("Someone else has signed in on this browser since that page was opened, so nothing was sent."))
    sending, form = read_submission(request.POST), bound_form(request, viewer)
    intent, _colon, stamp = request.POST.get("intent", "").partition(":")
    if intent in ("save", *_VERSION_ACTIONS):
        _keep(viewer, scene, form, sending)
        if intent in _VERSION_ACTIONS:
            _VERSION_ACTIONS[intent](viewer, scene, stamp)
        if not form.errors:
            return redirect(composer)
    roll_form = RollForm(viewer, kept=sending.version.roll_entries)
    context: dict[str, object] = {"partials": "preview rolling"}
    try:
        if intent == "roll":
            roll_form = RollForm(viewer, request.POST)
            if _rolled(viewer, scene, roll_form, sending):
                roll_form, sending = RollForm(viewer), _without_roll(sending)
        elif form.is_valid():
            with shown_on(form):
                if intent != "preview":
                    post = drafts.send_post(viewer, scene, form.draft(), sending)
                    return redirect(f"{scene.get_absolute_url()}#post-{post.id}")
                persona = speaker_of(viewer, form.draft().speaker)[1]
                composition = compose(viewer, form.draft(), persona, waiting_rolls(viewer, scene))
                context["preview"] = preview(viewer, composition)
    except drafts.Overtaken as overtaken:
        context["arrived"] = present(viewer, overtaken.posts)
        sending = replace(sending, seen=overtaken.posts[-1].id)
    # With htmx the page stays, and its script does the saving.
    spent = not request.headers.get("HX-Request") and _keep(viewer, scene, form, sending) in ("posted", "spent")
    version = sending.version
    context["hidden"] = Hidden(sending.seen, version.stamp, new_token() if spent else version.token or new_token())
    context |= composer_context(viewer, scene, form, roll_form)
    status = 409 if "arrived" in context else 400 if form.errors else 200
    return page(request, "scenes/write.html", context, status)


def _rolled(viewer: Viewer, scene: Scene, form: RollForm, sending: drafts.Submission) -> bool:
    if form.is_valid():
        with shown_on(form):
            drafts.send_roll(viewer, scene, form.order(), form.cleaned_data["seen"], sending)
    return not form.errors


def _without_roll(sending: drafts.Submission) -> drafts.Submission:
    entries = {name: values for name, values in sending.version.entries.items() if name in POST_FIELDS}
    return replace(sending, version=structs.replace(sending.version, entries=entries))


def _keep(viewer: Viewer, scene: Scene, form: PostForm, sending: drafts.Submission) -> drafts.Outcome | None:
    """The text is taken from the form, which has added any picture to it."""
    version = structs.replace(
        sending.version, entries=sending.version.entries | {"body": [as_typed(form["body"].data)]}
    )
    try:
        return drafts.save_draft(viewer, scene, replace(sending, version=version))
    except Refusal as refusal:
        form.add_error(None, str(refusal))
        return None


def edit_post_page(request: HttpRequest, post_id: str) -> HttpResponse:
    viewer, post = open_editable_post(request, post_id)
    form = bound_form(request, viewer, post) if request.method == "POST" else PostForm(viewer, post=post)
    context = {"viewer": viewer, "scene": post.scene, "edited": post, "form": form, "partials": "preview"}
    if form.is_valid():
        with shown_on(form):
            if request.POST.get("intent") != "preview":
                return redirect(writing.edit_post(viewer, post, form.draft()))
            context["preview"] = preview(viewer, compose(viewer, form.draft(), post.persona, previous=post))
    return page(request, "scenes/write.html", context, 400 if form.errors else 200)


urlpatterns = [
    path("posts/<post_id>/edit/", edit_post_page, name="edit-post"),
    path("scenes/<scene_id>/write/", write, name="write"),
]
