"""Raising, training and equipping a unit, with its cost and its figures shown as they change."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from msgspec.structs import replace

from accounts.pages import page, posted
from accounts.refusals import Refusal, reasons_by_field
from campaigns.forms.described import controls, read_values
from engine.fields import Field
from engine.systems.d6 import war
from engine.words import Text
from warfare.access.houses import open_own_house, war_rules
from warfare.actions import houses as actions
from warfare.display.houses import costs, resource_label
from warfare.forms.houses import UnitNameForm
from warfare.views.asking import confirm


def unit(request: HttpRequest, house_id: str, unit_id: str = "") -> HttpResponse:
    viewer, house = open_own_house(request, house_id)
    viewer.require_play()
    rules, old = war_rules(viewer.campaign), actions.unit_of(house, unit_id) if unit_id else None

    def editable(field: Field) -> bool:
        return field.editor == "player" or (field.editor == "creation" and not old)

    sent = read_values(rules.unit_sheets.fields(), request.POST, editable=editable)
    form = UnitNameForm(posted(request), initial={"name": old.name if old else ""})
    deal = actions.unit_deal(viewer, house, _("Unit"), sent, unit_id)
    errors, saving = reasons_by_field(deal.problems), form.is_bound and not request.headers.get("HX-Request")
    if saving and form.is_valid():
        try:
            actions.save_unit(viewer, house, form.cleaned_data["name"], sent, unit_id)
            return redirect(f"{house.get_absolute_url()}#roster")
        except Refusal as refusal:
            errors = refusal.reasons
    values = (old.sheet if old else {}) | sent
    review = rules.unit_sheets.review(values, old.sheet if old else None)
    groups = [
        (group, controls((_priced(rules, field) for field in group.fields), values, errors, editable=editable))
        for group in rules.unit_sheets.groups()
    ]
    context = {
        "viewer": viewer,
        "title": old.name if old else _("Raise a unit"),
        "house": house,
        "unit": old,
        "form": form,
        "groups": groups,
        "review": review,
        "key_abilities": [name.say(get_language()) for name in war.key_abilities(rules.catalogues, values)],
        "costs": costs(rules, house.sheet, deal),
        "problems": errors,
        "general_errors": errors.get("", ()),
        "partials": "unit-summary",
    }
    return page(request, "warfare/unit.html", context, 400 if saving else 200)


def _priced(rules: war.Battle, field: Field) -> Field:
    gear = next((gear for gear in rules.catalogues.gear.values() if gear.field == field.key), None)
    if gear is None:
        return field
    price = f"{war.amount_in_words(gear.cost)} {resource_label(gear.paid_in)}"
    return replace(field, label=Text.plain(f"{field.label.say(get_language())} ({price})"))


def disband(request: HttpRequest, house_id: str, unit_id: str) -> HttpResponse:
    viewer, house = open_own_house(request, house_id)
    title = _("Disband %(name)s?") % {"name": actions.unit_of(house, unit_id).name}
    lead, back = _("Its Power is free again. Nothing that was paid comes back."), f"{house.get_absolute_url()}#roster"
    act = partial(actions.disband_unit, viewer, house, unit_id)
    return confirm(request, viewer, act, back, title=title, lead=lead, button=_("Disband"))


urlpatterns = [
    path("houses/<house_id>/units/new/", unit, name="new-unit"),
    path("houses/<house_id>/units/<unit_id>/", unit, name="edit-unit"),
    path("houses/<house_id>/units/<unit_id>/disband/", disband, name="disband-unit"),
]
