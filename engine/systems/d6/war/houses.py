"""A house: its resources, domains, forts and roster, and what it can afford."""

from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from engine.dice import Dice, Roll, parse, roll
from engine.fields import Problem, problem
from engine.systems.d6.war.house_rules import Catalogues
from engine.systems.d6.war.troops import Troops, UnitSheets
from engine.values import Readable, Values, number
from engine.words import Text, text

RESOURCES = ("defence", "influence", "lands", "law", "population", "power", "wealth")
MOST_OF_A_RESOURCE = 1_000
# Amounts by resource. Each is a whole number or a half, which a float holds exactly.
Amounts = dict[str, float]


class RosterUnit(Struct, frozen=True):
    """A house's unit. `id` is also its piece's id in a battle, so it is unique in the campaign and has no slash."""

    id: str
    name: str
    sheet: Values


class Domain(Struct, frozen=True):
    """A house's land. `garrison_months` is how long troops must still be kept in one that was conquered."""

    id: str
    name: str
    lands: float = 0
    settlement: bool = False
    garrison_months: int = 0


class Holding(Struct, frozen=True):
    """A house's fort. `kind` is a key of `Catalogues.forts`, and `domain` the id of the domain it stands in."""

    id: str
    name: str
    kind: str
    domain: str = ""


class House(Struct, frozen=True):
    resources: Amounts = {}
    glory: int = 0
    domains: tuple[Domain, ...] = ()
    forts: tuple[Holding, ...] = ()
    units: tuple[RosterUnit, ...] = ()
    format: int = 1

    def amount(self, resource: str) -> float:
        return self.resources.get(resource, 0)

    def adjusted(self, changes: Mapping[str, float]) -> "House":
        """Return the house with these changes to its resources, none of which falls below 0."""
        return replace(self, resources={key: max(0, self.amount(key) + changes.get(key, 0)) for key in RESOURCES})

    def actual(self, changes: Mapping[str, float]) -> Amounts:
        """Return what these changes come to, since a house cannot lose more than it has."""
        capped = {key: max(amount, -self.amount(key)) for key, amount in changes.items()}
        return {key: amount for key, amount in capped.items() if amount}


class Deal(Struct, frozen=True):
    """The house after a purchase and what it `paid` (for a ledger); with `problems`, the house as it was."""

    house: House
    paid: Amounts = {}
    problems: tuple[Problem, ...] = ()


def resource_name(resource: str) -> Text:
    return text(f"war.resource-{resource}")


def amount_in_words(amount: float) -> str:
    """Write an amount as either language reads it: 2.5 is "2½"."""
    whole, sign = int(abs(amount)), "−" if amount < 0 else ""
    return sign + (f"{whole or ''}½" if amount % 1 else str(whole))


def roll_house(dice: Dice) -> tuple[House, tuple[Roll, ...]]:
    """Roll a new house, with 7d6 in each resource."""
    rolls = {key: roll(parse("7d6"), dice, label=resource_name(key)) for key in RESOURCES}
    return House({key: float(made.total) for key, made in rolls.items()}), tuple(rolls.values())


def set_resources(house: House, amounts: Mapping[str, float]) -> Deal:
    """Set some resources outright, as the GM may. A problem's field is the resource's key."""
    problems = tuple(
        problem(key, "war.house", "war.bad-amount", limit=MOST_OF_A_RESOURCE)
        for key, amount in amounts.items()
        if key not in RESOURCES or not 0 <= amount <= MOST_OF_A_RESOURCE or amount * 2 % 1
    )
    if problems:
        return Deal(house, problems=problems)
    paid = {key: house.amount(key) - amount for key, amount in amounts.items() if amount != house.amount(key)}
    return Deal(replace(house, resources={**house.resources, **amounts}), paid)


def unspent(catalogues: Catalogues, house: House) -> Amounts:
    """Return each resource less what is tied up: Power in units, Defence in forts and Lands in domains."""
    tied: Amounts = {
        "power": sum(Troops(catalogues, unit.sheet).power for unit in house.units),
        "defence": sum(catalogues.forts[fort.kind].value for fort in house.forts if fort.kind in catalogues.forts),
        "lands": sum(domain.lands for domain in house.domains),
    }
    return {key: house.amount(key) - tied.get(key, 0) for key in RESOURCES}


