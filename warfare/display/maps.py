"""Battles and battlefields as drawings for the board."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns.posts.display.posts import initials
from combat.access.encounters import knows_numbers, reads_orders, visible_results
from combat.board import Drawing, Sight, Terrain, Token, Zone
from combat.board.drawing import Look
from combat.fight import Fight
from engine.board import Square
from engine.rounds.audience import Onlooker
from engine.rounds.events import Arrow, seen_by
from engine.rounds.state import Piece, State
from engine.systems.d6 import war
from engine.systems.d6.war.marks import MORALE, RIDES_WITH
from warfare.access.battles import battle_as_seen, rules_of, sides_seen_by
from warfare.display.houses import unit_gear, unit_kind
from warfare.models import Army
from warfare.models.battles import Side
from warfare.models.houses import Tincture

# The board's looks for terrain that the GM has added, by who can cross it.
_STYLES = {"wall": "wall", "gate": "gate", "ships": "water"}
_LOOKS: dict[str, Look] = {"disorganised": "hurt", "routed": "failing"}


def palette(rules: war.Battle) -> list[Terrain]:
    kinds = rules.catalogues.terrain.values()
    return [Terrain(kind.key, kind.name.say(get_language()), _STYLES.get(kind.passage, "")) for kind in kinds]


def banners(armies: Iterable[Army]) -> dict[str, str]:
    """Return the houses' names by side. The board colours a side by its place, so each stands where its colour does."""
    places: dict[int, tuple[str, str]] = {}
    for army in armies:
        place = next(
            each for each in (army.house.colour, *Tincture.values) if each in Tincture.values and each not in places
        )
        places[place] = (army.side, army.house.name)
    return dict(places.get(each, (f"unused-{each}", "")) for each in Tincture.values)


def banners_of(fight: Fight) -> dict[str, str]:
    return banners(Army.objects.filter(battle__encounter=fight.encounter).select_related("house"))


def draw_field(rules: war.Battle, field: war.Battlefield, names: Mapping[str, str]) -> Drawing:
    """Draw a plan's field, with its zones and forts. `names` come from `banners`."""
    board, kinds = field.board, rules.catalogues.forts
    positions = {Side.ATTACKER.value: field.attacker, Side.DEFENDER.value: field.defender}
    zones = [Zone(at.zone.first, at.zone.last, names[side], side) for side, at in positions.items()]
    zones += (
        Zone(f.area.first, f.area.last, kinds[f.kind].name.say(get_language())) for f in field.forts if f.kind in kinds
    )
    terrain = {square: key for written, key in board.terrain.items() if (square := Square.read(written))}
    return Drawing(
        board.width, board.height, board.metres, terrain=terrain, palette=palette(rules), zones=zones, sides=names
    )


def draw_battle(sight: Sight) -> Drawing:
    """Draw a battle as the reader's side knows it. In deployment, their units stand where they were ordered to."""
    fight, rules = sight.fight, rules_of(sight.fight)
    state = battle_as_seen(sight.viewer, fight, sight.state)
    if sight.planning and state.phase == war.DEPLOYMENT:
        for leader in fight.declarers.values():
            if fight.has_declared(leader.id) and reads_orders(sight.viewer, fight, leader):
                state = war.as_deployed(rules, state, leader.side, fight.declarations[leader.id].orders)
    drawing = draw_state(rules, state, sight.onlooker, banners_of(fight))
    return replace(drawing, arrows=_last_rounds_arrows(sight)) if sight.planning else drawing


def _last_rounds_arrows(sight: Sight) -> list[Arrow]:
    """Return the last round's arrows, until the reader's new orders take their place."""
    viewer, fight = sight.viewer, sight.fight
    declared = (leader for leader in fight.declarers.values() if fight.has_declared(leader.id))
    if fight.stored.phase != war.ORDERS or any(reads_orders(viewer, fight, leader) for leader in declared):
        return []
    latest = visible_results(viewer, fight.encounter).filter(retracted=False).defer("stored_state").last()
    events = latest.rounds[-1].events if latest else ()
    return [event.arrow for event in seen_by(events, sight.onlooker) if event.arrow]


def draw_state(rules: war.Battle, state: State, onlooker: Onlooker, names: Mapping[str, str]) -> Drawing:
    """Draw a battle's state. It hides nothing, so `state` must come from `battle_as_seen` or `war.seen_by_side`."""
    ground, language, own = war.Ground(rules.catalogues, state), get_language(), sides_seen_by(onlooker)
    camps = ground.camps.values() if state.phase == war.DEPLOYMENT else ()
    zones = [Zone(camp.zone.first, camp.zone.last, camp.name, camp.side) for camp in camps]
    for fort in ground.forts:
        if bonus := ground.fort_bonus(fort):
            zones.append(Zone(fort.area.first, fort.area.last, f"{fort.kind.name.say(language)} +{bonus}", fort.side))
    listed = {terrain.key: terrain for terrain in palette(rules)}
    made = {t.key: Terrain(t.key, t.name.say(language)) for t in ground.features.values() if t.key not in listed}
    return Drawing(
        ground.board.width,
        ground.board.height,
        ground.board.metres,
        terrain={square: terrain.key for square, terrain in ground.features.items()},
        palette=list((listed | made).values()),
        zones=zones,
        sides=names,
        tokens=[
            _token(rules, state, piece, square, own=piece.side in own and knows_numbers(onlooker, piece))
            for piece in state.pieces
            if (square := piece.square) and rules.is_active(piece)
        ],
    )


def _token(rules: war.Battle, state: State, piece: Piece, square: Square, *, own: bool) -> Token:
    language, vitals, look = get_language(), rules.vitals(piece), _LOOKS.get(MORALE.of(piece), "")
    token = Token(
        piece.id,
        square,
        piece.name,
        piece.side,
        state=vitals.state.say(language) if look else "",
        look=look,
        letters=token_letters(piece.name),
        hidden=piece.hidden,
        range=rules.attack_range(state, piece) // (state.board.metres if state.board else 1),
        notes=(unit_kind(rules, piece.sheet), *unit_gear(rules, piece.sheet)),
    )
    if not own:
        return token
    notes = [_("With %(name)s") % {"name": name} for name in leaders_with(state, piece)]
    if standing := war.standing_order_in_words(rules, state, piece):
        notes.append(standing.say(language))
    health = vitals.bars[0]
    return replace(token, life=health.value / health.maximum, notes=(*token.notes, *notes))


def token_letters(name: str) -> str:
    """Return the letters on a unit's token. A number is kept, so that "Company 1" and "Company 12" differ."""
    words = name.split()
    if len(words) > 1 and words[-1].isdigit() and len(words[-1]) == 2:
        return words[0][0].upper() + words[-1]
    return initials(name)


def leaders_with(state: State, unit: Piece) -> list[str]:
    """Name the leaders who ride with a unit."""
    return [leader.name for leader in state.pieces if RIDES_WITH.of(leader) == unit.id]
