"""Raising, training and equipping a unit, with its cost and its figures shown as they change."""

from collections.abc import Iterator

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from msgspec.structs import replace

from campaigns.core.described.forms import controls, read_values
from engine.fields import Choice, Field, Group
from engine.systems.d6 import war
from engine.values import Readable
from engine.words import Text
from warfare.access.houses import open_own_house, war_rules
from warfare.actions import houses as actions
from warfare.display.houses import costs, resource_label
from warfare.forms.houses import UnitNameForm
from web.once import acts_once
from web.pages import confirm_page, page, posted
from web.refusals import Refusal, reasons_by_field

NO_BREAK_SPACE = "\u00a0"


@acts_once
def unit(request: HttpRequest, house_id: str, unit_id: str = "") -> HttpResponse:
    """Raise or edit a unit. An htmx request only redraws its cost and figures, and saves nothing."""
    viewer, house = open_own_house(request, house_id)
    viewer.require_play()
    rules, old = war_rules(viewer.campaign), actions.unit_of(house, unit_id) if unit_id else None

    def editable(field: Field) -> bool:
        return field.editor == "player" or (field.editor == "creation" and not old)

    # A new unit can start as a copy of another, less what that one earned in battle.
    original = next((each for each in house.sheet.units if each.id == request.GET.get("like") and not old), None)
    fields = rules.unit_sheets.fields()
    copied = {f.key: original.sheet[f.key] for f in fields if original and editable(f) and f.key in original.sheet}
    sent = copied | read_values(fields, request.POST, editable=editable)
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
    groups = {
        group.key: (group, controls(_priced_fields(rules, group, values), values, errors, editable=editable))
        for group in rules.unit_sheets.groups()
    }
    context = {
        "viewer": viewer,
        "title": old.name if old else _("Raise a unit"),
        "house": house,
        "unit": old,
        "form": form,
        "groups": groups,
        "review": review,
        "out_of_bounds": rules.unit_sheets.out_of_bounds(values),
        "equipped": any(control.value or control.errors for control in groups["gear"][1]),
        "costs": costs(rules, house.sheet, deal),
        "problems": errors,
        "general_errors": errors.get("", ()),
        "partials": "unit-summary",
    }
    return page(request, "warfare/unit.html", context, status=400 if saving else 200)


def _priced_fields(rules: war.Battle, group: Group, values: Readable) -> Iterator[Field]:
    """A group's fields, with the price of each choice. Ranks earned in battle go unmentioned until there are some."""
    prices = {gear.field: (gear.cost, gear.paid_in) for gear in rules.catalogues.gear.values()}
    types = {key: kind.power for key, kind in rules.catalogues.unit_types.items()}
    powers = {"type": types, "second_type": types, "training": {key: each.power for key, each in war.TRAINING.items()}}
    for field in group.fields:
        if field.key in prices:
            yield replace(field, label=_priced(field.label, *prices[field.key]))
        elif (power := powers.get(field.key)) is not None:
            priced = (
                Choice(c.value, _priced(c.label, power[c.value], "power")) if c.value else c for c in field.choices
            )
            yield replace(field, choices=tuple(priced))
        elif field.editor != "gm" or values.get(field.key):
            yield field


def _priced(label: Text, amount: float, resource: str) -> Text:
    price = _("%(amount)s %(resource)s") % {"amount": war.amount_in_words(amount), "resource": resource_label(resource)}
    # A price stays in one piece when the label wraps.
    return Text.plain(f"{label.say(get_language())} ({price.replace(' ', NO_BREAK_SPACE)})")


def disband(request: HttpRequest, house_id: str, unit_id: str) -> HttpResponse:
    viewer, house = open_own_house(request, house_id)
    title = _("Disband %(name)s?") % {"name": actions.unit_of(house, unit_id).name}
    lead, back = _("Its Power is free again. Nothing that was paid comes back."), f"{house.get_absolute_url()}#roster"

    def act() -> str:
        actions.disband_unit(viewer, house, unit_id)
        return back

    return confirm_page(request, act, viewer=viewer, title=title, lead=lead, button=_("Disband"), back=back)


urlpatterns = [
    path("houses/<house_id>/units/new/", unit, name="new-unit"),
    path("houses/<house_id>/units/<unit_id>/", unit, name="edit-unit"),
    path("houses/<house_id>/units/<unit_id>/disband/", disband, name="disband-unit"),
]