def save_unit(catalogues: Catalogues, house: House, unit: RosterUnit) -> Deal:
    """Raise a unit or, if the roster has its id, train or equip it. Gear that is given up is not refunded."""
    old = next((listed for listed in house.units if listed.id == unit.id), None)
    review = UnitSheets(catalogues).review(unit.sheet, old.sheet if old else None)
    problems = review.problems
    if not unit.name.strip():
        problems += (problem("name", "war.house", "war.needs-a-name"),)
    if not old and number(review.values, "earned_ranks"):
        problems += (problem("earned_ranks", "war.survivors", "sheet.locked", field=text("war.earned-ranks")),)
    if problems:
        return Deal(house, problems=problems)
    saved = replace(unit, sheet=review.values)
    roster = tuple(saved if listed is old else listed for listed in house.units) if old else (*house.units, saved)
    price = _price(catalogues, saved.sheet, old.sheet if old else None)
    return _pay(catalogues, house, replace(house, units=roster), price)


def disband(house: House, unit_id: str) -> House:
    """Take a unit off the roster. Its Power is free again, but nothing that was paid comes back."""
    return replace(house, units=tuple(unit for unit in house.units if unit.id != unit_id))


def add_fort(catalogues: Catalogues, house: House, fort: Holding) -> Deal:
    if fort.kind not in catalogues.forts or fort.domain not in ("", *(domain.id for domain in house.domains)):
        return Deal(house, problems=(problem("kind", "war.forts", "war.no-such-purchase"),))
    return _pay(catalogues, house, replace(house, forts=(*house.forts, fort)), {})


def add_domain(catalogues: Catalogues, house: House, domain: Domain) -> Deal:
    if problems := set_resources(house, {"lands": domain.lands}).problems:
        return Deal(house, problems=problems)
    return _pay(catalogues, house, replace(house, domains=(*house.domains, domain)), {})


def abandon(house: House, holding_id: str) -> House:
    """Give up a fort, or a domain with the forts in it. What they tied up is free again."""
    domains = tuple(domain for domain in house.domains if domain.id != holding_id)
    return replace(house, domains=domains, forts=tuple(f for f in house.forts if holding_id not in (f.id, f.domain)))


def months_pass(house: House, months: int) -> House:
    """Count down every garrison duty."""
    domains = (replace(domain, garrison_months=max(0, domain.garrison_months - months)) for domain in house.domains)
    return replace(house, domains=tuple(domains))


def _price(catalogues: Catalogues, sheet: Readable, before: Readable | None) -> Amounts:
    new, old = Troops(catalogues, sheet), None if before is None else Troops(catalogues, before)
    price: Amounts = {"wealth": new.wealth - (old.wealth if old else 0), "lands": 0}
    price["population"] = 0 if old else new.population
    for gear in catalogues.gear.values():
        price[gear.paid_in] += gear.cost * max(0, number(sheet, gear.field) - number(before or {}, gear.field))
    return {key: amount for key, amount in price.items() if amount}


def _pay(catalogues: Catalogues, house: House, after: House, price: Amounts) -> Deal:
    """Charge `price` for turning `house` into `after`, or refuse if the house has too little to spare."""

    def shortfalls() -> Iterator[Problem]:
        had, has = unspent(catalogues, house), unspent(catalogues, after)
        for key in RESOURCES:
            if (needed := had[key] - has[key] + price.get(key, 0)) > max(0, had[key]):
                figures = {"needed": amount_in_words(needed), "left": amount_in_words(max(0, had[key]))}
                yield problem("", "war.house", "war.cannot-afford", resource=resource_name(key), **figures)

    if problems := tuple(shortfalls()):
        return Deal(house, problems=problems)
    return Deal(after.adjusted({key: -amount for key, amount in price.items()}), price)
