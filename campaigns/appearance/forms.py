"""The form for a campaign's cover and colour."""

from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from campaigns.models.campaigns import Accent, Campaign


class AppearanceForm(forms.Form):
    picture = forms.FileField(
        label=_("Cover"),
        required=False,
        widget=forms.FileInput({"accept": "image/*"}),
        help_text=_("A wide picture suits it best. Everyone who can open the campaign sees it."),
    )

    def __init__(self, campaign: Campaign, data: Any, files: Any) -> None:
        super().__init__(data, files, initial={"accent": campaign.accent})
        if campaign.cover_id:
            self.fields["remove_picture"] = forms.BooleanField(label=_("Remove the picture"), required=False)
        swatches = [
            (accent.value, format_html('<span class="swatch accent-{}">{}</span>', accent.value, accent.label))
            for accent in Accent
        ]
        self.fields["accent"] = forms.ChoiceField(label=_("Colour"), choices=swatches, widget=forms.RadioSelect)
