"""The forms of the site's public side."""

from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from campaigns.core.forms import prose_field
from engine import systems


class RecruitingForm(forms.Form):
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
        _("Pitch"), rows=8, max_length=5_000, help_text=_("The premise, the tone, and how often you expect a post.")
    )


class ApplicationForm(forms.Form):
    message = forms.CharField(
        label=_("Your application"),
        max_length=5_000,
        widget=forms.Textarea({"rows": 6}),
        help_text=_("Who you would like to play, and how often you can post. Only the GM reads it."),
    )


class AnswerForm(forms.Form):
    reply = prose_field(_("A word for them, if you like"), rows=3, max_length=2_000)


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
        """Return the filters that are set and valid, by the campaign's field."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}


class ReportForm(forms.Form):
    reason = forms.CharField(label=_("What is wrong with it?"), max_length=2_000, widget=forms.Textarea({"rows": 4}))
