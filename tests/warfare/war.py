"""Two small houses, and shortcuts for taking them through a battle."""

from msgspec.structs import replace

from campaigns.scenes.actions.scenes import create_scene
from combat.actions.changing import reloaded, store_state
from combat.actions.committing import commit_round
from combat.actions.declaring import declare
from combat.actions.previewing import lock_round
from engine.rounds.inputs import Order
from engine.systems.d6.war import RESOURCES
from warfare.actions import houses, planning

GENERAL = {"age": "adult", "warfare": 5, "warfare_command": 3}
FOOT = {"type": "infantry", "training": "veteran", "endurance": 4}
# Seven dice against a passive 8: it is seen only on seven ones.
SCOUTS = {"type": "scouts", "training": "veteran", "stealth": 7}
# On the ready fields of 24 squares a side.
WOODS = {"attacker": "3,20", "defender": "21,5"}


def found(game, player, name, units):
    """A house with a general of its own. `units` are sheets by name."""
    holder = game.character(player, f"{name} general", "", GENERAL)
    house = houses.found_house(game.gm, dict.fromkeys(RESOURCES, 50), name=name, holder_id=holder.id)
    for unit, sheet in units.items():
        houses.save_unit(game.gm, house, unit, sheet)
    house.refresh_from_db()
    return house


class War:
    """A planned battle. Sides are "attacker" and "defender"."""

    def __init__(self, game, attacker, defender, ground="open_ground", size=24, name="The ford"):
        self.game, self.houses = game, {"attacker": attacker, "defender": defender}
        self.scene = create_scene(game.gm, title="The field")
        self.battle = planning.plan_battle(
            game.gm, self.scene, name, attacker, defender, planning.Ground(ground, size, size)
        )

    def start(self):
        self.encounter = planning.start_battle(self.game.gm, self.battle)
        self.battle.refresh_from_db()
        return self

    @property
    def fight(self):
        return reloaded(self.encounter)

    def id(self, name):
        return self.game.piece(self.encounter, name)

    def general(self, side):
        return self.id(self.houses[side].holder.name)

    def declare(self, side, *orders, plan=None):
        viewer = self.game.viewer(self.houses[side].holder.player)
        declare(viewer, self.encounter, self.general(side), orders, plan=plan)

    def deploy(self, side, *squares, hide=None):
        """The general goes with the usual unit, and has no plan. `hide` is the square of the unit that hides."""
        places = [Order("place", {"square": square, "hide": square == hide}) for square in squares]
        self.declare(side, *places, Order("ride"), plan={"tactic": "plain"})

    def resolve(self, times=1):
        for _ in range(times):
            lock_round(self.game.gm, self.encounter)
            fight = self.fight
            result = commit_round(self.game.gm, self.encounter, fight.digest, end=fight.resolution.state.decided)
        return result

    def mark(self, key, value):
        """Set one of the battle's own marks."""
        fight = self.fight
        store_state(fight, replace(fight.stored, marks=fight.stored.marks | {key: value}))

    def sheet(self, side):
        self.houses[side].refresh_from_db()
        return self.houses[side].sheet
