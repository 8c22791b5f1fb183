"""The forms for calling for a check and for importing a character."""

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from campaigns.core.described import forms as described
from campaigns.core.forms import personas_field
from campaigns.core.viewers import Viewer
from campaigns.posts.forms import check_choices, difficulty_field, difficulty_ladder, modifier_field
from characters.access.sheets import sheets_in_play
from characters.actions.calls import Call
from characters.models import CheckCall


class CallForm(forms.Form):
    check = forms.ChoiceField(label=_("Check"))
    kind = forms.ChoiceField(
        label=_("Kind"), choices=CheckCall.Kind.choices, initial="simple", widget=forms.RadioSelect
    )
    rival_check = forms.ChoiceField(label=_("The rivals' check"), required=False)
    needed = forms.IntegerField(label=_("Successes needed"), initial=3, min_value=1, max_value=50, required=False)
    tries = forms.IntegerField(
        label=_("Tries allowed (blank for no limit)"), min_value=1, max_value=100, required=False
    )
    reason = forms.CharField(label=_("Reason"), required=False, max_length=200)
    difficulty = difficulty_field()
    difficulty_shown = forms.BooleanField(label=_("Show the difficulty"), initial=True, required=False)
    modifier = modifier_field()
    seen = forms.ChoiceField(
        label=_("Who sees it"),
        choices=[
            ("everyone", _("Everyone")),
            ("private", _("Each player and the GM")),
            ("blind", _("The GM alone (blind)")),
        ],
    )

    def __init__(self, viewer: Viewer, data: QueryDict | None) -> None:
        super().__init__(data)
        checks, personas = viewer.campaign.rules.checks, [sheet.persona for sheet in sheets_in_play(viewer)]
        self.fields["personas"] = personas_field(_("Who rolls"), personas)
        self.fields["rivals"] = personas_field(_("Rivals who roll another check"), personas)
        self.fields["check"].choices = check_choices(checks)  # type: ignore[attr-defined]
        self.fields["rival_check"].choices = [("", _("The same")), *check_choices(checks)]  # type: ignore[attr-defined]
        for kind, names in {"opposed": ("rivals", "rival_check"), "extended": ("needed", "tries")}.items():
            for name in names:
                self.fields[name].widget.attrs["data-shown-when"] = f"kind={kind}"
        fields = [field for field in checks.fields() if field.editor == "gm"]
        self.parameters = described.read_values(fields, data or {}, prefix="with-")
        self.parameter_controls = described.check_controls(fields, self.parameters, "with-", "check")
        self.ladder = difficulty_ladder(checks)
        self.has_rollers = bool(personas)

    def call(self) -> Call:
        """Return what a valid form asks for."""
        data = self.cleaned_data
        checks = dict.fromkeys(data["personas"], data["check"])
        if data["kind"] == CheckCall.Kind.OPPOSED:
            checks |= dict.fromkeys(data["rivals"], data["rival_check"] or data["check"])
        return Call(
            checks,
            kind=data["kind"],
            reason=data["reason"],
            difficulty=data["difficulty"],
            difficulty_shown=data["difficulty_shown"],
            modifier=data["modifier"] or 0,
            seen=data["seen"],
            needed=data["needed"] or 1,
            tries=data["tries"],
            parameters=self.parameters,
        )


class CharacterFileForm(forms.Form):
    file = forms.FileField(
        label=_("The character's file"), widget=forms.FileInput({"accept": ".json,application/json"})
    )
