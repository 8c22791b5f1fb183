"""The caller's unsent writing, which is the same that the scene's composer holds."""

from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework import serializers as s
from rest_framework.request import Request

from campaigns.core.access.scenes import open_scene
from campaigns.core.viewers import Viewer, campaign_viewer
from campaigns.models import Scene
from campaigns.posts.api import posts
from campaigns.scenes.access import saved_drafts_of, unsent_drafts
from campaigns.scenes.actions import drafts as actions
from campaigns.scenes.saved_drafts import Entries, SavedDrafts, Version, new_token
from web.api.base import Reply, Sent, Shape
from web.api.routes import Routes
from web.refusals import Refusal

api = Routes()


class DraftText(posts.NewPost):
    base = s.CharField(
        required=False,
        allow_blank=True,
        help_text="The `stamp` of the version that this replaces. Any other version is set aside, and not lost.",
    )


class DraftVersion(posts.NewPost):
    stamp = s.CharField()
    edited_at = s.DateTimeField()


class SceneDraft(Shape):
    scene = s.CharField()
    current = DraftVersion(allow_null=True)
    set_aside = DraftVersion(many=True)


class DraftSending(Shape):
    stamp = s.CharField(help_text="That of the current version, so that no other is posted by mistake.")
    seen = s.CharField(default="", help_text="The last post read. If others have posted since, nothing is posted.")


def _entries(sent: Sent) -> Entries:
    """Turn a `DraftText` into the entries that the composer's form would have sent."""
    recipients = sent.get("recipients")
    if recipients is None:
        audience = "everyone"
    elif recipients:
        audience = "some"
    else:
        audience = "gm"
    return {
        "body": [sent["body"]],
        "notes": [sent.get("notes", "")],
        "speaker": [sent.get("persona") or ""],
        "audience": [audience],
        "recipients": recipients or [],
    }


def _describe_version(version: Version) -> Reply:
    recipients = {"some": version.entries.get("recipients", []), "gm": []}.get(version.entry("audience"))
    return {
        "body": version.body,
        "notes": version.notes,
        "persona": version.entry("speaker") or None,
        "recipients": recipients,
        "stamp": version.stamp,
        "edited_at": version.edited_at,
    }


def _describe(scene: Scene, saved: SavedDrafts) -> Reply:
    current = _describe_version(saved.current) if saved.current and saved.current.has_text else None
    return {
        "scene": scene.id,
        "current": current,
        "set_aside": [_describe_version(version) for version in saved.set_aside],
    }


def _save(viewer: Viewer, scene: Scene, entries: Entries, base: str) -> None:
    """Save these entries over the current draft's. A roll being prepared in the composer stays as it is."""
    current = saved_drafts_of(viewer, scene).current
    # It stays the same draft, so that a page which still shows it can tell once it has been posted.
    token = current.token if current and current.token and current.stamp == base else new_token()
    version = Version((current.entries if current else {}) | entries, timezone.now(), new_token(), 0, token)
    actions.save_draft(viewer, scene, actions.Submission(version, base))


def _require_set_aside(viewer: Viewer, scene: Scene, stamp: str) -> None:
    if all(version.stamp != stamp for version in saved_drafts_of(viewer, scene).set_aside):
        raise Http404


@api("GET campaigns/<campaign_id>/drafts/", lists=SceneDraft)
def drafts(request: Request, campaign_id: str) -> list[Reply]:
    return [_describe(scene, saved) for scene, saved in unsent_drafts(campaign_viewer(request, campaign_id))]


@api("GET scenes/<scene_id>/draft/", gives=SceneDraft)
def draft(request: Request, scene_id: str) -> Reply:
    """What the caller has in the scene's composer. Nobody else reads it."""
    viewer, scene = open_scene(request, scene_id)
    return _describe(scene, saved_drafts_of(viewer, scene))


@api("PUT scenes/<scene_id>/draft/", takes=DraftText, gives=SceneDraft)
def save_draft(request: Request, scene_id: str, sent: Sent) -> Reply:
    """Its text is not checked until it is posted."""
    viewer, scene = open_scene(request, scene_id)
    _save(viewer, scene, _entries(sent), sent.get("base", ""))
    return _describe(scene, saved_drafts_of(viewer, scene))


@api("DELETE scenes/<scene_id>/draft/")
def clear_draft(request: Request, scene_id: str) -> None:
    viewer, scene = open_scene(request, scene_id)
    if current := saved_drafts_of(viewer, scene).current:
        _save(viewer, scene, {"body": [""], "notes": [""]}, current.stamp)


@api("POST scenes/<scene_id>/draft/post/", takes=DraftSending, gives=posts.Post, status=201)
def post_draft(request: Request, scene_id: str, sent: Sent) -> Reply:
    """Posts the draft and clears it, so sending this twice posts once."""
    viewer, scene = open_scene(request, scene_id)
    version = saved_drafts_of(viewer, scene).current
    if version is None or version.stamp != sent["stamp"]:
        raise Refusal(_("That version is no longer the draft. It has been posted or replaced."), "stamp")
    submission = actions.Submission(version, version.stamp, sent["seen"])
    try:
        return posts.describe_one(
            viewer, actions.send_post(viewer, scene, posts.as_draft(viewer, _describe_version(version)), submission)
        )
    except actions.UnreadPosts as overtaken:
        raise Refusal(_("Others have posted since. Read their posts first."), "seen") from overtaken


@api("POST scenes/<scene_id>/draft/versions/<stamp>/", gives=SceneDraft)
def draft_version(request: Request, scene_id: str, stamp: str) -> Reply:
    """Brings back a version that was set aside."""
    viewer, scene = open_scene(request, scene_id)
    _require_set_aside(viewer, scene, stamp)
    actions.restore_version(viewer, scene, stamp)
    return _describe(scene, saved_drafts_of(viewer, scene))


@api("DELETE scenes/<scene_id>/draft/versions/<stamp>/")
def discard_version(request: Request, scene_id: str, stamp: str) -> None:
    viewer, scene = open_scene(request, scene_id)
    _require_set_aside(viewer, scene, stamp)
    actions.discard_version(viewer, scene, stamp)


urlpatterns = api.patterns()
