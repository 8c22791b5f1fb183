from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.pages import confirmed, form_page, page, posted
from accounts.refusals import shown_on
from campaigns.access.posts import may_edit, open_post, reads_whole
from campaigns.access.scenes import visible_scenes
from campaigns.access.viewers import Viewer
from campaigns.actions import posts
from campaigns.actions.composing import compose
from campaigns.display.posts import audience_in_words, plain_text, present, preview
from campaigns.forms.composer import PostForm
from campaigns.markup.segments import Document
from campaigns.models import Post
from campaigns.views.composer import bound_form


def permalink(request: HttpRequest, post_id: str) -> HttpResponse:
    post = open_post(request, post_id)[1]
    return redirect(f"{reverse('scene', args=[post.scene_id])}?from={post.id}#post-{post.id}")


def _editable(request: HttpRequest, post_id: str) -> tuple[Viewer, Post]:
    viewer, post = open_post(request, post_id)
    if not may_edit(viewer, post):
        raise Http404
    return viewer, post


def details(request: HttpRequest, post_id: str) -> HttpResponse:
    viewer, post = open_post(request, post_id)
    revisions = post.revisions.select_related("editor") if reads_whole(viewer, post) else ()
    secrets = [
        (s.number, audience_in_words(viewer, s.readers.values()), plain_text(Document(s.children), ()))
        for s in post.document.walk()
        if s.kind == "secret" and viewer.is_gm
    ]
    context = {"viewer": viewer, "post": present(viewer, [post])[0], "secrets": secrets}
    return render(request, "campaigns/post_details.html", context | {"revisions": revisions})


def edit(request: HttpRequest, post_id: str) -> HttpResponse:
    viewer, post = _editable(request, post_id)
    form = bound_form(request, viewer, post) if request.method == "POST" else PostForm(viewer, post=post)
    context = {"viewer": viewer, "scene": post.scene, "edited": post, "form": form, "partials": "preview"}
    if form.is_valid():
        with shown_on(form):
            if request.POST.get("intent") != "preview":
                return redirect(posts.edit_post(viewer, post, form.draft()))
            context["preview"] = preview(viewer, compose(viewer, form.draft(), post.persona, previous=post))
    return page(request, "campaigns/write.html", context, 400 if form.errors else 200)


def delete(request: HttpRequest, post_id: str) -> HttpResponse:
    viewer, post = _editable(request, post_id)

    def act() -> object:
        posts.delete_post(viewer, post)
        return post.scene

    words = {"title": _("Delete this post?"), "lead": _("Its rolls stay in the roll log."), "button": _("Delete")}
    return confirmed(request, act, viewer=viewer, back=post.get_absolute_url(), **words)


def move(request: HttpRequest, post_id: str) -> HttpResponse:
    viewer, post = _editable(request, post_id)
    viewer.require_gm()
    form, scenes = forms.Form(posted(request)), {s.id: s for s in visible_scenes(viewer).exclude(id=post.scene_id)}
    form.fields["scene"] = forms.ChoiceField(label=_("To scene"), choices=[(s.id, s.title) for s in scenes.values()])
    return form_page(
        request,
        form,
        lambda data: posts.move_post(viewer, post, scenes[data["scene"]]),
        viewer=viewer,
        title=_("Move this post"),
        lead=_("Those who read that scene will read it. Its recipients and secrets stay as they are."),
        button=_("Move"),
        back=post.get_absolute_url(),
    )


@require_POST
def reveal(request: HttpRequest, post_id: str) -> HttpResponse:
    viewer, post = _editable(request, post_id)
    secret = request.POST.get("secret", "")
    if secret != "post" and not (secret.isdecimal() and len(secret) < 9):
        raise Http404
    posts.reveal_secret(viewer, post, None if secret == "post" else int(secret))
    return redirect(post)


urlpatterns = [
    path("posts/<post_id>/", permalink, name="post"),
    path("posts/<post_id>/details/", details, name="post-details"),
    path("posts/<post_id>/edit/", edit, name="edit-post"),
    path("posts/<post_id>/delete/", delete, name="delete-post"),
    path("posts/<post_id>/move/", move, name="move-post"),
    path("posts/<post_id>/reveal/", reveal, name="reveal-secret"),
]
