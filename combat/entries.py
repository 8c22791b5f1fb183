"""Who is to join a fight, and the pieces that they make. Nothing here writes, so a fight can be tried out first."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from campaigns.core.viewers import Viewer
from campaigns.models import Campaign, Persona
from characters.access.sheets import sheet_of, values_of
from combat.display.words import sides
from engine.contract.system import FIGHT
from engine.contract.tactics import USES_TACTICS
from engine.fields import Field, field_problems
from engine.rounds.marks import flag_mark
from engine.rounds.morale import nerve_field
from engine.rounds.ranks import MINION, ORDINARY, RANK, RANKS, is_npc
from engine.rounds.state import HIDDEN, SURPRISED, Piece, State
from engine.values import Values
from engine.words import Text
from web.refusals import Refusal

MAX_PIECES = 60
MAX_COPIES = 20
# Of a piece that is gone: the GM took it out, and it did not flee.
TAKEN_OUT = flag_mark("taken_out")


@dataclass(frozen=True)
class Entry:
    """A persona that joins a fight. With `copies` it is a template, and each copy brings a sheet of its own.

    Without a `rank`, copies are minions and any other NPC is ordinary.
    """

    persona: Persona
    side: str
    copies: int = 0
    hidden: bool = False
    surprised: bool = False
    rank: str = ""


def empty_state(campaign: Campaign) -> State:
    """Return the state of a new fight that nobody has joined yet."""
    return State(marks={USES_TACTICS.key: True} if campaign.uses_tactics else {})


def nerve_fields(side_keys: Iterable[str]) -> tuple[Field, ...]:
    """Describe how each of these sides stands up to its losses."""
    return tuple(nerve_field(side, Text.plain(sides()[side])) for side in side_keys)


def npc_sides(state: State) -> list[str]:
    """List the sides that have morale to test: those of nothing but NPCs."""
    with_npcs = {piece.side for piece in state.pieces if is_npc(piece)}
    with_heroes = {piece.side for piece in state.pieces if not is_npc(piece)}
    return [side for side in sides() if side in with_npcs - with_heroes]


def check_entry(viewer: Viewer, state: State, entry: Entry) -> None:
    """Refuse an entry that no fight like this one could take."""
    persona = entry.persona
    if persona.campaign_id != viewer.campaign.id or not sheet_of(persona).in_play or persona.retired:
        raise Refusal(_("%(name)s has no sheet in play.") % {"name": persona.name})
    if entry.side not in sides() or not 0 <= entry.copies <= MAX_COPIES:
        raise Refusal(_("Choose a side, and 20 copies at most."))
    if entry.rank and not (entry.rank in RANKS and _takes_a_rank(state, entry)):
        raise Refusal(_("%(name)s cannot have that rank. Ranks are for NPCs who use tactics.") % {"name": persona.name})


def check_settings(fields: Collection[Field], sent: Values) -> None:
    if unknown := sorted(sent.keys() - {field.key for field in fields}):
        raise Refusal(_("There is no such setting."), unknown[0])
    Refusal.check(field_problems(fields, sent))


def check_size(state: State) -> None:
    if len(state.pieces) > MAX_PIECES:
        raise Refusal(_("A fight can have 60 combatants at most."))


def entry_marks(state: State, entry: Entry) -> Values:
    marks: Values = {}
    if entry.hidden:
        marks[HIDDEN.key] = True
    if entry.surprised:
        marks[SURPRISED.key] = True
    if _takes_a_rank(state, entry):
        marks[RANK.key] = entry.rank or (MINION if entry.copies else ORDINARY)
    return marks


def _takes_a_rank(state: State, entry: Entry) -> bool:
    return USES_TACTICS.of(state) and bool(entry.copies or not entry.persona.player_id)


def copied_sheet(campaign: Campaign, persona: Persona) -> Values:
    """Return the sheet of a copy, which starts unhurt whatever has befallen its template."""
    sheets = campaign.rules.sheets
    # Harm is kept in the tracks that a ruling can touch, and in D6 also in a flag.
    harm = {"dead", *(track.value for track in campaign.rules.conflicts[FIGHT].tracks())}
    template = values_of(campaign, sheet_of(persona))
    unharmed = sheets.filled({key: value for key, value in template.items() if key not in harm})
    return unharmed | {bar.key: bar.maximum for bar in sheets.vitals(unharmed).bars}


def imagined_state(viewer: Viewer, entries: Iterable[Entry], settings: Values) -> State:
    """Return the state that a fight would start from. A character who comes in person keeps their persona's id."""
    campaign = viewer.campaign
    fields = (*campaign.rules.conflicts[FIGHT].settings(), *(nerve_fields(sides()) if campaign.uses_tactics else ()))
    check_settings(fields, settings)
    state = State(marks=empty_state(campaign).marks | settings)
    for entry in entries:
        check_entry(viewer, state, entry)
        persona, marks = entry.persona, entry_marks(state, entry)
        if entry.copies:
            sheet, first = copied_sheet(campaign, persona), len(state.pieces)
            ids = [f"copy{first + index}" for index in range(entry.copies)]
        else:
            sheet, ids = values_of(campaign, sheet_of(persona)), [persona.id]
        for piece_id in ids:
            state = state.with_piece(Piece(piece_id, persona.name, entry.side, sheet, marks))
        check_size(state)
    return state
