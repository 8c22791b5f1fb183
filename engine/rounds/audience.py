"""Who may see a fact. An audience is a set of badges, any one of which lets its holder in."""

from collections.abc import Iterable

from msgspec import Struct

Audience = frozenset[str]

EVERYONE: Audience = frozenset({"everyone"})
GM_ONLY: Audience = frozenset()


def side(key: str) -> Audience:
    return frozenset({f"side:{key}"})


def commander_of(piece_id: str) -> Audience:
    return frozenset({f"commands:{piece_id}"})


def knows_numbers_of(piece_id: str) -> Audience:
    return frozenset({f"numbers:{piece_id}"})


def narrowed(one: Audience, other: Audience) -> Audience:
    """Return the audience of those who are sure to be in both."""
    if one == EVERYONE:
        return other
    if other == EVERYONE:
        return one
    return one & other


class Onlooker(Struct, frozen=True):
    """A reader, as the badges that they hold. The GM sees everything."""

    badges: frozenset[str] = EVERYONE
    is_gm: bool = False

    @classmethod
    def of(cls, commands: Iterable[str] = (), sides: Iterable[str] = (), numbers: Iterable[str] = ()) -> "Onlooker":
        """Make a reader who commands some pieces, stands with some sides and may read some other pieces' numbers."""
        own = tuple(commands)
        return cls(EVERYONE.union(*map(commander_of, own), *map(side, sides), *map(knows_numbers_of, (*own, *numbers))))

    def sees(self, audience: Audience) -> bool:
        return self.is_gm or not self.badges.isdisjoint(audience)

    def knows_numbers_of(self, piece_id: str) -> bool:
        return self.sees(knows_numbers_of(piece_id))


GM = Onlooker(is_gm=True)
PUBLIC = Onlooker()
