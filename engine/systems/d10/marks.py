"""What a Sistema D10 fight remembers between rounds, besides the marks that every system has."""

from functools import cache

from engine.rounds.marks import Mark, flag_mark, number_mark, word_mark

# The one mark of the whole fight: how well anyone can see, as a key of `maths.VISIBILITY`.
VISIBILITY = word_mark("visibility")

# What the piece is behind, as a key of `strikes.COVERS`.
COVER = word_mark("cover")
# A key of `strikes.POSTURES`. The GM sets it, and so do a trip and standing up.
POSTURE = word_mark("posture", "standing")
# The ground that the piece stands on, as a key of `strikes.HEIGHTS`.
HEIGHT = word_mark("height")
# A key of `character.SIZES` that takes the place of the sheet's size.
SIZE = word_mark("size")
# The piece attacks from concealment, by the GM's ruling.
CONCEALED = flag_mark("concealed")
# The piece is off balance, and so easier to hit.
UNSTEADY = flag_mark("unsteady")
# The GM rules that the piece is running. A run on the board counts without this, for its own round.
RUNNING = flag_mark("running")
# The GM rules that the piece cannot move. A grapple counts without this, through its effect.
IMMOBILISED = flag_mark("immobilised")

# The row key of the weapon in hand, or "" for none. Until it is set, the sheet says what is in hand.
HELD = word_mark("held")
# The row keys of the weapons that the sheet had ticked as in hand when the last round began. A change overrules `HELD`.
TICKED = word_mark("ticked")
# The id of the piece's last melee target, which says who is engaged where there is no board.
FACING = word_mark("facing")
# The sides of the die that a shielding power takes off each hit, while the "ward" effect lasts.
WARD_DIE = number_mark("ward_die", 4)


def blows_turned(foe_id: str) -> Mark[int]:
    """Return the mark that counts how many more of the piece's hits have glanced off a foe than have told."""
    return number_mark(f"turned_{foe_id}")


def shots_fired(weapon_key: str) -> Mark[int]:
    """Return the mark that counts a weapon's shots or throws since it was last loaded."""
    return number_mark(f"fired_{weapon_key}")


@cache
def attribute_boost(attribute: str) -> Mark[int]:
    """Return the mark that holds what a power adds to an attribute, while the effect with the same key lasts."""
    return number_mark(f"boost_{attribute}")
