"""Two armies face to face, with infantry in front and archers behind. Every unit has an order to attack."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from benchmarks.findings import Finding, require, within
from benchmarks.rounds import Sitting
from benchmarks.run import Run
from benchmarks.stories import new_table
from benchmarks.timing import medians, timed
from campaigns.actions.scenes import create_scene
from campaigns.stored import dump
from combat.actions.changing import reloaded, store_state
from engine import systems
from engine.board import Board, Square
from engine.dice import KeyedDice
from engine.rounds.inputs import Inputs
from engine.rounds.loop import resolve
from engine.rounds.state import State
from engine.systems.d6 import war
from engine.values import Values
from warfare.actions import houses, planning
from warfare.models import House

FEW, MANY = 40, 400
SIDES = ("attacker", "defender")
GENERAL: Values = {"age": "adult", "warfare": 5, "warfare_command": 3}
RANKS: tuple[Values, ...] = (
    {"type": "infantry", "training": "veteran", "athletics": 3, "endurance": 4, "fighting": 4},
    {"type": "archers", "training": "veteran", "agility": 4, "awareness": 3, "marksmanship": 3},
)
DEPTH, MIDDLE = 20, 10


def _roster(side: str, units: int) -> tuple[war.RosterUnit, ...]:
    return tuple(war.RosterUnit(f"{side}{n}", f"Company {n + 1}", RANKS[n % 2]) for n in range(units // 2))


def _drawn_up(state: State) -> State:
    """Skips deployment, parley and the volley. The front ranks start in contact."""
    for side, foe, rows in ((*SIDES, (MIDDLE + 1, MIDDLE + 2)), (*reversed(SIDES), (MIDDLE, MIDDLE - 1))):
        units = [piece for piece in state.pieces if piece.side == side and piece.commander]
        for number, unit in enumerate(units):
            file, rank = divmod(number, 2)
            square = Square(file + 1, rows[rank])
            order = {"action": "attack", "target": f"{foe}{2 * file}"}
            state = state.with_piece(replace(unit, marks=unit.marks | {"square": str(square), "order": (order,)}))
    return replace(state, marks=state.marks | {"phase": war.ORDERS})


def _in_the_engine(units: int) -> partial:
    system = systems.load("d6")
    rules, general = system.conflicts["battle"], system.sheets.filled(GENERAL)
    field = war.ready_field(rules.catalogues, "open_ground", units // 4, DEPTH)
    field = replace(field, board=Board(field.board.width, DEPTH, field.board.metres))
    armies = (war.Army(side, side, war.Leader(side, side, general), _roster(side, units)) for side in SIDES)
    state = _drawn_up(war.opening_state(rules, field, *armies))
    play = partial(resolve, rules, state, Inputs({}), KeyedDice(b"benchmark"))
    require(sum(len(event.rolls) for event in play().events) >= units // 2, "the units stand idle")
    return play


def on_the_site() -> Sitting:
    """Between two players, so that the GM's preview shows everything."""
    game = new_table("battle").campaign("The Toll", "d6", "en", "")
    rivals = []
    for side, player in zip(SIDES, (game.table.one, game.table.two), strict=True):
        general = game.character(player, f"The {side}", "", GENERAL)
        house = houses.found_house(game.gm, {}, name=f"House {side}", holder_id=general.id)
        House.objects.filter(id=house.id).update(stored_sheet=dump(replace(house.sheet, units=_roster(side, FEW))))
        rivals.append(House.objects.get(id=house.id))
    scene = create_scene(game.gm, title="The meadow")
    battle = planning.plan_battle(game.gm, scene, "The meadow", *rivals, planning.Ground("open_ground", DEPTH, DEPTH))
    fight = reloaded(encounter := planning.start_battle(game.gm, battle))
    store_state(fight, _drawn_up(fight.state))
    return Sitting(game, encounter)


def measure(run: Run) -> Iterator[Finding]:
    sitting = on_the_site()
    require(sitting.rolls() >= FEW // 2, "the units stand idle")
    jobs = {"few": timed(_in_the_engine(FEW)), "many": timed(_in_the_engine(MANY))}
    seconds = medians({"scene": run.scene_page, "preview": sitting.preview, **jobs}, run.repeats)
    yield within(f"A battle round of {FEW} units: preview", seconds["preview"], seconds["scene"], 10)
    yield within(f"A battle round of {MANY} units, in the engine", seconds["many"], seconds["few"], 15, f"{FEW} units")
