"""Forms for a house, its holdings and its units."""

from typing import TYPE_CHECKING, Any

from django import forms
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from campaigns.core.forms import prose_field
from campaigns.core.viewers import Viewer
from engine.systems.d6 import war
from warfare.access.houses import war_rules
from warfare.actions.houses import HouseDetails, next_tincture
from warfare.display.houses import resource_label
from warfare.models import House
from warfare.models.houses import Emblem, Tincture

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


def amount_field(
    label: "StrOrPromise", *, min_value: float, required: bool = False, initial: float | None = None
) -> forms.FloatField:
    """Return a field for an amount of a resource, which is counted in halves."""
    return forms.FloatField(
        label=label, required=required, initial=initial, min_value=min_value, max_value=1000, step_size=0.5
    )


class HouseForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=80)
    emblem = forms.ChoiceField(label=_("On its shield"), choices=Emblem.choices, widget=forms.RadioSelect)
    colour = forms.TypedChoiceField(label=_("Colour"), choices=Tincture.choices, coerce=int, widget=forms.RadioSelect)
    holder_id = forms.ChoiceField(
        label=_("Held by"), required=False, help_text=_("That character's player reads its numbers and spends them.")
    )
    description = prose_field(_("Public description"), max_length=10_000)

    def __init__(self, viewer: Viewer, data: Any, house: House | None = None) -> None:
        emblem = Emblem.values[viewer.campaign.houses.count() % len(Emblem)]
        fresh = {"colour": next_tincture(viewer), "emblem": emblem}
        super().__init__(data, initial={key: getattr(house, key) for key in self.base_fields} if house else fresh)
        holders = [(persona.id, persona.name) for persona in viewer.all_personas.values()]
        self.fields["holder_id"].choices = [("", _("The GM")), *holders]  # type: ignore[attr-defined]
        if not viewer.is_gm:
            del self.fields["holder_id"]
        if house is None:
            for key in war.RESOURCES:
                self.fields[key] = amount_field(resource_label(key), min_value=0)
                self.fields[key].widget.attrs["placeholder"] = "7d6"

    @property
    def resources(self) -> list[forms.BoundField]:
        return [field for field in self if field.name in war.RESOURCES]

    def details(self) -> HouseDetails:
        data = self.cleaned_data
        details = HouseDetails(
            name=data["name"], emblem=data["emblem"], colour=data["colour"], description=data["description"]
        )
        if "holder_id" in data:
            details["holder_id"] = data["holder_id"] or None
        return details


class AdjustmentForm(forms.Form):
    glory = forms.IntegerField(label=_("Glory"), required=False, min_value=-1000, max_value=1000)
    months = forms.IntegerField(label=_("Months of garrison duty gone by"), required=False, min_value=0, max_value=120)
    reason = forms.CharField(label=_("Reason, for the ledger"), required=False, max_length=200)

    def __init__(self, data: Any, house: House) -> None:
        super().__init__(data)
        for key in war.RESOURCES:
            label = f"{resource_label(key)} ({war.amount_in_words(house.sheet.amount(key))})"
            self.fields[key] = amount_field(label, min_value=-1000)
        self.order_fields(war.RESOURCES)


def amounts_in(data: dict[str, Any]) -> dict[str, float]:
    """Pick out the resources that were filled in from a form's cleaned data."""
    return {key: data[key] for key in war.RESOURCES if data.get(key) is not None}


class DomainForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=80)
    lands = amount_field(_("Lands that it ties up"), required=True, min_value=0, initial=5)
    settlement = forms.BooleanField(label=_("It has a settlement, which can be plundered"), required=False)


class FortForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=80)

    def __init__(self, viewer: Viewer, data: Any, house: House) -> None:
        super().__init__(data)
        domains = [(domain.id, domain.name) for domain in house.sheet.domains]
        self.fields["kind"] = forms.ChoiceField(label=_("Kind"), choices=fort_kinds(war_rules(viewer.campaign)))
        self.fields["domain"] = forms.ChoiceField(
            label=_("Domain"),
            required=False,
            choices=[*domains, ("", _("None in particular"))],
            initial=domains[0][0] if domains else "",
            help_text=_("Whoever conquers the domain gets the fort with it."),
        )


def fort_kinds(rules: war.Battle) -> list[tuple[str, str]]:
    phrase = _("%(name)s: +%(bonus)d, room for %(holds)d, worth %(value)d Defence")
    return [
        (key, phrase % {"name": f.name.say(get_language()), "bonus": f.defence, "holds": f.holds, "value": f.value})
        for key, f in rules.catalogues.forts.items()
    ]


class UnitNameForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=60)
