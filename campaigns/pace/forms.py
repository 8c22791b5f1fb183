"""The forms for a campaign's pace, a pause and an absence."""

from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from campaigns.core.viewers import Viewer
from campaigns.models import Role
from campaigns.pace.actions.pacing import MAX_HOURS
from engine.rounds.exchanges import MOST_ROUNDS
from web.middleware import time_zones

FIRST_DAY, LAST_DAY = date(2000, 1, 1), date(2999, 12, 31)


def day_field(label: StrOrPromise, **options: Any) -> forms.DateField:
    """Make a date picker, limited to years that can be shown in any time zone."""
    limits = [MinValueValidator(FIRST_DAY), MaxValueValidator(LAST_DAY)]
    return forms.DateField(
        label=label, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"), validators=limits, **options
    )


class PaceForm(forms.Form):
    hours = forms.IntegerField(
        label=_("Hours to act"),
        help_text=_("For each round, check and post that is waited for. Leave it empty to play without deadlines."),
        min_value=1,
        max_value=MAX_HOURS,
        required=False,
    )
    days_off = forms.TypedMultipleChoiceField(
        label=_("Days that do not count"),
        coerce=int,
        choices=WEEKDAYS.items(),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone of those days"),
        choices=lambda: [(zone, zone.replace("_", " ")) for zone in sorted(time_zones())],
    )
    reminder_hours = forms.IntegerField(
        label=_("Hours of warning before a deadline"),
        help_text=_("Each person gets one reminder. With 0 they get none."),
        min_value=0,
        max_value=MAX_HOURS,
    )
    self_commit = forms.BooleanField(
        label=_("Rounds commit themselves"),
        help_text=_(
            "Only when everyone has declared and nothing needs your ruling. NPCs take their usual actions unless "
            "you choose others first, and you can undo the round."
        ),
        required=False,
    )
    tempo = forms.IntegerField(
        label=_("Tempo: rounds to a sitting"),
        help_text=_(
            "After each declaration a fight plays on for up to this many rounds, and stops sooner at a turning "
            "point. With 1, players declare every round."
        ),
        min_value=1,
        max_value=MOST_ROUNDS,
        required=False,
    )
    uses_tactics = forms.BooleanField(
        label=_("Foes use tactics and morale"),
        help_text=_(
            "In fights that start from now on, NPCs spread their attacks, fight as well as they can, and may flee or "
            "yield. Otherwise they deal plain blows to the last."
        ),
        required=False,
    )


class PauseForm(forms.Form):
    until = day_field(_("Start again on"), required=False, help_text=_("Leave it empty to resume by hand."))


class AbsenceForm(forms.Form):
    user = forms.ChoiceField(label=_("Who is away"))
    first_day = day_field(_("First day away"))
    last_day = day_field(_("Last day away"))
    stand_in = forms.ChoiceField(
        label=_("Meanwhile, the characters"),
        help_text=_(
            "Standing orders are what each sheet says to do in a fight. "
            "A stand-in reads the sheets, private scenes and secrets."
        ),
        required=False,
    )

    def __init__(self, viewer: Viewer, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        players = viewer.campaign.memberships.exclude(role=Role.SPECTATOR).select_related("user").order_by("joined_at")
        others = [each.user for each in players if each.user_id != viewer.user.id]
        stand_ins = [viewer.user, *others] if viewer.is_gm else others
        choices = {
            "user": [(user.id, user.username) for user in (viewer.user, *others)],
            "stand_in": [
                ("", _("Follow their standing orders")),
                *(
                    (user.id, _("Are played by %(name)s") % {"name": user.username})
                    for user in stand_ins
                    if user.is_active
                ),
            ],
        }
        for name, options in choices.items():
            self.fields[name].choices = options  # type: ignore[attr-defined]
        if not viewer.is_gm:
            del self.fields["user"]
