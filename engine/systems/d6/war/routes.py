"""Finding a way across the field.

A set of squares is one integer with a bit for each, so a search spreads a whole step in a few shifts, and even a goal
that cannot be reached costs little.
"""

from collections.abc import Collection, Iterable, Iterator

from engine.board import Square
from engine.systems.d6.war.ground import Area, Ground

_AROUND = tuple((dx, dy) for dy in range(3) for dx in range(3))


class Routes:
    def __init__(self, ground: Ground) -> None:
        self.ground = ground
        # A spare column keeps the end of one row from touching the start of the next.
        self.row = ground.board.width + 1
        self._passable: dict[str, int] = {}

    def find(self, start: Square, goal: Area, moves: str, foes: Collection[Square]) -> list[Square]:
        """Return the shortest way into `goal`, or as near as one can get, without the start."""
        line = [start]
        for square in _line(start, goal):
            if not self.can_step(line[-1], square, moves, foes):
                break
            line.append(square)
        else:
            return line[1:]
        wanted = self._area(goal)
        layers = self._spread(start, wanted, moves, foes)
        reached = sum(layers)
        while not wanted & reached:
            wanted |= wanted << 1 | wanted >> 1
            wanted = (wanted | wanted << self.row | wanted >> self.row) & self._everywhere()
        depth = next(index for index, layer in enumerate(layers) if layer & wanted)
        path = [min(self._squares(layers[depth] & wanted), key=lambda end: _squared_distance(end, start))]
        for layer in reversed(layers[:depth]):
            path.append(self._step_back(path[-1], layer, start, self._terrain(moves)))
        return path[-2::-1]

    def within(self, start: Square, steps: int, moves: str, foes: Collection[Square]) -> list[Square]:
        """Return the squares that some walk of so many steps reaches, the start aside."""
        return list(self._squares(sum(self._spread(start, 0, moves, foes)[1 : steps + 1])))

    def can_step(self, one: Square, other: Square, moves: str, foes: Collection[Square]) -> bool:
        """Say whether a unit can step between two adjacent squares. A diagonal step needs room on one side of it."""
        admits = self.ground.admits
        if other in foes or not admits(other, moves):
            return False
        if one.x == other.x or one.y == other.y:
            return True
        return admits(Square(one.x, other.y), moves) or admits(Square(other.x, one.y), moves)

    def _step_back(self, square: Square, layer: int, start: Square, passable: int) -> Square:
        """Of the squares in `layer` that lead to this one, return the nearest to the start."""
        (x, y), row = square, self.row
        # The three rows around the square, with its top left neighbour at bit 0.
        shift, rows = self._bit(square) - row - 1, (1 << 2 * row + 3) - 1
        window, room = layer >> shift & rows, passable >> shift & rows
        _, _, dx, dy = min(
            ((x + dx - 1 - start.x) ** 2 + (y + dy - 1 - start.y) ** 2, place, dx, dy)
            for place, (dx, dy) in enumerate(_AROUND)
            if window >> dy * row + dx & 1 and (dx == 1 or dy == 1 or (room >> row + dx | room >> dy * row + 1) & 1)
        )
        return Square(x + dx - 1, y + dy - 1)

    def _spread(self, start: Square, wanted: int, moves: str, foes: Collection[Square]) -> list[int]:
        """Return the squares first reached at each step, until one is `wanted` or none is left."""
        passable, row = self._terrain(moves), self.row
        front = 1 << self._bit(start)
        layers = [front]
        free = passable & ~self._bits(foes) & ~front
        while front and not front & wanted:
            across, along = (front << 1 | front >> 1) & passable, (front << row | front >> row) & passable
            front = (across | along | across << row | across >> row | along << 1 | along >> 1) & free
            free ^= front
            layers.append(front)
        return layers

    def _terrain(self, moves: str) -> int:
        if moves not in self._passable:
            features = self.ground.features
            if moves == "ship":
                self._passable[moves] = self._bits(s for s, terrain in features.items() if terrain.admits(moves))
            else:
                barred = self._bits(s for s, terrain in features.items() if not terrain.admits(moves))
                self._passable[moves] = self._everywhere() & ~barred
        return self._passable[moves]

    def _everywhere(self) -> int:
        if "" not in self._passable:
            self._passable[""] = self._area(Area(Square(1, 1), Square(self.row - 1, self.ground.board.height)))
        return self._passable[""]

    def _bit(self, square: Square) -> int:
        return square.y * self.row + square.x

    def _bits(self, squares: Iterable[Square]) -> int:
        bits, row = bytearray((self.ground.board.height + 2) * self.row // 8 + 1), self.row
        for x, y in squares:
            bit = y * row + x
            bits[bit >> 3] |= 1 << (bit & 7)
        return int.from_bytes(bits, "little")

    def _area(self, area: Area) -> int:
        left, right = max(1, area.first.x), min(self.row - 1, area.last.x)
        run = (1 << right + 1) - (1 << left)
        return sum(run << y * self.row for y in range(max(1, area.first.y), area.last.y + 1))

    def _squares(self, bits: int) -> Iterator[Square]:
        while bits:
            top = bits.bit_length() - 1
            y, x = divmod(top, self.row)
            yield Square(x, y)
            bits ^= 1 << top


def _squared_distance(one: Square, other: Square) -> int:
    return (one.x - other.x) ** 2 + (one.y - other.y) ** 2


def _line(start: Square, goal: Area) -> Iterator[Square]:
    dx = min(max(start.x, goal.first.x), goal.last.x) - start.x
    dy = min(max(start.y, goal.first.y), goal.last.y) - start.y
    steps = max(abs(dx), abs(dy))
    for step in range(1, steps + 1):
        yield Square(start.x + (2 * dx * step + steps) // (2 * steps), start.y + (2 * dy * step + steps) // (2 * steps))
