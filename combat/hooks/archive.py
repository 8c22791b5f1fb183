"""Fights in an export. A round's secret never leaves, and nor does what only made sense with its dice."""

from django.db.models import Q
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext as _
from msgspec import Struct

from accounts.extensions import fills
from campaigns.access.viewers import Viewer
from campaigns.archive.sections import Section, blindfolds, export, finishers, readings
from combat import archive
from combat.fight import Fight
from combat.models import Amendment, Combatant, Declaration, Encounter, Round, RoundResult
from combat.models.board import Backdrop
from combat.models.clocks import RoundClock
from combat.models.endings import Ending
from engine.rounds.events import Event
from engine.rounds.inputs import Order, Ruling
from engine.rounds.state import State
from engine.values import Values
from engine.words import Text


class Frozen(Struct):
    sheets: dict[str, Values]
    house_rules: Values


export(
    Section(
        "fights",
        Encounter,
        "scene__campaign",
        "id scene position name kind stored_state running gm_side created_at",
        {"stored_state": State},
        order="position",
        arrive=archive.encounter_arrives,
    ),
    Section(
        "combatants", Combatant, "encounter__scene__campaign", "id encounter persona is_copy numbers_shown engaged"
    ),
    Section(
        "rounds",
        Round,
        "encounter__scene__campaign",
        "id encounter number opened_at deadline locked previewed_at frozen rulings commits",
        {"frozen": Frozen, "rulings": tuple[Ruling, ...]},
        omitted="secret overrides answers question dice_seen",
        order="encounter__position number",
    ),
    Section(
        "declarations",
        Declaration,
        "round__encounter__scene__campaign",
        "round piece stored_orders post declared_at",
        {"stored_orders": tuple[Order, ...]},
    ),
    Section(
        "amendments",
        Amendment,
        "round__encounter__scene__campaign",
        "round by stored_text created_at",
        {"stored_text": Text},
    ),
    Section(
        "results",
        RoundResult,
        "round__encounter__scene__campaign",
        "id round post stored_title stored_events stored_state format amended retracted created_at",
        {"stored_title": Text, "stored_events": tuple[Event, ...], "stored_state": State},
        omitted="digest",
        order="created_at",
        arrive=archive.result_arrives,
    ),
    Section(
        "endings",
        Ending,
        "encounter__scene__campaign",
        "encounter post stored_events format",
        {"stored_events": tuple[Event, ...]},
    ),
    Section("backdrops", Backdrop, "encounter__scene__campaign", "encounter picture"),
    Section(
        "round_clocks",
        RoundClock,
        "round__encounter__scene__campaign",
        "round held_deadline",
        omitted="asked_at self_locked",
        only=Q(held_deadline__isnull=False),
    ),
)
finishers.append(archive.resume_fights)
blindfolds.append(archive.plays_any_side_blind)
readings.update(fights=archive.fights_as_read, results=archive.rounds_as_read)


@fills("round-result", 1)
def imported_mark(request: HttpRequest, viewer: Viewer, fight: Fight, result: RoundResult) -> str:
    if result.digest != archive.IMPORTED:
        return ""
    return format_html('<p class="quiet">{}</p>', _("This round was imported: its dice were rolled on another site."))
