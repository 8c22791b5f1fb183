"""Parley between commanders, and the ways a battle ends."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from engine.fields import Field, Problem, choices, problem
from engine.rounds.inputs import Action, Declaration, Slot
from engine.rounds.state import DECIDED, PHASE, WINNER, State
from engine.systems.d6.war.battle_round import BattleRound
from engine.systems.d6.war.battle_view import OVER
from engine.systems.d6.war.marks import OFFERS
from engine.values import Row, word
from engine.words import Text, message, text

RULE = "war.parley"
GIVE_UP = Action("give_up", text("war.action-give_up"), rule="war.standing-orders")
NO_TERMS = Action("fight", text("war.action-fight"), rule=RULE)
OFFER = Action(
    "offer",
    text("war.action-offer"),
    (
        Field(
            "outcome", text("war.outcome"), "choice", choices=choices("war.outcome-", "truce", "you_yield", "we_yield")
        ),
        Field("terms", text("war.terms"), "long_text"),
    ),
    RULE,
)


class Offer(Struct, frozen=True):
    """Terms on the table. `outcome` is `truce`, `we_yield` or `you_yield`, as `side` would say it."""

    side: str
    outcome: str
    terms: str

    def in_words(self, side_name: str) -> Text:
        return message(f"war.offers-{self.outcome}", leader=side_name, terms=self.terms).as_text()

    def winner(self, accepted_by: str) -> str:
        return {"we_yield": accepted_by, "you_yield": self.side}.get(self.outcome, "")


def offers(state: State) -> tuple[Offer, ...]:
    """Return the offers awaiting an answer or, once the battle has ended by agreement, those that were accepted."""
    return tuple(Offer(word(r, "side"), word(r, "outcome"), word(r, "terms")) for r in OFFERS.of(state))


def slots(state: State, side: str) -> tuple[Slot, ...]:
    actions = [NO_TERMS, OFFER]
    if any(offer.side != side for offer in offers(state)):
        actions.append(Action("accept", text("war.action-accept"), rule=RULE))
    return (Slot(text("war.title-parley"), (*actions, GIVE_UP)),)


def problems(orders: Declaration) -> Iterator[Problem]:
    if orders[0].action == "offer" and not word(orders[0].parameters, "terms").strip():
        yield problem("0.terms", RULE, "war.say-the-terms")


def play(battle: BattleRound, declarations: Mapping[str, Declaration]) -> bool:
    """Play a round of parley, and return whether the talking is over.

    It goes on while there are new terms and nobody has refused the last ones.
    """
    standing, refused = offers(battle.table.state), False
    made: list[Offer] = []
    accepted: dict[str, Offer] = {}
    for leader_id, orders in declarations.items():
        leader, order = battle.leaders[leader_id], orders[0]
        theirs = next((offer for offer in standing if offer.side != leader.side), None)
        if order.action == "offer":
            offer = Offer(leader.side, word(order.parameters, "outcome"), word(order.parameters, "terms"))
            made.append(offer)
            battle.tell(RULE, f"offers-{offer.outcome}", leader=leader, terms=offer.terms)
        elif order.action == "accept" and theirs:
            accepted[leader.side] = theirs
            battle.tell(RULE, "accepts", leader=leader)
        elif order.action == "fight":
            refused = refused or theirs is not None
            unanswered = "stands-by-terms" if standing else "offers-nothing"
            battle.tell(RULE, "refuses" if theirs else unanswered, leader=leader)
    if accepted:
        kept = list(accepted.values())
    elif refused:
        kept = []
    else:
        kept = made
    written: tuple[Row, ...] = tuple({"side": o.side, "outcome": o.outcome, "terms": o.terms} for o in kept)
    battle.table.set_state(OFFERS, written or None)
    if accepted:
        winners = {offer.winner(side) for side, offer in accepted.items()}
        finish(battle, winners.pop() if len(winners) == 1 else "", RULE)
    return bool(accepted) or not kept


def give_up(battle: BattleRound, declarations: Mapping[str, Declaration]) -> bool:
    """End the battle, before anything else happens, if a commander gives up. Return whether one did."""
    yielding = [
        battle.leaders[key] for key, orders in declarations.items() if orders and orders[0].action == GIVE_UP.key
    ]
    for leader in yielding:
        battle.tell(GIVE_UP.rule, "gives-up", leader=leader)
    if yielding:
        left = battle.ground.camps.keys() - {leader.side for leader in yielding}
        finish(battle, left.pop() if len(left) == 1 else "", GIVE_UP.rule)
    return bool(yielding)


def finish(battle: BattleRound, winner: str, rule: str) -> None:
    """End the battle. `winner` is a side, or "" for a draw."""
    battle.table.set_state(PHASE, OVER)
    battle.table.set_state(DECIDED, True)
    battle.table.set_state(WINNER, winner or None)
    if winner:
        battle.tell(rule, "won", side=battle.ground.camps[winner].name)
    else:
        battle.tell(rule, "drawn")
