"""The page on which a post is edited."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from campaigns.posts.actions import writing
from campaigns.posts.actions.composing import compose
from campaigns.posts.actions.merging import EditConflict, version_of
from campaigns.posts.display.posts import present, preview
from campaigns.posts.forms import PostForm
from campaigns.posts.views import open_editable_post
from campaigns.scenes.views.composer import bound_form
from web.pages import page
from web.refusals import shown_on


def edit_post_page(request: HttpRequest, post_id: str) -> HttpResponse:
    """Edit a post. An edit that clashes with a newer one comes back beside it, and saving again replaces that one."""
    viewer, post = open_editable_post(request, post_id)
    if request.method == "POST":
        form, version = bound_form(request, viewer, post), request.POST.get("version", "")
    else:
        form, version = PostForm(viewer, post=post), version_of(post)
    context = {"viewer": viewer, "scene": post.scene, "edited": post, "form": form, "partials": "preview"}
    if form.is_valid():
        with shown_on(form):
            if request.POST.get("intent") == "preview":
                context["preview"] = preview(viewer, compose(viewer, form.draft(), post.persona, previous=post))
            else:
                try:
                    return redirect(writing.edit_post(viewer, post, form.draft(), version))
                except EditConflict as conflict:
                    context |= {"conflict": conflict, "newer": present(viewer, [post])[0], "version": version_of(post)}
                    return page(request, "scenes/edit.html", context, status=409)
    return page(request, "scenes/edit.html", context | {"version": version}, status=400 if form.errors else 200)


urlpatterns = [path("posts/<post_id>/edit/", edit_post_page, name="edit-post")]
