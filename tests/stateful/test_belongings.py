"""Random sequences of gifts, edits and changes that wait for the GM, checked against a count of who owns what."""

from collections import Counter
from dataclasses import dataclass

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import invariant, precondition, rule

from characters.access.sheets import sheet_of, values_of
from characters.actions.approval import approve_sheet, return_sheet, withdraw_proposal
from characters.actions.editing import save_sheet
from characters.actions.trading import give
from tests.stateful.machine import Machine, pick, run
from web.refusals import Refusal

MONEY = "money"
START = {MONEY: 20, "rope": 2, "torch": 3}
PARTNER = {"ana": "luis", "luis": "ana"}
people = st.sampled_from(list(PARTNER))
amounts = st.integers(1, 6)


@dataclass(frozen=True)
class Purchase:
    """One thing bought for a price. It waits for the GM because it comes with a change of specialisation."""

    thing: str
    price: int


class BelongingsMachine(Machine):
    def __init__(self, cast):
        super().__init__()
        self.cast = cast
        self.personas = {"ana": cast.ana, "luis": cast.luis}
        self.owned = {person: Counter(START) for person in PARTNER}
        self.specialised = dict.fromkeys(PARTNER, False)
        self.waiting = {}

    def values(self, person):
        return values_of(self.cast.campaign, sheet_of(self.personas[person]))

    def gear_with(self, person, thing):
        """The rows that the editor would send with one more of a thing."""
        gear = [dict(row) for row in self.values(person)["gear"]]
        if stack := next((row for row in gear if row["item"] == thing), None):
            stack["quantity"] += 1
            return tuple(gear)
        return (*gear, {"item": thing, "quantity": 1})

    @rule(data=st.data(), person=people, amount=amounts, twice=st.booleans())
    def give_something(self, data, person, amount, twice):
        sheet, values = sheet_of(self.personas[person]), self.values(person)
        holdings = [(MONEY, MONEY, self.owned[person][MONEY])]
        holdings += [(f"gear.{index}", row["item"], row["quantity"]) for index, row in enumerate(values["gear"])]
        name, thing, most = pick(data, holdings)

        def send():
            receiver = self.personas[PARTNER[person]]
            give(self.cast.viewer(person), sheet.persona, receiver.id, {name: amount}, sheet.version)

        if amount <= most:
            send()
            self.owned[person][thing] -= amount
            self.owned[PARTNER[person]][thing] += amount
        if amount > most or twice:
            with pytest.raises(Refusal):
                send()

    @rule(person=people, money=st.integers(0, 30))
    def gm_sets_the_money(self, person, money):
        save_sheet(self.cast.gm, self.personas[person], {MONEY: money})
        self.owned[person][MONEY] = money

    @rule(person=people, thing=st.sampled_from(["torch", "chalk"]))
    def pick_something_up(self, person, thing):
        save_sheet(self.cast.viewer(person), self.personas[person], {"gear": self.gear_with(person, thing)})
        self.owned[person][thing] += 1

    @precondition(lambda self: len(self.waiting) < len(PARTNER))
    @rule(data=st.data(), thing=st.sampled_from(["rope", "lamp"]), price=amounts)
    def propose(self, data, thing, price):
        person = pick(data, (each for each in PARTNER if each not in self.waiting))
        price = min(price, self.owned[person][MONEY])
        sent = {
            MONEY: self.owned[person][MONEY] - price,
            "gear": self.gear_with(person, thing),
            "mark_brawl": not self.specialised[person],
        }
        save_sheet(self.cast.viewer(person), self.personas[person], sent)
        self.waiting[person] = Purchase(thing, price)

    @precondition(lambda self: self.waiting)
    @rule(data=st.data())
    def approve(self, data):
        """A change can be approved whatever has happened since, so long as there is still the money for it."""
        person = pick(data, self.waiting)
        purchase = self.waiting[person]
        if purchase.price > self.owned[person][MONEY]:
            with pytest.raises(Refusal):
                approve_sheet(self.cast.gm, self.personas[person])
            return
        approve_sheet(self.cast.gm, self.personas[person])
        self.owned[person].update({MONEY: -purchase.price, purchase.thing: 1})
        self.specialised[person] = not self.specialised[person]
        del self.waiting[person]

    @precondition(lambda self: len(self.waiting) == len(PARTNER))
    @rule(person=people, by_gm=st.booleans())
    def drop_a_proposal(self, person, by_gm):
        if by_gm:
            return_sheet(self.cast.gm, self.personas[person], "Not now.")
        else:
            withdraw_proposal(self.cast.viewer(person), self.personas[person])
        del self.waiting[person]

    @invariant()
    def the_sheets_agree_with_the_count(self):
        for person, persona in self.personas.items():
            sheet = sheet_of(persona)
            values = values_of(self.cast.campaign, sheet)
            owned = Counter({MONEY: values[MONEY]})
            for row in values["gear"]:
                owned[row["item"]] += row["quantity"]
            assert owned == self.owned[person], f"what {person} owns"
            assert (values["mark_brawl"], sheet.awaits_gm) == (self.specialised[person], person in self.waiting)


def test_who_owns_what_follows_the_count(cast):
    gear = tuple({"item": thing, "quantity": number} for thing, number in START.items() if thing != MONEY)
    for persona in (cast.ana, cast.luis):
        save_sheet(cast.gm, persona, {MONEY: START[MONEY], "gear": gear})
    run(lambda: BelongingsMachine(cast), examples=14, steps=25)
