"""An encounter's rows gathered into the engine's values. It knows every secret; `access` decides who sees what."""

import hashlib
import json
from functools import cached_property

from msgspec.structs import replace

from campaigns.models.campaigns import rules_for
from campaigns.stored import dump, load, load_values
from characters.access.sheets import values_of
from characters.models import Sheet
from combat.models import Combatant, Declaration, Encounter, Round
from engine.contract.conflict import ConflictRules
from engine.dice import KeyedDice
from engine.rounds.inputs import Inputs, Override, Question, Ruling
from engine.rounds.loop import Resolution, resolve
from engine.rounds.state import Piece, State
from engine.values import Values
from engine.words import Text


class Fight:
    """A snapshot: make a new one after changing anything."""

    def __init__(self, encounter: Encounter) -> None:
        self.encounter, self.campaign = encounter, encounter.scene.campaign
        self.stored = load(encounter.stored_state, State)

    @cached_property
    def round(self) -> Round:
        return self.encounter.rounds.get(number=self.stored.round)

    @cached_property
    def combatants(self) -> dict[str, Combatant]:
        return {combatant.id: combatant for combatant in self.encounter.combatants.all()}

    @cached_property
    def sheets(self) -> dict[str, Sheet]:
        """By piece, for those that have a sheet of their own."""
        owners = {combatant.sheet_id: piece for piece, combatant in self.combatants.items() if combatant.sheet_id}
        return {owners[s.persona_id]: s for s in Sheet.objects.filter(persona__in=owners).select_related("persona")}

    @cached_property
    def live_state(self) -> State:
        """With the sheets as they are now."""
        return _with_sheets(self.stored, {piece: values_of(self.campaign, s) for piece, s in self.sheets.items()})

    @cached_property
    def state(self) -> State:
        """With the sheets that the round is played on: those frozen when it was locked."""
        frozen = self.round.frozen["sheets"] if self.round.frozen else {}
        return _with_sheets(self.live_state, {piece: load_values(values) for piece, values in frozen.items()})

    @cached_property
    def rules(self) -> ConflictRules:
        house_rules = self.round.frozen["house_rules"] if self.round.frozen else self.campaign.house_rules
        return rules_for(self.campaign.system, house_rules).conflicts[self.encounter.kind]

    @cached_property
    def title(self) -> Text:
        return self.rules.round_title(self.state)

    @cached_property
    def declarers(self) -> dict[str, Piece]:
        return {piece.id: piece for piece in self.rules.declarers(self.state)} if self.encounter.running else {}

    @cached_property
    def declarations(self) -> dict[str, Declaration]:
        return {declaration.piece: declaration for declaration in self.round.declarations.all()}

    @cached_property
    def inputs(self) -> Inputs:
        return Inputs(
            {piece: declaration.orders for piece, declaration in sorted(self.declarations.items())},
            load(self.round.overrides, tuple[Override, ...]),
            load(self.round.rulings, tuple[Ruling, ...]),
            self.round.answers,
        )

    @cached_property
    def resolution(self) -> Resolution | None:
        """None until the round is locked: no die exists for anyone before that is on the record."""
        if not (self.encounter.running and self.round.locked and self.round.frozen):
            return None
        return resolve(self.rules, self.state, self.inputs, KeyedDice(bytes.fromhex(self.round.secret)))

    @property
    def question(self) -> Question | None:
        return load(self.round.question, Question) if self.round.question and self.encounter.running else None

    @cached_property
    def digest(self) -> str:
        """Names everything that a preview was made from."""
        parts = (self.round.secret, self.round.commits, self.state, self.inputs, self.round.frozen)
        return hashlib.sha256(json.dumps(dump(parts), sort_keys=True).encode()).hexdigest()

    def storable(self, state: State) -> object:
        return dump(_with_sheets(state, {piece: {} for piece, each in self.combatants.items() if each.sheet_id}))


def _with_sheets(state: State, sheets: dict[str, Values]) -> State:
    return replace(state, pieces=tuple(replace(p, sheet=sheets.get(p.id, p.sheet)) for p in state.pieces))
