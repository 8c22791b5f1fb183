"""Plans the telling of a battle: the armies' marches, each unit's fate and who brought it about, and the walls."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from engine.contract.story import Figure, Paragraph, Sentence, Story, Subject
from engine.narration.fights import ASIDE, HITS, IDLE, MISSES, NOTABLE, Beat, in_a_sentence
from engine.narration.passages import lay_out
from engine.narration.phrases import SKIP, kind_of
from engine.rounds.events import Event
from engine.words import Text

# The kinds of attack. A miss is the same with "-in-vain".
_ARMS = ("melee", "volley", "engine", "pour")
# What a blow can do to a unit, mildest first.
_FATES = ("disordered", "routed", "destroyed")
_MARCHES = ("advances", "withdraws")
# Said once of all the units that it befalls.
_SHARED = (
    "comes-into-view",
    "reforms",
    "rallies",
    "keeps-nerve",
    "loses-nerve",
    "streams-away",
    "quits",
    "surrenders",
    "gate-holds",
    "gate-gives",
    "fails-to-scale",
    "scales",
    "saps-in-vain",
)
_AT_THE_WALLS = ("scales", "fails-to-scale", "gate-holds", "gate-gives", "gate-breaks")
_ASIDES = ("reforms", "keeps-nerve", "streams-away", "changes-formation", "gear-holds", "gear-damaged")
_DISPENSABLE = ("gate-holds", "fails-to-scale", "saps-in-vain", "braced", "burns", "singes", "rallies", "loses-nerve")
# More units than this are counted and not named.
_NAMED = 3


@dataclass
class _Attack:
    time: int
    attacker: str
    target: str
    arm: str
    lands: bool
    gear: Text | None
    fate: str = ""


def plan_battle(story: Story) -> list[Paragraph]:
    attacks, others = _read(story)
    # A rout says all that is needed of the flight that follows it, and of how that unit stands.
    routed = {attack.target for attack in attacks if attack.fate == "routed"}
    others = [each for each in others if each[1] != "streams-away" or _name(each[2], "unit") not in routed]
    beats = [*_attack_beats(story, attacks), *_other_beats(story, others)]
    busy = {attack.attacker for attack in attacks} | {
        _name(e, "unit") for _, kind, e in others if kind in _AT_THE_WALLS
    }
    beats += _marches(story, [(time, kind, event) for time, kind, event in others if _name(event, "unit") not in busy])
    return [*lay_out(sorted(beats, key=lambda beat: beat.time)), list(_closing(story, routed, fought=bool(attacks)))]


def _name(event: Event, argument: str) -> str:
    return str(event.message.arguments.get(argument, ""))


def _figures(story: Story, names: Iterable[str]) -> tuple[Figure, ...]:
    return tuple(story.figure(name) for name in dict.fromkeys(names))


def _read(story: Story) -> tuple[list[_Attack], list[tuple[int, str, Event]]]:
    """Sort the events into attacks, each with what it did, and the rest with their times and kinds."""
    attacks: list[_Attack] = []
    others: list[tuple[int, str, Event]] = []
    # The attack that the events so far follow from, and who has just charged.
    last: _Attack | None = None
    charging = ""
    for time, event in enumerate(story.events):
        kind, unit = kind_of(event.message.key).removeprefix("war-"), _name(event, "unit")
        struck = last if last and last.target == unit else None
        if (arm := kind.removesuffix("-in-vain")) in _ARMS:
            gear = event.message.arguments.get("gear")
            arm = "charge" if arm == "melee" and charging == unit else arm
            target, lands = _name(event, "target"), not kind.endswith("-in-vain")
            last = _Attack(time, unit, target, arm, lands, gear if isinstance(gear, Text) else None)
            attacks.append(last)
            charging = "" if charging == unit else charging
        elif kind == "charges":
            charging = unit
            others.append((time, "advances", event))
        elif struck and kind == "unharmed":
            struck.lands = False
        elif struck and kind in _FATES:
            struck.lands, struck.fate = True, kind
        elif struck and kind == "hurt":
            struck.lands = True
        elif kind not in (SKIP, "hurt", "unharmed"):
            others.append((time, kind, event))
            last = last if kind == "braced" else None
    return attacks, others


def _attack_beats(story: Story, attacks: Sequence[_Attack]) -> Iterator[Beat]:
    """One beat for each unit attacked, naming all who attacked it and the worst that came of that."""
    fates = {attack.target: attack for attack in attacks if attack.fate}
    by_target: defaultdict[tuple[str, bool], list[_Attack]] = defaultdict(list)
    for attack in attacks:
        fate, own_fate = fates.get(attack.target), fates.get(attack.attacker)
        # A unit that had been broken by then cannot be told as having a hand in it.
        broken_first = own_fate and fate and own_fate.fate != "disordered" and own_fate.time < fate.time
        by_target[attack.target, bool(fate and attack.time <= fate.time and not broken_first)].append(attack)
    for (target, is_fateful), group in by_target.items():
        telling = fates[target] if is_fateful else next((each for each in group if each.lands), group[0])
        attackers = _figures(story, (each.attacker for each in group if each.lands or not telling.lands))
        outcome = telling.fate if is_fateful else "hit" if telling.lands else "miss"
        arm = telling.arm if len(attackers) == 1 else "many" if len(attackers) > _NAMED else "several"
        subjects: dict[str, Subject] = {"a": attackers, "b": _figures(story, [target])}
        if telling.gear:
            subjects["gear"] = in_a_sentence(telling.gear) or telling.gear
        weight = {"miss": MISSES, "hit": HITS, "disordered": NOTABLE}.get(outcome)
        kinds = (f"war-{arm}-{outcome}", *([f"war-any-{outcome}"] if len(attackers) == 1 else []))
        sentence = Sentence(kinds, subjects, weight=weight, lands=None if is_fateful else telling.lands)
        yield Beat(telling.time if is_fateful else group[0].time, sentence, keeps_order=is_fateful)


def _other_beats(story: Story, others: Sequence[tuple[int, str, Event]]) -> Iterator[Beat]:
    groups: dict[object, list[tuple[int, str, Event]]] = {}
    breached = any(kind == "gate-breaks" for _, kind, _ in others)
    for time, kind, event in others:
        if kind not in _MARCHES and not (breached and kind in ("gate-holds", "gate-gives")):
            groups.setdefault(kind if kind in _SHARED else event.message.as_text(), []).append((time, kind, event))
    for group in groups.values():
        time, kind, event = group[0]
        subjects: dict[str, Subject] = {}
        for name, value in event.message.arguments.items():
            if name in ("target", "other"):
                subjects["b"] = _figures(story, [str(value)])
            elif name in ("unit", "leader"):
                subjects["a"] = _figures(story, (_name(each, name) for _, _, each in group))
            elif name == "units":
                subjects[name] = _figures(story, str(value).split(", "))
            elif isinstance(value, Text):
                subjects[name] = in_a_sentence(value) or value
            else:
                subjects[name] = Text.plain(str(value))
        weight = ASIDE if kind in _ASIDES else NOTABLE if kind in _DISPENSABLE else None
        sentence = Sentence((f"war-{kind}",), subjects, verbatim=event.message.as_text(), weight=weight)
        yield Beat(time, sentence, is_turn=kind in ("takes-the-field", "gate-breaks", "fort-falls"))


def _marches(story: Story, others: Sequence[tuple[int, str, Event]]) -> Iterator[Beat]:
    """Tell the marches of those who did not fight, an army at a time, before all else."""
    marching: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for _, kind, event in others:
        if kind in _MARCHES:
            marching[story.figure(_name(event, "unit")).side, kind].append(_name(event, "unit"))
    for (side, kind), names in marching.items():
        units = _figures(story, names)
        whole_line = len(units) > _NAMED and side in story.sides
        subjects: dict[str, Subject] = {"side": Text.plain(story.sides[side])} if whole_line else {"a": units}
        yield Beat(-1, Sentence((f"war-{'line-' if whole_line else ''}{kind}",), subjects, weight=IDLE))


def _closing(story: Story, routed: set[str], *, fought: bool) -> Iterator[Sentence]:
    """Say who is wavering, and how many each side has in the field."""
    if story.decided or not fought:
        return
    on_the_field = [figure for figure in story.figures.values() if figure.square]
    if shaken := tuple(figure for figure in on_the_field if figure.hurt and figure.name not in routed):
        yield Sentence(("war-end-shaken" if len(shaken) <= _NAMED else "war-end-many-shaken",), {"a": shaken})
    armies = [(name, tuple(each for each in on_the_field if each.side == side)) for side, name in story.sides.items()]
    if (
        len(armies) == 2
        and all(units for _, units in armies)
        and any(not each.standing for each in story.figures.values())
    ):
        (one, own), (other, theirs) = armies
        yield Sentence(
            ("war-end-numbers",), {"side": Text.plain(one), "a": own, "other": Text.plain(other), "b": theirs}
        )
