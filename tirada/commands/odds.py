import argparse

from engine.contract.odds import expression_odds
from engine.dice import DiceError
from engine.dice.odds import distribution
from engine.dice.odds_cost import NEGLIGIBLE
from tirada.commands import BadInput, Subcommands, print_json
from tirada.commands.roll import read_expression


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("odds", help="work out the exact odds of a dice expression")
    parser.add_argument("expression", help='for example "2d6+1 vs 8"; without a difficulty, every total is listed')
    parser.add_argument("--json", action="store_true")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    expression = read_expression(options.expression)
    try:
        spread, odds = distribution(expression.tree), expression_odds(expression)
    except DiceError as error:
        raise BadInput(error) from error
    rows = [(total, chance, odds.reaching.get(total, 0)) for total, chance in spread.chances.items()]
    if options.json:
        print_json(
            {
                "probability": odds.success,
                "target": expression.target,
                "notation": expression.notation,
                "label": expression.label,
                "mean": spread.mean,
                "open_ended": spread.open_ended,
                "totals": [{"total": total, "probability": one, "at_least": more} for total, one, more in rows],
            }
        )
        return
    if odds.success is None:
        print(f"{'Total':>8} {'Exactly':>9} {'At least':>9}")
        print("\n".join(f"{total:>8} {one:>9.3%} {more:>9.3%}" for total, one, more in rows if more >= 5e-6))
    else:
        print(f"{expression.notation} vs {expression.target}: {odds.success * 100:.6g}%")
    print(f"Mean {spread.mean:.2f}, standard deviation {spread.deviation:.2f}.")
    if spread.empty_pool:
        print("The pool has no dice left to keep, so the roll always fails.")
    if spread.open_ended:
        print(f"Explosions are followed until the chance of going on is below {NEGLIGIBLE:g}.")
