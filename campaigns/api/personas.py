from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from campaigns import models
from campaigns.access.personas import visible_personas
from campaigns.access.viewers import Viewer, campaign_viewer
from campaigns.actions.personas import create_persona
from campaigns.api.base import CURSOR, Shape, fields_of, for_gm, list_of, paged, read


class PersonaDetails(Shape):
    name = s.CharField(max_length=60)
    description = s.CharField(max_length=10_000, required=False, allow_blank=True)
    gm_notes = s.CharField(max_length=50_000, required=False, allow_blank=True)
    hidden = s.BooleanField(required=False)
    retired = s.BooleanField(required=False)


class Persona(PersonaDetails):
    id = s.CharField()
    mine = s.BooleanField()
    url = s.CharField()


def describe(viewer: Viewer, persona: models.Persona) -> dict[str, object]:
    return {
        **fields_of(persona, "id", "name", "description", "retired"),
        **for_gm(viewer.is_gm, persona, "gm_notes", "hidden"),
        "mine": persona.player_id == viewer.user.id,
        "url": persona.get_absolute_url(),
    }


class Personas(APIView):
    @extend_schema(parameters=[CURSOR], responses=list_of(Persona))
    def get(self, request: Request, campaign_id: str) -> Response:
        viewer = campaign_viewer(request, campaign_id)
        return paged(request, Persona, visible_personas(viewer), lambda persona: describe(viewer, persona))

    @extend_schema(request=PersonaDetails, responses={201: Persona})
    def post(self, request: Request, campaign_id: str) -> Response:
        viewer = campaign_viewer(request, campaign_id)
        return Response(Persona(describe(viewer, create_persona(viewer, **read(request, PersonaDetails)))).data, 201)


urlpatterns = [path("campaigns/<slug:campaign_id>/personas/", Personas.as_view(), name="personas")]
