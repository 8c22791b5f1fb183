"""What makes a round the last of its exchange."""

from collections.abc import Collection, Iterator

from msgspec import Struct

from engine.contract.conflict import ConflictRules
from engine.rounds.declaring import offer
from engine.rounds.inputs import SOMETHING_ELSE, Declaration, Inputs, find_action
from engine.rounds.loop import Resolution
from engine.rounds.morale import SIDE_BREAKS
from engine.rounds.plans import life_line_crossed, plan_of, ward_of
from engine.rounds.ranks import ARRIVING, is_leader
from engine.rounds.state import Piece, State
from engine.rounds.targets import foes
from engine.values import flag, word
from engine.words import Text, message, phrasebook

# Reasons that everyone at the table could see for themselves. Any other is for the GM alone.
_PUBLIC = frozenset({"decided", "falls", "leader-falls", "breaks", "appears", "joins", "tempo", "limit"})


class Stop(Struct, frozen=True):
    """Why an exchange ended. `name` is that of the piece that it is about, if there is one."""

    reason: str
    name: str = ""
    public: bool = False

    def in_words(self) -> Text:
        """A system's own reason is the key of its phrase."""
        key = self.reason if self.reason in phrasebook() else f"round.stop-{self.reason}"
        return message(key, piece=self.name).as_text()


def stop_for(reason: str, piece: Piece | None = None) -> Stop:
    return Stop(reason, piece.name if piece else "", reason in _PUBLIC and not (piece and piece.hidden))


class PlayedRound(Struct, frozen=True):
    before: State
    inputs: Inputs
    resolution: Resolution


def turning_point(rules: ConflictRules, played: PlayedRound, players: Collection[str]) -> Stop | None:
    """Return the weightiest turning point that a round has brought. `players` are the ids of the players' pieces."""
    after = played.resolution.state
    if after is None:
        return stop_for("question")
    if after.decided:
        return stop_for("decided")
    for find in (_in_plain_sight, _for_the_gm, _call_backs, _broken_plans):
        if stop := next(find(rules, played, after, players), None):
            return stop
    return None


def is_quiet(rules: ConflictRules, before: State, after: State, players: Collection[str]) -> bool:
    """Whether no player's piece was harmed, and nobody in sight fell."""
    return not any(
        (old.id in players and rules.was_harmed(old, new)) or (not new.hidden and _fell(rules, old, new))
        for old, new in _pairs(before, after)
    )


def needs_ruling(rules: ConflictRules, state: State, piece: Piece, orders: Declaration) -> bool:
    """Whether orders hold something that only the GM can judge: free text, or an action no longer on offer."""
    for slot, order in zip(offer(rules, state, piece), orders, strict=False):
        action = find_action(slot, order)
        if order.action == SOMETHING_ELSE or (order.action and action is None):
            return True
        written = (field for field in action.fields if field.kind in ("text", "long_text")) if action else ()
        if any(word(order.parameters, field.key).strip() for field in written):
            return True
    return False


def _in_plain_sight(
    rules: ConflictRules, played: PlayedRound, after: State, players: Collection[str]
) -> Iterator[Stop]:
    pairs, events = _pairs(played.before, after), played.resolution.events
    if reason := rules.turning_point(played.before, after, events):
        yield Stop(reason)
    if not rules.picks_targets:
        return
    yield from (stop_for("falls", new) for old, new in pairs if old.id in players and _fell(rules, old, new))
    if any(event.message.key == SIDE_BREAKS for event in events):
        yield stop_for("breaks")
    for old, new in pairs:
        if new.hidden:
            continue
        if is_leader(new) and _fell(rules, old, new):
            yield stop_for("leader-falls", new)
        elif old.hidden:
            yield stop_for("appears", new)
        elif ARRIVING.of(old):
            yield stop_for("joins", new)


def _for_the_gm(rules: ConflictRules, played: PlayedRound, after: State, players: Collection[str]) -> Iterator[Stop]:
    if not rules.can_be_forecast:
        yield stop_for("harm-by-ruling")
    for piece in rules.declarers(played.before):
        orders = played.inputs.declarations.get(piece.id)
        if orders and needs_ruling(rules, played.before, piece, orders):
            yield stop_for("ruling", piece)
    if played.inputs.answers.keys() - set(filter(lambda lost: isinstance(lost, str), played.resolution.lost)):
        yield stop_for("answer")


def _call_backs(rules: ConflictRules, played: PlayedRound, after: State, players: Collection[str]) -> Iterator[Stop]:
    for old in rules.declarers(played.before):
        new = after.piece(old.id)
        if old.id not in players or not rules.is_active(new):
            continue
        plan = plan_of(rules, played.before, old, played.inputs.plans.get(old.id))
        target = after.find(played.resolution.targets.get(old.id, ""))
        if flag(plan, "call_back_now"):
            yield stop_for("asked", new)
        if rules.picks_targets and life_line_crossed(rules, old, new, plan):
            yield stop_for("life", new)
        if flag(plan, "call_back_target") and target and not rules.is_active(target):
            yield stop_for("target-down", new)


def _broken_plans(rules: ConflictRules, played: PlayedRound, after: State, players: Collection[str]) -> Iterator[Stop]:
    if not rules.picks_targets:
        return
    for piece in rules.declarers(after):
        if piece.hidden and piece.id not in players:
            continue
        plan = plan_of(rules, after, piece)
        if ward_of(rules, played.before, piece, plan) and not ward_of(rules, after, piece, plan):
            yield stop_for("ward-lost", piece)
        if piece.id in players and not foes(rules, after, piece):
            yield stop_for("no-foe", piece)


def _pairs(before: State, after: State) -> list[tuple[Piece, Piece]]:
    """A round neither adds pieces nor reorders them."""
    return list(zip(before.pieces, after.pieces, strict=True))


def _fell(rules: ConflictRules, old: Piece, new: Piece) -> bool:
    return rules.has_fallen(new) and not rules.has_fallen(old)
