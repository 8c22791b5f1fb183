"""Taking a hit: Health, injuries and wounds, defeat and mercy."""

from collections.abc import Iterator

from msgspec import Struct

from engine.fields import Choice, choices
from engine.rounds.audience import knows_numbers_of
from engine.rounds.ranks import MINION, ORDINARY, RANK
from engine.rounds.state import Piece
from engine.rounds.table import Table
from engine.rounds.workings import Sum
from engine.systems.d6 import character
from engine.systems.d6.abilities import TOP_RANK
from engine.systems.d6.marks import HARDY
from engine.values import Values, number, word
from engine.words import Text, message, text


class Soak(Struct, frozen=True):
    """What a character accepts in order to lessen a hit."""

    injuries: int = 0
    wound: bool = False

    @property
    def key(self) -> str:
        if self.wound:
            return "wound"
        return f"injuries-{self.injuries}" if self.injuries else "take"

    def loss(self, sheet: Values, damage: int) -> int:
        """Return the Health that the hit still takes."""
        return 0 if self.wound else max(0, damage - self.injuries * character.endurance(sheet))


def accepts_hurts(piece: Piece) -> bool:
    """Say whether the piece may lessen a hit. A minion never does, and an ordinary NPC only if the GM has said so."""
    if RANK.of(piece) == ORDINARY:
        return HARDY.of(piece) or word(piece.sheet, "order_harm") in ("above", "ask")
    return RANK.of(piece) != MINION


def soaks(sheet: Values, damage: int) -> Iterator[Soak]:
    """Yield every way to take a hit that is of some use, cheapest first."""
    for injuries in range(character.room_for_injuries(sheet) + 1):
        yield Soak(injuries)
        if not Soak(injuries).loss(sheet, damage):
            break
    if character.survives_a_wound(sheet):
        yield Soak(wound=True)


def standing_soak(sheet: Values, damage: int) -> Soak:
    """Return the cheapest way to take a hit that meets the character's standing order."""
    order, health = word(sheet, "order_harm", "last"), character.health(sheet)
    # Someone already at or under their line tries to lose no more.
    line = min(number(sheet, "order_health"), health - 1)
    if order == "never":
        return Soak()
    for floor in (line, 0) if order == "above" else (0,):
        for soak in soaks(sheet, damage):
            if health - soak.loss(sheet, damage) > floor:
                return soak
    return Soak()


def adjust(table: Table, piece: Piece, key: str, amount: int, most: int = TOP_RANK) -> int:
    """Change a count on the sheet, within its limits. Returns the change made."""
    before = number(table.piece(piece.id).sheet, key)
    after = table.within_limits(piece, text(f"d6.{key}"), before, amount, least=0, most=max(most, before))
    table.set_sheet(piece, key, after, text(f"d6.{key}"))
    return after - before


def recover(table: Table, piece: Piece, amount: int | None = None) -> int:
    """Give back Health: all of it, if no amount is given. The dead get none."""
    sheet = table.piece(piece.id).sheet
    if character.is_dead(sheet):
        return 0
    most = character.maximum_health(sheet)
    if amount is None:
        if (health := number(sheet, "health")) >= most:
            return 0
        missing = Sum.of(most, text("working.most")).minus(health, text("working.before"))
        amount = table.work_out(piece, text("working.recovered"), missing)
    return adjust(table, piece, "health", amount, most)


def show_loss(table: Table, piece: Piece, damage: Sum) -> int:
    """Show what a hit comes to, once armour and any injuries or wound have had their share, and return it."""
    return table.work_out(piece, message("working.damage-to", piece=piece.name).as_text(), damage.at_least(0))


def take_hit(table: Table, piece: Piece, hit: Sum, striker: Piece | None = None) -> None:
    """Deal damage that has got past the armour. `striker` is whoever dealt it with a lethal weapon."""
    piece, damage = table.piece(piece.id), hit.total
    if damage <= 0 or character.is_dead(piece.sheet):
        return
    was_standing, own = character.is_standing(piece.sheet), knows_numbers_of(piece.id)
    soak = _choose_soak(table, piece, damage) if was_standing and accepts_hurts(piece) else Soak()
    loss = show_loss(table, piece, _lessened(table, piece, hit, soak))
    if soak.wound:
        adjust(table, piece, "wounds", 1)
        table.tell("d6.wound", "d6.takes-wound", piece=piece)
    elif soak.injuries:
        adjust(table, piece, "injuries", soak.injuries)
        if soak.injuries == 1:
            table.tell("d6.injury", "d6.takes-injury", piece=piece)
        else:
            table.tell("d6.injury", "d6.takes-injuries", piece=piece, count=soak.injuries, secrets={"count": own})
    if loss:
        adjust(table, piece, "health", -loss)
        table.tell("d6.damage", "d6.loses-health", piece=piece, amount=loss, secrets={"amount": own})
    if not character.is_standing(table.piece(piece.id).sheet):
        if was_standing:
            table.tell("d6.defeat", "d6.is-defeated", piece=piece)
        if striker:
            _decide_fate(table, striker, piece)


