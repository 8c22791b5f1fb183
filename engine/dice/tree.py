"""What an expression means, apart from how it was typed."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from engine.words import Text

Rank = Literal["low", "middle", "high"]
Selector = Literal["kh", "kl", "km", "dh", "dl"]


class Number(Struct, frozen=True):
    """A constant, or a value from a sheet with the name it goes by."""

    value: int
    label: Text | None = None


class Handful(Struct, frozen=True):
    """`count` dice whose faces run from `low` to `high`."""

    count: int
    low: int
    high: int
    explodes: bool = False
    reroll: tuple[range, ...] = ()
    reroll_once: tuple[range, ...] = ()
    select: tuple[Selector, int] | None = None
    successes: range | None = None


class TargetDie(Struct, frozen=True):
    """One of three dice, picked by rank; all three are rolled again while the pick is the top face."""

    sides: int
    rank: Rank


class Pool(Struct, frozen=True):
    """Six-sided test and bonus dice, of which the best `test - penalty` count."""

    test: int
    bonus: int = 0
    penalty: int = 0


class Sum(Struct, frozen=True):
    """Terms, each with its sign."""

    terms: tuple[tuple[int, "Node"], ...]


class Product(Struct, frozen=True):
    left: "Node"
    right: "Node"


class Quotient(Struct, frozen=True):
    dividend: "Node"
    divisor: int


Node = Number | Handful | TargetDie | Pool | Sum | Product | Quotient


class Expression(Struct, frozen=True):
    """A whole roll. With `check` set, it is that check of the sheet and `tree` holds only its flat modifier."""

    notation: str
    tree: Node
    target: int | None = None
    label: str | None = None
    check: str = ""
    uses_sheet: bool = False
    # What changed the dice after they were typed.
    notes: tuple[Text, ...] = ()


def with_penalty_dice(node: Node, count: int) -> Node:
    """Make the first pool keep `count` fewer dice. Anything without a pool comes back as it was."""
    match node:
        case Pool():
            return replace(node, penalty=node.penalty + count)
        case Sum():
            for index, (sign, term) in enumerate(node.terms):
                if sign > 0 and (hindered := with_penalty_dice(term, count)) != term:
                    return Sum((*node.terms[:index], (sign, hindered), *node.terms[index + 1 :]))
        case Product():
            left = with_penalty_dice(node.left, count)
            return Product(left, node.right if left != node.left else with_penalty_dice(node.right, count))
        case Quotient():
            return Quotient(with_penalty_dice(node.dividend, count), node.divisor)
    return node


def constant(node: Node) -> int | None:
    """Return the value of a node without dice, or None if it has any."""
    match node:
        case Number():
            return node.value
        case Sum():
            total = 0
            for sign, term in node.terms:
                if (value := constant(term)) is None:
                    return None
                total += sign * value
            return total
        case Product():
            left, right = constant(node.left), constant(node.right)
            return None if left is None or right is None else left * right
        case Quotient():
            return None if (dividend := constant(node.dividend)) is None else dividend // node.divisor
    return None


def magnitude(node: Node) -> int:
    """Return a bound on the size of the result, explosions aside."""
    match node:
        case Number():
            return abs(node.value)
        case Handful():
            return node.count * node.high
        case TargetDie():
            return node.sides
        case Pool():
            return 6 * node.test
        case Sum():
            return sum(magnitude(term) for _, term in node.terms)
        case Product():
            return max(1, magnitude(node.left)) * max(1, magnitude(node.right))
        case Quotient():
            return magnitude(node.dividend)
