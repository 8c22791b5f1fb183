"""The actions on offer: two minor ones, or one major."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from engine.contract.conflict import ConflictRules
from engine.fields import Choice, Field, choices
from engine.rounds.inputs import Action, Slot
from engine.rounds.state import Piece, State
from engine.rounds.targets import USUAL_DISTANCE, piece_choices, target_fields
from engine.rounds.turns import trigger_field
from engine.rounds.walking import destination_fields
from engine.systems.d6 import character, combatant
from engine.systems.d6.abilities import rank
from engine.systems.d6.attacks import FURTHER_TARGETS
from engine.systems.d6.house_rules import HouseRules, Weapon
from engine.systems.d6.marks import PRONE
from engine.values import word
from engine.words import message, text

MINOR = frozenset(
    ("attack", "cautious_attack", "aim", "assist", "approach", "move", "draw", "reload", "interact", "stand", "drop")
)
ON_FOOT = frozenset(("approach", "move", "charge", "sprint", "flee", "drop"))


class ActionMenu:
    """Builds the form for a piece's turn. The second slot also holds what a first minor action could make possible."""

    def __init__(self, rules: HouseRules, fight: ConflictRules, state: State, piece: Piece) -> None:
        self.rules, self.fight, self.state, self.piece = rules, fight, state, piece
        self.target, self.fallback = target_fields(fight, state, piece, word(piece.sheet, "order_fallback", "nearest"))
        self.ready = combatant.ready(rules, piece)
        self.carried = list(dict.fromkeys(combatant.at_hand(rules, piece)))

    def slots(self) -> tuple[Slot, Slot]:
        when, prone = trigger_field(self.fight, self.state, self.piece), PRONE.of(self.piece)
        first = tuple(
            replace(action, fields=(*action.fields, when))
            for action in (*self._minor(self.ready, later=False), *self._major())
            if not (prone and action.key in ON_FOOT)
        )
        held = combatant.hands(self.rules, self.piece).values()
        second = tuple(self._minor(list(dict.fromkeys((*held, *self.carried, self.rules.fist))), later=True))
        return Slot(text("round.action"), first), Slot(text("d6.second-action"), second, optional=True)

    def _minor(self, weapons: list[Weapon], *, later: bool) -> Iterator[Action]:
        state, piece = self.state, self.piece
        if self.target.choices:
            yield _action("attack", *self._attack_fields(weapons))
            yield _action("cautious_attack", *self._attack_fields(weapons))
        yield _action("aim")
        allies = (p for p in state.pieces if p.side == piece.side and p.id != piece.id and self.fight.is_active(p))
        if listed := piece_choices(allies):
            yield _action("assist", Field("ally", text("d6.ally"), "choice", choices=listed))
        destination = destination_fields(state, piece)
        if destination and self.target.choices:
            yield _action("approach", self.target)
        yield _action("move", *destination)
        if self.carried:
            hand = Field("hand", text("d6.hand"), "choice", choices=choices("d6.", *character.HANDS))
            held = combatant.hands(self.rules, piece).values()
            yield _action("draw", _weapon_field(sorted(self.carried, key=lambda weapon: weapon in held)), hand)
        if combatant.to_reload(self.rules, piece, "minor") or (later and any(w.reload == "minor" for w in weapons)):
            yield _action("reload")
        yield _action("interact", Field("text", text("d6.with-what"), "text"))
        yield _action("stand" if PRONE.of(piece) else "drop")

    def _major(self) -> Iterator[Action]:
        sheet = self.piece.sheet
        if self.target.choices:
            yield _action("charge", *self._attack_fields([weapon for weapon in self.ready if not weapon.ranged]))
            yield _action("reckless_attack", *self._attack_fields(self.ready))
        repeating = [w for w in self.ready if not (w.reload or w.thrown) and rank(sheet, w.specialty) > 1]
        if repeating and len(self.target.choices) > 1:
            yield _action("divided_attack", *self._attack_fields(repeating, *self._share_fields(repeating)))
        yield _action("dodge")
        if character.health(sheet) < character.maximum_health(sheet):
            yield _action("catch_breath")
        if combatant.to_reload(self.rules, self.piece, "major"):
            yield _action("slow_reload")
        yield _action("pass")
        yield _action("sprint", *destination_fields(self.state, self.piece))
        yield _action("flee")
        yield _action("yield")

    def _attack_fields(self, weapons: list[Weapon], *further: Field) -> Iterator[Field]:
        yield from (self.target, *further, _weapon_field(weapons))
        ranges = [weapon.range for weapon in weapons if weapon.ranged]
        if ranges and not self.state.measured:
            yield Field(
                "distance", text("d6.distance"), default=min(USUAL_DISTANCE, *ranges), minimum=0, maximum=100_000
            )
        yield self.fallback

    def _share_fields(self, weapons: list[Weapon]) -> Iterator[Field]:
        most, targets = max(rank(self.piece.sheet, weapon.specialty) for weapon in weapons), self.target.choices
        for index, place in enumerate(FURTHER_TARGETS[: min(most, len(targets)) - 1]):
            if index == 0:
                listed, usual = targets, targets[1].value
            else:
                listed, usual = (Choice("", text("d6.nobody")), *targets), ""
            yield Field(f"{place}_target", text(f"d6.{place}-target"), "choice", default=usual, choices=listed)
            yield Field(f"{place}_dice", text(f"d6.{place}-dice"), default=1, minimum=1, maximum=most - 1, beside=True)


def _action(key: str, *fields: Field) -> Action:
    cost = text("d6.minor" if key in MINOR else "d6.major")
    label = message("d6.with-detail", name=text(f"d6.action-{key}"), detail=cost).as_text()
    return Action(key, label, fields, rule="d6.actions", help=text(f"d6.help-{key}"))


def _weapon_field(weapons: Iterable[Weapon]) -> Field:
    return Field("weapon", text("d6.weapon"), "choice", choices=tuple(Choice(w.key, w.name) for w in weapons))
