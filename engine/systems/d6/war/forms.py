"""The forms for the opening volley and a round's orders, and the GM's settings."""

from collections.abc import Iterator
from functools import cache, lru_cache

from msgspec.structs import replace

from engine.fields import Choice, Field, choices
from engine.rounds.inputs import Action, Slot
from engine.rounds.marks import Mark
from engine.rounds.state import SQUARE, Piece, State
from engine.systems.d6.abilities import rank
from engine.systems.d6.rolls import LIGHT_FIELD
from engine.systems.d6.war.battle_view import BattleView
from engine.systems.d6.war.ground import EDGES
from engine.systems.d6.war.marks import (
    FORT_FIGURES,
    GATE_HEALTH,
    WEATHER,
    WORKS,
)
from engine.systems.d6.war.orders import GATE, KINDS
from engine.systems.d6.war.parley import GIVE_UP
from engine.systems.d6.war.troops import LIQUIDS
from engine.systems.d6.war.units import FORMATIONS, Unit, is_commander
from engine.words import Text, message, text

# Ids and names.
Listing = tuple[tuple[str, str], ...]


def orders_allowed(leader: Piece) -> int:
    return max(1, rank(leader.sheet, "warfare")) if is_commander(leader) else 1


def order_slots(state: State, leader: Piece) -> tuple[Slot, ...]:
    return _order_slots(*_listings(state, leader.side), orders_allowed(leader), is_commander(leader))


def crews(view: BattleView, side: str) -> list[Unit]:
    """Return a side's units that are still fighting and have engines."""
    return [unit for unit in view.units.values() if unit.side == side and unit.fighting and unit.engines]


def volley_slots(view: BattleView, state: State, side: str) -> tuple[Slot, ...]:
    """Return a slot for each crew. An army with none has one all the same, so that who is awaited tells nothing."""
    foes, found = _listings(state, side)[1], []
    for crew in crews(view, side):
        fields = _fields(((crew.id, crew.piece.name),), foes)
        fire = tuple(fields[key] for key in ("unit", *KINDS["bombard"].parameters))
        actions = (
            Action("bombard", text("war.action-bombard"), fire, "war.siege-engines"),
            Action("hold", text("war.action-hold"), (fields["unit"],), "war.siege-engines"),
        )
        found.append(Slot(Text.plain(crew.piece.name), actions, optional=True))
    return tuple(found) or (Slot(text("war.title-volley"), (Action("wait", text("war.action-wait")),), optional=True),)


@cache
def settings() -> tuple[Field, ...]:
    weather = choices("war.weather-", "clear", "heavy_rain", "snow", "heavy_snow")
    return (
        LIGHT_FIELD,
        Field(WEATHER.key, text("war.weather"), "choice", choices=weather, rule="war.field"),
        *map(_fort_setting, FORT_FIGURES),
    )


def _fort_setting(mark: Mark[int]) -> Field:
    minimum = 1 if mark is GATE_HEALTH else 0
    usual = mark.of(State())
    return Field(mark.key, text(f"war.{mark.key}"), default=usual, minimum=minimum, maximum=500, rule="war.forts")


def piece_settings() -> tuple[Field, ...]:
    return (
        Field(WORKS.key, text("war.works"), minimum=0, maximum=2, help=text("war.works-help"), rule="war.field-works"),
    )


def _listings(state: State, side: str) -> tuple[Listing, Listing]:
    """List a side's units on the field, and its foes in sight. A unit that is out of the battle has no square."""
    placed = [piece for piece in state.pieces if piece.commander and SQUARE.is_set(piece)]
    own = tuple([(piece.id, piece.name) for piece in placed if piece.side == side])
    return own, tuple([(p.id, p.name) for p in placed if p.side != side and not p.hidden])


# Every leader of a side asks for much the same form, in every round.
@lru_cache(maxsize=32)
def _order_slots(own: Listing, foes: Listing, count: int, commander: bool) -> tuple[Slot, ...]:
    actions = tuple(_actions(own, foes, commander)) if own else ()
    slots = [Slot(message("war.order-number", number=n + 1).as_text(), actions, optional=True) for n in range(count)]
    if commander:
        slots[0] = replace(slots[0], actions=(*actions, GIVE_UP))
    return tuple(slots)


def _actions(own: Listing, foes: Listing, commander: bool) -> Iterator[Action]:
    fields = _fields(own, foes)
    for key, kind in KINDS.items():
        if (foes or "target" not in kind.parameters) and (commander or key != "organise"):
            asked = tuple(fields[name] for name in ("unit", *kind.parameters, "drop"))
            yield Action(key, text(f"war.action-{key}"), asked, kind.rule)


def _fields(own: Listing, foes: Listing) -> dict[str, Field]:
    def choice(key: str, options: tuple[Choice, ...]) -> Field:
        return Field(key, text(f"war.{key}"), "choice", choices=options, rule="war.orders")

    targets = tuple(Choice(key, Text.plain(name)) for key, name in foes)
    return {
        "unit": choice("unit", tuple(Choice(key, Text.plain(name)) for key, name in own)),
        "target": choice("target", targets),
        "mark": choice("target", (*targets, Choice(GATE, text("war.a-gate")))),
        "watch": choice("watch", (Choice("", text("war.any-foe")), *targets)),
        "trigger": choice("trigger", choices("war.trigger-", "moves", "attacks")),
        "formation": choice("formation", choices("war.formation-", *FORMATIONS)),
        "liquid": choice("liquid", choices("war.liquid-", *LIQUIDS)),
        "edge": choice("edge", (Choice("", text("war.edge-own")), *choices("war.edge-", *EDGES))),
        "square": Field("square", text("war.square"), "square"),
        **{key: Field(key, text(f"war.option-{key}"), "flag") for key in ("gear", "fire", "drop")},
    }