def _lessened(table: Table, piece: Piece, hit: Sum, soak: Soak) -> Sum:
    if soak.wound:
        return hit.at_most(0, text("d6.sum-wound"))
    if not soak.injuries:
        return hit
    each = Sum.of(character.endurance(piece.sheet), text("d6.endurance"))
    absorbed = table.work_out(piece, text("d6.sum-absorbed"), each.times(soak.injuries, text("d6.sum-injuries")))
    return hit.minus(absorbed, text("d6.sum-injuries"), carried=True)


def apply_gm_harm(table: Table, piece: Piece, amount: int, track: str) -> None:
    """Apply the GM's harm, or healing if it is negative. Injuries past the limit become wounds."""
    sheet = table.piece(piece.id).sheet
    if character.is_dead(sheet):
        return
    if track == "injuries":
        taken = adjust(table, piece, track, amount, most=character.endurance(sheet))
        if amount > max(0, taken):
            over = Sum.of(amount, text("working.ruled"), carried=True).minus(taken, text("d6.sum-injuries"))
            adjust(table, piece, "wounds", table.work_out(piece, text("d6.sum-overflow"), over))
    elif track in ("wounds", "fatigue"):
        adjust(table, piece, track, amount)
    elif amount < 0:
        recover(table, piece, -amount)
    else:
        take_hit(table, piece, Sum.of(amount, text("working.ruled"), carried=True))
        return
    if character.is_dead(table.piece(piece.id).sheet):
        table.set_sheet(piece, "dead", True, text("d6.dead"))
        table.tell("d6.wound", "d6.dies-of-wounds", piece=piece)
    else:
        table.tell("round.rulings", "d6.condition-changes", piece=piece, minor=True)


def _choose_soak(table: Table, piece: Piece, damage: int) -> Soak:
    sheet = piece.sheet
    # Injuries that would not stave off defeat are no choice at all.
    options = {
        soak.key: soak
        for soak in soaks(sheet, damage)
        if not soak.injuries or soak.loss(sheet, damage) < character.health(sheet)
    }
    if word(sheet, "order_harm") != "ask" or len(options) == 1:
        return standing_soak(sheet, damage)
    asked = message(
        "d6.ask-soak",
        piece=piece.name,
        damage=damage,
        health=character.health(sheet),
        injuries=number(sheet, "injuries"),
        wounds=number(sheet, "wounds"),
        endurance=character.endurance(sheet),
    )
    listed = tuple(Choice(key, _describe(soak, sheet, damage)) for key, soak in options.items())
    return options[table.ask(piece, "soak", "d6.injury", asked, listed, standing_soak(sheet, damage).key)]


def _describe(soak: Soak, sheet: Values, damage: int) -> Text:
    if soak.wound:
        kind = "wound"
    elif soak.injuries:
        kind = "injury" if soak.injuries == 1 else "injuries"
    else:
        kind = "take"
    choice = message(f"d6.soak-{kind}", count=soak.injuries).as_text()
    left = character.health(sheet) - soak.loss(sheet, damage)
    return message("d6.soak-leaves" if left > 0 else "d6.soak-defeats", choice=choice, health=left).as_text()


def _decide_fate(table: Table, striker: Piece, victim: Piece) -> None:
    """Kill, maim or shame a defeated foe, as the striker's player chooses."""
    fate = word(striker.sheet, "order_mercy", "kill")
    if fate == "ask":
        asked = message("d6.ask-mercy", piece=striker.name, target=victim.name)
        fate = table.ask(
            striker, f"mercy-{victim.id}", "d6.defeat", asked, choices("d6.mercy-", "kill", "maim", "shame")
        )
    key, phrase = {"maim": ("maimed", "d6.maims"), "shame": ("shamed", "d6.shames")}.get(fate, ("dead", "d6.kills"))
    table.set_sheet(victim, key, True, text(f"d6.{key}"))
    table.tell("d6.defeat", phrase, piece=striker, target=victim)
