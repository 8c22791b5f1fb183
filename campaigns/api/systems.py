"""The rule systems, and their rules as the reference words them."""

from django.http import Http404
from rest_framework import serializers as s
from rest_framework.request import Request

from campaigns.api.base import Shape, fields_of
from campaigns.api.described import Words
from campaigns.api.routes import Routes
from engine import rulebook, systems

api = Routes()


class RuleSystem(Shape):
    key = s.CharField()
    name = Words()
    summary = Words()


class Rule(Shape):
    name = s.CharField()
    title = Words()
    text = Words()
    rulings = s.ListField(child=Words())


class Chapter(Shape):
    title = Words()
    rules = Rule(many=True)


@api("GET systems/", lists=RuleSystem)
def rule_systems(request: Request) -> object:
    return [{"key": key, **fields_of(system, "name", "summary")} for key, system in systems.discover().items()]


@api("GET systems/<system>/rules/", lists=Chapter)
def rule_chapters(request: Request, system: str) -> object:
    if system not in systems.discover():
        raise Http404
    return rulebook.chapters(system)


urlpatterns = api.patterns()
