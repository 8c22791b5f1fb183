"""The GM's form for amending an aftermath."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _

from engine.systems.d6 import war
from warfare.aftermath import LOST, Amendments, PendingAftermath
from warfare.display.aftermath import fate_in_words, training_name
from warfare.display.houses import resource_label
from warfare.forms.houses import amount_field
from warfare.models import House

NOBODY = "nobody"


class AmendmentsForm(forms.Form):
    """Amends each side's share. A blank field follows the rules and the dice, whose figure it shows faintly."""

    def __init__(self, data: Any, pending: PendingAftermath) -> None:
        super().__init__(data)
        self.pending, current = pending, pending.terms.amendments
        houses = [(side, army.house.name) for side, army in pending.armies.items()]
        self.fields["winner"] = forms.ChoiceField(
            label=_("Winner"),
            required=False,
            initial=NOBODY if current.winner == "" else current.winner,
            choices=[("", _("As the battle ended")), *houses, (NOBODY, _("Nobody"))],
        )
        fates = [(LOST, _("Struck off the roster")), *((key, training_name(key)) for key in war.TRAINING)]
        for side, share in pending.as_rolled.shares.items():
            glory = forms.IntegerField(label=_("Glory"), required=False, min_value=0, max_value=100)
            self._add(f"{side}-glory", glory, current.glory.get(side), str(share.glory))
            for key in war.RESOURCES:
                amount, rolled = amount_field(resource_label(key), min_value=-1000), share.resources.get(key, 0)
                self._add(f"{side}-{key}", amount, current.resources.get(side, {}).get(key), f"{rolled:+g}")
            for fate in share.fates:
                as_rolled = ("", _("As the dice say: %(fate)s") % {"fate": fate_in_words(fate)})
                choice = forms.ChoiceField(label=fate.name, required=False, choices=[as_rolled, *fates])
                self._add(f"{side}-{fate.unit}", choice, current.fates.get(fate.unit))
            for leader in share.dead_leaders:
                label = _("%(name)s is found alive") % {"name": pending.fight.stored.piece(leader).name}
                self._add(f"{side}-{leader}", forms.BooleanField(label=label, required=False), leader in current.spared)

    def _add(self, name: str, field: forms.Field, initial: object, placeholder: str = "") -> None:
        field.initial = initial
        self.fields[name] = field
        if placeholder:
            field.widget.attrs["placeholder"] = placeholder

    @property
    def sides(self) -> list[tuple[House, list[forms.BoundField]]]:
        armies = self.pending.armies.items()
        return [(army.house, [field for field in self if field.name.startswith(f"{side}-")]) for side, army in armies]

    def amendments(self) -> Amendments:
        data, shares = self.cleaned_data, self.pending.as_rolled.shares
        resources = {
            side: {key: amount for key in war.RESOURCES if (amount := data[f"{side}-{key}"]) is not None}
            for side in shares
        }
        glory = {side: data[f"{side}-glory"] for side in shares}
        fates = {fate.unit: data[f"{side}-{fate.unit}"] for side in shares for fate in shares[side].fates}
        return Amendments(
            winner="" if data["winner"] == NOBODY else data["winner"] or None,
            glory={side: amount for side, amount in glory.items() if amount is not None},
            resources={side: amounts for side, amounts in resources.items() if amounts},
            fates={unit: fate for unit, fate in fates.items() if fate},
            spared=tuple(leader for side in shares for leader in shares[side].dead_leaders if data[f"{side}-{leader}"]),
        )
