"""A field before the armies arrive, and the ready-made ones."""

from msgspec import Struct

from engine.board import MAX_SIDE, Board, Square
from engine.fields import Choice, choices
from engine.systems.d6.war.ground import Area, strip_along
from engine.systems.d6.war.house_rules import Catalogues
from engine.values import Values

SMALLEST_READY_FIELD = 20
_USUAL_SIDE = 24


class Position(Struct, frozen=True):
    """Where an army deploys, and the edge (`north`, `south`, `east` or `west`) that it retreats to."""

    edge: str
    zone: Area


class Stronghold(Struct, frozen=True):
    """A fort of the defender's. `area` is the ground inside its walls, which are painted as terrain around it.

    `key` should be the id of the house's `Holding` if it is one, so that the aftermath knows what became of it.
    """

    key: str
    kind: str
    area: Area


class Battlefield(Struct, frozen=True):
    """A board with each side's position. `settings` answer `Battle.settings()`: light, weather, gates and walls."""

    board: Board
    attacker: Position
    defender: Position
    forts: tuple[Stronghold, ...] = ()
    settings: Values = {}
    format: int = 1


def ready_field_choices() -> tuple[Choice, ...]:
    return choices("war.field-", "open_ground", "river_crossing", "castle")


def ready_field(catalogues: Catalogues, key: str, width: int = 30, height: int = 30) -> Battlefield:
    """Paint one of `ready_field_choices`, from 20 to 100 squares a side. The attacker comes from the south."""
    width, height = (max(SMALLEST_READY_FIELD, min(MAX_SIDE, side)) for side in (width, height))
    terrain: dict[str, str] = {}
    x, y, depth = (width + 1) // 2, (height + 1) // 2, height // 4
    forts: tuple[Stronghold, ...] = ()

    def paint(kind: str, left: int, top: int, right: int, bottom: int) -> None:
        terrain.update(dict.fromkeys(map(str, Area(Square(left, top), Square(right, bottom)).squares()), kind))

    def grow(kind: str, left: int, top: int, right: int, bottom: int) -> None:
        """An oval that fills the box on a small field, and spreads from its middle on a large one."""
        scale = max(1, min(width, height) / _USUAL_SIDE)
        across, down = (right - left + 1.2) * scale / 2, (bottom - top + 1.2) * scale / 2
        for at in Area(Square(left, top), Square(right, bottom)).squares(margin=round(2 * scale)):
            inside = ((at.x - (left + right) / 2) / across) ** 2 + ((at.y - (top + bottom) / 2) / down) ** 2 <= 1
            if inside and 1 <= at.x <= width and 1 <= at.y <= height:
                terrain[str(at)] = kind

    grow("sparse_woods", 2, height - depth - 1, 5, height - depth + 2)
    grow("sparse_woods", width - 4, depth - 1, width - 1, depth + 2)
    match key:
        case "open_ground":
            grow("hills", x - width // 4, y - 1, x - width // 4 + 4, y + 1)
            grow("dense_woods", x + width // 6, y, x + width // 6 + 3, y + 3)
        case "river_crossing":
            paint("river", 1, y, width, y + 1)
            paint("bridge", x, y, x + 1, y + 1)
            paint("stream", 3, y, 4, y + 1)
            paint("marsh", 2, y + 2, 6, y + 2)
        case "castle":
            depth = 9
            paint("wall", x - 4, 2, x + 4, 8)
            paint("", x - 3, 3, x + 3, 7)
            paint("gate", x, 8, x, 8)
            paint("ruins", x + 5, y + 1, x + 6, y + 2)
            kinds = [kind for kind in ("castle", *catalogues.forts) if kind in catalogues.forts]
            forts = tuple(Stronghold("castle", kind, Area(Square(x - 3, 3), Square(x + 3, 7))) for kind in kinds[:1])
        case _:
            raise ValueError(f"There is no ready field called {key!r}.")
    board = Board(
        width, height, metres=10, terrain={at: kind for at, kind in terrain.items() if kind in catalogues.terrain}
    )
    attacker = Position("south", strip_along(board, "south", height // 4))
    return Battlefield(board, attacker, Position("north", strip_along(board, "north", depth)), forts)
