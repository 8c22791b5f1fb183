"""What a battle remembers between rounds: of each unit, of each leader, and of the battle as a whole."""

from engine.board import Square
from engine.rounds.marks import Mark, flag_mark, number_mark, rows_mark, word_mark

# A unit is organised, disorganised, routed or destroyed.
MORALE = word_mark("morale", "organised")
# Its Health. A unit without this mark has all of it, so read `Unit.health`.
HEALTH = number_mark("health")
# How many times it has been disorganised.
SHAKEN = number_mark("shaken")
# A key of `units.FORMATIONS`.
FORMATION = word_mark("formation", "line")
# What it goes on doing without a new order: one row, with the `action` and its parameters, and `planned` if the
# battle plan gave it.
STANDING_ORDER = rows_mark("order")
# The total of its Defend roll, which replaces its usual Defence.
GUARD = number_mark("guard")
# The level of the field works that it stands behind, until it moves.
WORKS = number_mark("works")
# How many more rounds it will burn.
BURNING = number_mark("burning")
# It has put down the gear that it hauled.
UNLADEN = flag_mark("unladen")
# It deployed hidden and has yet to attack.
HAS_SURPRISE = flag_mark("surprise")
# It left the battle by surrendering.
SURRENDERED = flag_mark("surrendered")
# The battle round in which its engines can fire again.
LOADED_IN = number_mark("loaded_in")
# One row, from deployment until the opening volley: what its engines aim `at` and on which `square`, or `hold`.
AIM = rows_mark("aim")

# A leader is a commander or a lieutenant.
ROLE = word_mark("role", "commander")
# The id of the unit that the leader is with.
RIDES_WITH = word_mark("unit")
# The commander has played on in a battle that their plan would have given up.
FIGHTS_ON = flag_mark("fights_on")
# The leader has died in this battle.
FALLEN = flag_mark("fallen")

# A row for each side: its `key`, `name` and `edge`, and the `first` and `last` squares of its zone.
SIDES = rows_mark("sides")
# A row for each fort: its `key`, `kind` and `side`, and the `first` and `last` squares inside its walls.
FORTS = rows_mark("forts")
# The side that fights on its own land.
HOME_SIDE = word_mark("home")
# The weather, which the GM sets: clear, heavy_rain, snow or heavy_snow.
WEATHER = word_mark("weather", "clear")
# The terms offered in parley: a row for each `parley.Offer`.
OFFERS = rows_mark("offers")
# How many rounds in a row have changed nothing.
QUIET = number_mark("quiet")
# How many rounds in a row have changed nothing that everyone could see. Kept only in a battle that uses tactics.
LULL = number_mark("lull")
# The armies have come to blows, hand to hand. Kept only in a battle that uses tactics.
CONTACT = flag_mark("contact")
# The round of the loop in which the opening volley was fired. Battle rounds count from it.
VOLLEY_ROUND = number_mark("volley_round")
# With no engine in sight, the volley takes no round. Scenario files leave this unset, and count on that round.
SKIPS_EMPTY_VOLLEY = flag_mark("skips_empty_volley")

# The GM's figure for the difficulty of hitting a gate.
GATE_DEFENCE = number_mark("gate_defence", 9)
# The GM's figure for what a gate takes off each blow.
GATE_ARMOUR = number_mark("gate_armour", 5)
# The GM's figure for the damage that breaks a gate.
GATE_HEALTH = number_mark("gate_health", 20)
# The GM's figure for the difficulty of climbing a wall.
WALL_DIFFICULTY = number_mark("wall_difficulty", 12)
FORT_FIGURES = (GATE_DEFENCE, GATE_ARMOUR, GATE_HEALTH, WALL_DIFFICULTY)


def gear_damage(gear_key: str) -> Mark[int]:
    """The damage that a unit's piece of gear has taken."""
    return number_mark(f"broken_{gear_key}")


def gate_damage(square: Square) -> Mark[int]:
    """The damage that the gate on that square has taken."""
    return number_mark(f"gate:{square}")


def gate_opened(square: Square) -> Mark[bool]:
    """A unit has opened the gate there, or shut it. While this is unset, the gate is as it was painted."""
    return flag_mark(f"open:{square}")


def ladders_at(wall: Square) -> Mark[bool]:
    """Ladders have been left against that wall."""
    return flag_mark(f"ladders:{wall}")


def sapped(fort_key: str) -> Mark[int]:
    """How much of a fort's bonus sappers have taken away."""
    return number_mark(f"sapped:{fort_key}")


# How the keys start of the marks above that record damage to gear and changes to gates and forts.
SIEGE_PREFIXES = ("broken_", "gate:", "open:", "sapped:")
