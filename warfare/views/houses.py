"""The list of houses, a house's page, and the forms that change a house and its holdings."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import path, reverse
from django.utils.translation import gettext as _

from campaigns.core.access.scenes import visible_scenes
from warfare.access import houses as access
from warfare.actions import houses as actions
from warfare.display.houses import sheet_context
from warfare.forms.houses import AdjustmentForm, DomainForm, FortForm, HouseForm, amounts_in
from web.pages import confirm_page, form_page, page, posted

HOUSE_FORM = "warfare/house_form.html"
# Lays a form's numbers side by side.
GRID_FORM = "warfare/grid_form.html"


def houses(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = access.war_viewer(request, campaign_id)
    listed = [
        (house, access.known_holder(viewer, house), house.sheet if access.keeps(viewer, house) else None)
        for house in viewer.campaign.houses.all()
    ]
    context = {"viewer": viewer, "title": _("Houses"), "houses": listed}
    if viewer.is_gm and len(listed) > 1:
        context["scenes"] = visible_scenes(viewer).filter(closed=False, private=False)
    return page(request, "warfare/houses.html", context)


def house(request: HttpRequest, house_id: str) -> HttpResponse:
    viewer, found = access.open_house(request, house_id)
    context = {"viewer": viewer, "title": found.name, "house": found, "holder": access.known_holder(viewer, found)}
    numbers = sheet_context(viewer, found) if access.keeps(viewer, found) else {}
    return page(request, "warfare/house.html", context | numbers | {"partials": "house"})


def new_house(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = access.war_viewer(request, campaign_id)
    viewer.require_gm()
    form = HouseForm(viewer, posted(request))
    return form_page(
        request,
        form,
        lambda data: actions.found_house(viewer, amounts_in(data), **form.details()),
        template=HOUSE_FORM,
        viewer=viewer,
        title=_("New house"),
        button=_("Found the house"),
        back=reverse("houses", args=[campaign_id]),
    )


def edit_house(request: HttpRequest, house_id: str) -> HttpResponse:
    viewer, found = access.open_own_house(request, house_id)
    form, back = HouseForm(viewer, posted(request), found), found.get_absolute_url()

    def save(data: dict[str, Any]) -> str:
        actions.describe_house(viewer, found, **form.details())
        return back

    return form_page(request, form, save, template=HOUSE_FORM, viewer=viewer, title=found.name, back=back)


def adjust_house(request: HttpRequest, house_id: str) -> HttpResponse:
    viewer, found = access.open_house_as_gm(request, house_id)
    form, back = AdjustmentForm(posted(request), found), found.get_absolute_url()

    def save(data: dict[str, Any]) -> str:
        actions.adjust_house(
            viewer, found, amounts_in(data), glory=data["glory"] or 0, months=data["months"] or 0, reason=data["reason"]
        )
        return back

    lead = _("Type what is gained, or with a minus sign what is lost.")
    return form_page(request, form, save, template=GRID_FORM, viewer=viewer, title=found.name, lead=lead, back=back)


def delete_house(request: HttpRequest, house_id: str) -> HttpResponse:
    viewer, found = access.open_house_as_gm(request, house_id)

    def act() -> str:
        actions.delete_house(viewer, found)
        return reverse("houses", args=[viewer.campaign.id])

    return confirm_page(
        request,
        act,
        viewer=viewer,
        title=_("Delete %(name)s?") % {"name": found.name},
        lead=_("Its roster and its ledger go with it."),
        button=_("Delete"),
        back=found.get_absolute_url(),
    )


def new_domain(request: HttpRequest, house_id: str) -> HttpResponse:
    viewer, found = access.open_own_house(request, house_id)
    form, back = DomainForm(posted(request)), f"{found.get_absolute_url()}#holdings"

    def save(data: dict[str, Any]) -> str:
        actions.add_domain(viewer, found, **data)
        return back

    return form_page(request, form, save, viewer=viewer, title=_("New domain"), button=_("Add"), back=back)


def new_fort(request: HttpRequest, house_id: str) -> HttpResponse:
    viewer, found = access.open_own_house(request, house_id)
    form, back = FortForm(viewer, posted(request), found), f"{found.get_absolute_url()}#holdings"

    def save(data: dict[str, Any]) -> str:
        actions.add_fort(viewer, found, **data)
        return back

    return form_page(request, form, save, viewer=viewer, title=_("New fort"), button=_("Add"), back=back)


def abandon_holding(request: HttpRequest, house_id: str, holding_id: str) -> HttpResponse:
    viewer, found = access.open_house_as_gm(request, house_id)
    back = f"{found.get_absolute_url()}#holdings"

    def act() -> str:
        actions.abandon_holding(viewer, found, holding_id)
        return back

    return confirm_page(
        request,
        act,
        viewer=viewer,
        title=_("Give up %(name)s?") % {"name": actions.holding_name(found, holding_id)},
        lead=_("What it tied up is free again. A domain takes its forts with it."),
        button=_("Remove"),
        back=back,
    )


urlpatterns = [
    path("campaigns/<campaign_id>/houses/", houses, name="houses"),
    path("campaigns/<campaign_id>/houses/new/", new_house, name="new-house"),
    path("houses/<house_id>/", house, name="house"),
    path("houses/<house_id>/edit/", edit_house, name="edit-house"),
    path("houses/<house_id>/adjust/", adjust_house, name="adjust-house"),
    path("houses/<house_id>/delete/", delete_house, name="delete-house"),
    path("houses/<house_id>/domains/new/", new_domain, name="new-domain"),
    path("houses/<house_id>/forts/new/", new_fort, name="new-fort"),
    path("houses/<house_id>/holdings/<holding_id>/abandon/", abandon_holding, name="abandon-holding"),
]
