"""Warfare's rules outside rounds, for scenario files to call by name. Amounts are written as "2" or "2½"."""

from collections.abc import Iterable, Mapping

from engine.contract.system import Calculation
from engine.dice import RoundDice
from engine.rounds.state import State
from engine.systems.d6.war import aftermath, houses
from engine.systems.d6.war.house_rules import Catalogues
from engine.systems.d6.war.houses import RESOURCES, Domain, Holding, House, RosterUnit, amount_in_words
from engine.systems.d6.war.mustering import lieutenants_allowed
from engine.systems.d6.war.units import is_unit
from engine.values import Readable, Values, flag, number, word


def calculations(house_rules: Readable) -> Mapping[str, Calculation]:
    """Return the calculations by name."""
    catalogues = Catalogues.read(house_rules)

    def new_house(state: State, given: Values, dice: RoundDice) -> Values:
        """The resources of a house, rolled at `house/house/resources`."""
        return _written("", houses.roll_house(dice.at("house/house/resources/1"))[0].resources)

    def raise_unit(state: State, given: Values, dice: RoundDice) -> Values:
        """Given a house's resources and a unit's sheet: what is left unspent, or why not."""
        sheet = {key: value for key, value in given.items() if key not in RESOURCES}
        deal = houses.save_unit(catalogues, _house(given), RosterUnit("unit", "Unit", sheet))
        refusals: Values = {"refusal": deal.problems[0].message.say("en")} if deal.problems else {}
        return _written("", houses.unspent(catalogues, deal.house)) | refusals

    def glory(state: State, given: Values, dice: RoundDice) -> Values:
        return {"glory": aftermath.glory(*(number(given, key) for key in ("own", "enemy", "defeated")))}

    def lieutenants(state: State, given: Values, dice: RoundDice) -> Values:
        return {"lieutenants": lieutenants_allowed(number(given, "units"))}

    def after_battle(state: State, given: Values, dice: RoundDice) -> Values:
        """Both houses have the resources given. The side `holder` has a domain of `domain_lands`, with a `fort`."""
        holder, kind = word(given, "holder"), word(given, "fort")
        domains = (Domain("domain", "Domain", number(given, "domain_lands"), flag(given, "settlement")),)
        forts = (Holding("fort", "Fort", kind, "domain"),) if kind else ()
        before = {}
        for side in dict.fromkeys(piece.side for piece in state.pieces):
            units = tuple(RosterUnit(p.id, p.name, p.sheet) for p in state.pieces if is_unit(p) and p.side == side)
            held = side == holder
            before[side] = House(
                _house(given).resources, domains=domains if held else (), forts=forts if held else (), units=units
            )
        stakes = aftermath.Stakes("domain", flag(given, "keeps_domain"), winner=word(given, "winner") or None)
        worked_out = aftermath.work_out_aftermath(catalogues, state, before, stakes, dice)
        results: Values = {}
        for side, house in aftermath.settle(worked_out, before).items():
            results |= _written(f"{side}.", house.resources) | dict(_holdings(side, house))
            results |= {f"{fate.unit}.lost": fate.lost for fate in worked_out.shares[side].fates}
            results |= {f"{leader}.dead": True for leader in worked_out.shares[side].dead_leaders}
        return results

    found = (new_house, raise_unit, glory, lieutenants, after_battle)
    return {calculation.__name__: calculation for calculation in found}


def _house(given: Values) -> House:
    return House({key: number(given, key) for key in RESOURCES})


def _written(prefix: str, amounts: Mapping[str, float]) -> Values:
    return {prefix + key: amount_in_words(amount) for key, amount in amounts.items()}


def _holdings(side: str, house: House) -> Iterable[tuple[str, int | str]]:
    yield f"{side}.glory", house.glory
    yield f"{side}.domains", len(house.domains)
    yield f"{side}.forts", len(house.forts)
    yield f"{side}.garrison_months", sum(domain.garrison_months for domain in house.domains)
    for unit in house.units:
        yield f"{unit.id}.training", word(unit.sheet, "training")
        yield f"{unit.id}.earned_ranks", number(unit.sheet, "earned_ranks")
