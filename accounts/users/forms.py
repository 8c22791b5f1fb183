"""The form for a user's language, time zone and theme."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from web.middleware import time_zones


class PreferencesForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["language", "time_zone", "theme"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        options = {name: list(User._meta.get_field(name).choices or ()) for name in self.fields}  # type: ignore[union-attr]
        options["time_zone"] = [(zone, zone.replace("_", " ")) for zone in sorted(time_zones())]
        for name, choices in options.items():
            label, automatic = self.fields[name].label, ("", _("Follow my browser"))
            self.fields[name] = forms.ChoiceField(label=label, choices=[automatic, *choices], required=False)
