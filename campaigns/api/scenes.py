from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from campaigns import models
from campaigns.access.scenes import cast_of, visible_scenes
from campaigns.access.viewers import Viewer, campaign_viewer, gm_viewer
from campaigns.actions.scenes import create_scene
from campaigns.api.base import CURSOR, Shape, fields_of, for_gm, list_of, paged, read


class SceneDetails(Shape):
    title = s.CharField(max_length=120)
    description = s.CharField(max_length=10_000, required=False, allow_blank=True)
    gm_notes = s.CharField(max_length=50_000, required=False, allow_blank=True)
    pinned = s.BooleanField(required=False)
    closed = s.BooleanField(required=False)
    cast = s.ListField(child=s.CharField(), required=False, allow_null=True, help_text="Null is open to all members.")


class Scene(SceneDetails):
    id = s.CharField()
    url = s.CharField()


def describe(viewer: Viewer, scene: models.Scene) -> dict[str, object]:
    return {
        **fields_of(scene, "id", "title", "description", "pinned", "closed"),
        **for_gm(viewer.is_gm, scene, "gm_notes"),
        "cast": [persona.id for persona in cast_of(viewer, scene)] if scene.private else None,
        "url": scene.get_absolute_url(),
    }


class Scenes(APIView):
    @extend_schema(parameters=[CURSOR], responses=list_of(Scene))
    def get(self, request: Request, campaign_id: str) -> Response:
        viewer = campaign_viewer(request, campaign_id)
        scenes = list(visible_scenes(viewer).prefetch_related("cast"))
        return paged(request, Scene, scenes, lambda scene: describe(viewer, scene))

    @extend_schema(request=SceneDetails, responses={201: Scene})
    def post(self, request: Request, campaign_id: str) -> Response:
        viewer = gm_viewer(request, campaign_id)
        return Response(Scene(describe(viewer, create_scene(viewer, **read(request, SceneDetails)))).data, 201)


urlpatterns = [path("campaigns/<slug:campaign_id>/scenes/", Scenes.as_view(), name="scenes")]
