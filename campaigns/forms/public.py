"""The forms of the site's public side."""

from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from campaigns.actions.departing import heirs_of
from campaigns.forms.base import prose_field
from campaigns.models import Role
from engine import systems


class OpennessForm(forms.Form):
    public = forms.BooleanField(
        label=_("Anyone can read this campaign"),
        required=False,
        help_text=_(
            "Without an account too: its open scenes, past posts included, with their out-of-character notes and"
            " usernames, and the handouts shared with everyone. Private scenes, secrets and sheets stay private."
            " Ask your players first."
        ),
    )
    seats = forms.IntegerField(
        label=_("Players wanted"),
        min_value=0,
        max_value=50,
        help_text=_("While this is above zero, anyone can see the campaign's name and your pitch, and apply."),
    )
    pitch = prose_field(
        _("Pitch"), 8, max_length=5_000, help_text=_("The premise, the tone, and how often you expect a post.")
    )


class ApplicationForm(forms.Form):
    message = forms.CharField(
        label=_("Your application"),
        max_length=5_000,
        widget=forms.Textarea({"rows": 6}),
        help_text=_("Who you would like to play, and how often you can post. Only the GM reads it."),
    )


class AnswerForm(forms.Form):
    reply = prose_field(_("A word for them, if you like"), 3, max_length=2_000)


class GameFilter(forms.Form):
    system = forms.ChoiceField(label=_("Rule system"), required=False)
    language = forms.ChoiceField(
        label=_("Language"), required=False, choices=[("", _("Any language")), *settings.LANGUAGES]
    )

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        named = [(key, system.name.say(get_language())) for key, system in systems.discover().items()]
        self.fields["system"].choices = [("", _("Any system")), *named]  # type: ignore[attr-defined]

    def chosen(self) -> dict[str, str]:
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}


class ReportForm(forms.Form):
    reason = forms.CharField(label=_("What is wrong with it?"), max_length=2_000, widget=forms.Textarea({"rows": 4}))


class DepartureForm(forms.Form):
    """A field named by its campaign's id for each campaign that the user runs with others in it."""

    password = forms.CharField(
        label=_("Your password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data)
        self.user = user
        for run in user.memberships.filter(role=Role.GM).select_related("campaign").order_by("joined_at"):
            if run.campaign.memberships.count() == 1:
                continue
            heirs = heirs_of(run.campaign)
            choices: list[tuple[str, Any]] = [(heir.id, heir.user.username) for heir in heirs]
            if not any(heir.role == Role.CO_GM for heir in heirs):
                choices.insert(0, ("", _("Nobody: end it, and let its members go on reading it")))
            self.fields[run.campaign_id] = forms.ChoiceField(
                label=_("Who runs “%(name)s” after you?") % {"name": run.campaign.name},
                choices=choices,
                required=False,
                help_text=_("A new GM reads every secret and all your GM notes."),
            )
        self.fields["password"] = self.fields.pop("password")

    def clean_password(self) -> str:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password."))
        return ""

    def heirs(self) -> dict[str, str]:
        return {name: value for name, value in self.cleaned_data.items() if name != "password" and value}
