from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from campaigns.display.odds import OddsView
from campaigns.forms.described import read_values
from characters.access.calls import open_call, own_answer
from characters.access.odds import answer_odds


def beside_a_call(request: HttpRequest, call_id: str, answer_id: str) -> HttpResponse:
    viewer, call = open_call(request, call_id)
    chosen = read_values(viewer.campaign.rules.checks.all_fields(), request.GET, f"{answer_id}-")
    odds = answer_odds(viewer, own_answer(viewer, call, answer_id), chosen)
    return render(request, "odds/chances.html", {"views": [OddsView(odds)] if odds else []})


urlpatterns = [path("checks/<call_id>/answers/<answer_id>/odds/", beside_a_call, name="call-odds")]
