"""The chances of a RyF roll."""

from msgspec.structs import replace

from engine.contract.odds import Odds
from engine.dice import Modifier
from engine.dice.odds import chances_of, distribution, picked_die
from engine.dice.results import sum_of
from engine.dice.tree import Handful, TargetDie
from engine.systems.ryf.rolls import CRITICAL_ABOVE, Test, modifiers_for, rank_for
from engine.values import Values

# A 1 is a fumble if a second die shows 1 too.
_CONFIRMED = 1 / 10


def odds_of(sheet: Values, test: Test, extra: tuple[Modifier, ...] = ()) -> Odds:
    """Return the exact odds of `roll_test` with the same arguments."""
    rank, modifiers = rank_for(sheet, test), (*modifiers_for(sheet, test), *extra)
    if test.single_die and rank == "middle":
        faces = dict(distribution(Handful(1, 1, 10, explodes=True)).chances)
    else:
        faces = dict(distribution(TargetDie(10, rank)).chances) if test.open_ended else chances_of(picked_die(10, rank))
    added, fumble, critical = sum_of(modifiers), 0.0, 0.0
    if test.open_ended:
        fumble = faces[1] * _CONFIRMED
        faces[1] -= fumble
        least = max(CRITICAL_ABOVE + 1, test.difficulty or 0)
        critical = sum(chance for face, chance in faces.items() if face + added >= least)
    label = test.skill.name if test.skill else modifiers[0].label
    return replace(Odds.of(label, faces, test.difficulty, added=added), critical=critical, fumble=fumble)
