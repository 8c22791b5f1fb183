"""The forms that set up a campaign, its scenes and its personas."""

from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from campaigns.access.viewers import Viewer
from campaigns.actions.personas import GM_ONLY
from campaigns.forms.base import personas_field
from campaigns.models import Campaign, Persona, Role, Scene
from engine import systems

_PROSE = {"description": forms.Textarea({"rows": 4}), "gm_notes": forms.Textarea({"rows": 4})}
_HELP = {"gm_notes": _("No player ever sees these.")}


class NewCampaignForm(forms.ModelForm[Campaign]):
    system = forms.ChoiceField(label=_("Rule system"), widget=forms.RadioSelect)

    class Meta:
        model = Campaign
        fields = ["name", "system", "language", "description"]
        widgets = _PROSE
        help_texts = {"language": _("Results and reports are drafted in this language.")}

    def __init__(self, data: Any) -> None:
        language = get_language()
        super().__init__(data, initial={"language": language})
        self.fields["system"].choices = [  # type: ignore[attr-defined]
            (key, format_html("<span><b>{}</b><br>{}</span>", system.name.say(language), system.summary.say(language)))
            for key, system in systems.discover().items()
        ]


class CampaignForm(forms.ModelForm[Campaign]):
    class Meta:
        model = Campaign
        fields = ["name", "language", "description", "gm_notes"]
        fields += ["open_sheets", "open_declarations", "show_amendments", "ended"]
        widgets = _PROSE
        help_texts = _HELP | {"ended": _("Players can still read it. Secrets stay secret.")}


class DeleteCampaignForm(forms.Form):
    name = forms.CharField(label=_("Type the campaign's name"), widget=forms.TextInput({"autocomplete": "off"}))


class SceneForm(forms.ModelForm[Scene]):
    private = forms.BooleanField(label=_("Only its cast can read it"), required=False)
    from_now_on = forms.BooleanField(label=_("Newcomers read only from now on"), required=False)

    class Meta:
        model = Scene
        fields = ["title", "description", "gm_notes", "pinned", "closed"]
        widgets = _PROSE
        help_texts = _HELP

    def __init__(self, viewer: Viewer, data: Any, scene: Scene | None = None) -> None:
        cast = list(scene.cast.values_list("persona_id", flat=True)) if scene else []
        # A copy, because validating a model form writes to its instance.
        copy = Scene.objects.get(id=scene.id) if scene else None
        super().__init__(data, instance=copy, initial={"cast": cast, "private": bool(scene and scene.private)})
        personas = (p for p in viewer.all_personas.values() if not p.retired or p.id in cast)
        self.fields["cast"] = personas_field(_("Cast"), personas)
        for name in ("cast", "from_now_on"):
            self.fields[name].widget.attrs["data-shown-when"] = "private"
        self.order_fields(["title", "description", "private", "cast", "from_now_on"])
        for name in () if scene else ("from_now_on", "closed"):
            del self.fields[name]


class PersonaForm(forms.ModelForm[Persona]):
    portrait = forms.FileField(label=_("Portrait"), required=False, widget=forms.FileInput({"accept": "image/*"}))

    class Meta:
        model = Persona
        fields = ["name", "description", "player", "hidden", "gm_notes"]
        widgets = _PROSE
        labels = {"player": _("Played by")}
        help_texts = _HELP | {"hidden": _("Left out of every list. Posts that it speaks still show its name.")}

    def __init__(self, viewer: Viewer, data: Any, files: Any, persona: Persona | None = None) -> None:
        super().__init__(data, files, instance=Persona.objects.get(id=persona.id) if persona else None)
        self.initial.pop("portrait", None)
        if persona and persona.portrait_id:
            self.fields["remove_portrait"] = forms.BooleanField(label=_("Remove the portrait"), required=False)
        self.order_fields(["name", "portrait", "remove_portrait"])
        if not viewer.is_gm:
            self.fields = {name: field for name, field in self.fields.items() if name not in GM_ONLY}
            return
        players = viewer.campaign.memberships.exclude(role=Role.SPECTATOR)
        self.fields["player"] = forms.ModelChoiceField(
            User.objects.filter(id__in=players.values("user")),
            label=_("Played by"),
            required=False,
            empty_label=_("Nobody: an NPC for the GM"),
        )
