"""The page on which a post is edited."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from campaigns.posts.actions import writing
from campaigns.posts.actions.composing import compose
from campaigns.posts.display.posts import preview
from campaigns.posts.forms import PostForm
from campaigns.posts.views import open_editable_post
from campaigns.scenes.views.composer import bound_form
from web.pages import page
from web.refusals import shown_on


def edit_post_page(request: HttpRequest, post_id: str) -> HttpResponse:
    viewer, post = open_editable_post(request, post_id)
    form = bound_form(request, viewer, post) if request.method == "POST" else PostForm(viewer, post=post)
    context = {"viewer": viewer, "scene": post.scene, "edited": post, "form": form, "partials": "preview"}
    if form.is_valid():
        with shown_on(form):
            if request.POST.get("intent") != "preview":
                return redirect(writing.edit_post(viewer, post, form.draft()))
            context["preview"] = preview(viewer, compose(viewer, form.draft(), post.persona, previous=post))
    return page(request, "scenes/write.html", context, status=400 if form.errors else 200)


urlpatterns = [path("posts/<post_id>/edit/", edit_post_page, name="edit-post")]
