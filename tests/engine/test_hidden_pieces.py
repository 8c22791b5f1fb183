"""A piece can be hidden after others have named it in their orders."""

import pytest
from msgspec.structs import replace

from engine.dice import KeyedDice
from engine.rounds.audience import Onlooker
from engine.rounds.events import seen_by
from engine.rounds.inputs import Inputs, Order
from engine.rounds.loop import resolve
from tests.engine.test_odds import duel


@pytest.mark.parametrize(
    ("key", "order"),
    [
        ("ryf", Order("first_aid", {"patient": "cy"})),
        ("d6", Order("assist", {"ally": "cy"})),
        ("d10", Order("joint", {"partner": "cy", "target": "bor"})),
        ("d10", Order("power_shield", {"power": "ice", "targets": ({"target": "cy"},)})),
    ],
    ids=lambda value: getattr(value, "action", value),
)
def test_an_order_that_names_a_hidden_friend_plays_as_if_they_had_gone(key, order):
    rules, state, ana = duel(key, {"powers": ({"power": "ice"},)}, {})

    def read(mark):
        cy = replace(ana, id="cy", name="Cy", sheet=ana.sheet | {"life": 5}, marks={mark: True})
        theirs = (Order("joint", {"partner": "ana", "target": "bor"}),) if order.action == "joint" else ()
        inputs = Inputs({"ana": (order,), "cy": theirs})
        events = resolve(rules, state.with_piece(cy), inputs, KeyedDice(b"")).events
        return seen_by([event for event in events if event.turn == "ana"], Onlooker.of(["ana"], ["a"]))

    assert read("hidden") == read("gone") != ()
