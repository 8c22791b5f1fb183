from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from campaigns.access.viewers import Viewer
from campaigns.models import Membership, Role

_MEANINGS = {
    Role.PLAYER: _("Posts and rolls with their own characters."),
    Role.SPECTATOR: _("Only reads. Their characters pass to the GM."),
    Role.CO_GM: _("Runs the game with you, and reads every secret."),
    Role.GM: _("Takes the campaign over. You become a co-GM, and only they can give it back."),
}


class RoleForm(forms.Form):
    def __init__(self, viewer: Viewer, member: Membership, data: Any) -> None:
        super().__init__(data, initial={"role": member.role})
        offered = _MEANINGS if viewer.role == Role.GM else (Role.PLAYER, Role.SPECTATOR)
        choices = [
            (role.value, format_html("<span><b>{}.</b> {}</span>", role.label, _MEANINGS[role])) for role in offered
        ]
        self.fields["role"] = forms.ChoiceField(label=_("Role"), choices=choices, widget=forms.RadioSelect)
