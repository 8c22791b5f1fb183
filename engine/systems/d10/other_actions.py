"""The actions that attack nobody."""

from engine.rounds.inputs import Order
from engine.rounds.morale import give_up
from engine.rounds.state import GONE, Piece
from engine.systems.d10 import arms, manoeuvres, movement
from engine.systems.d10.character import Character, keyed_rows, with_row
from engine.systems.d10.checks import check_test, open_checks
from engine.systems.d10.fight_round import FightRound
from engine.systems.d10.marks import VISIBILITY, shots_fired
from engine.systems.d10.strikes import free_attack_arm, provoke
from engine.values import Row, flag, number, word

# The level of Quick Draw at which using an item takes no action.
FREE_ITEM = 6


def items_at_hand(character: Character) -> dict[str, Row]:
    """Return the gear that has a name and is not used up, by row key."""
    gear = keyed_rows(character.sheet, "gear")
    return {key: row for key, row in gear.items() if number(row, "quantity") and word(row, "item")}


def move(fight_round: FightRound, piece: Piece, order: Order) -> None:
    """Stand up and go to the order's square or, without a board, leave the melee."""
    table, prone = fight_round.table, fight_round.character(piece).prone
    movement.stand_up(fight_round, piece)
    if table.state.board and piece.square:
        moved = movement.go_to(fight_round, piece, order, movement.STEP if prone else movement.RUN)
        if not moved and not prone:
            hold(fight_round, piece, order)
        return
    movement.break_off(fight_round, piece)
    if fight_round.is_able(piece):
        table.did(piece, "moves")
        table.tell("d10.actions", "d10.changes-ground", piece=piece)


def flee(fight_round: FightRound, piece: Piece, order: Order) -> None:
    movement.break_off(fight_round, piece)
    if fight_round.is_able(piece):
        fight_round.table.set_mark(piece, GONE, True)
        fight_round.table.did(piece, "moves")
        fight_round.table.tell("d10.actions", "d10.flees", piece=piece)


def surrender(fight_round: FightRound, piece: Piece, order: Order) -> None:
    give_up(fight_round.table, piece)


def draw(fight_round: FightRound, piece: Piece, order: Order) -> None:
    character = fight_round.character(piece)
    arm = next((arm for arm in arms.weapons(character) if arm.id == word(order.parameters, "weapon")), None)
    if arm is None:
        fight_round.table.tell("d10.weapons", "d10.weapon-gone", piece=piece)
        return
    manoeuvres.draw(fight_round, piece, arm)
    if not character.prone:
        movement.go_to(fight_round, piece, order, movement.stride_after_drawing(character.level("quick_draw")))


def reload(fight_round: FightRound, piece: Piece, order: Order) -> None:
    """Reload the weapon in hand. Each foe in melee gets a free attack, less one for every two levels of Quick Draw."""
    table, character = fight_round.table, fight_round.character(piece)
    if (arm := arms.reloadable(character)) is None:
        table.tell("d10.weapons", "d10.nothing-to-reload", piece=piece)
        return
    threats = [
        foe for foe in movement.engaged_with(fight_round.fight, table.state, piece) if free_attack_arm(fight_round, foe)
    ]
    provoke(fight_round, piece, threats[character.level("quick_draw") // 2 :])
    if fight_round.is_able(piece):
        table.set_mark(piece, shots_fired(arm.key), None)
        table.tell("d10.weapons", "d10.reloads", piece=piece, weapon=arm.name)


def talk(fight_round: FightRound, piece: Piece, order: Order) -> None:
    provoke(fight_round, piece, movement.engaged_with(fight_round.fight, fight_round.table.state, piece))
    if fight_round.is_able(piece):
        fight_round.table.tell("d10.actions", "d10.talks", piece=piece)


def use_skill(fight_round: FightRound, piece: Piece, order: Order) -> None:
    character, check = fight_round.character(piece), word(order.parameters, "check")
    if check not in open_checks(character):
        hold(fight_round, piece, order)
        return
    visibility = VISIBILITY.of(fight_round.table.state)
    test = check_test(character, check, number(order.parameters, "difficulty") or None, visibility)
    success = fight_round.attempt(piece, "action", test, "attack").success
    phrase = {None: "d10.uses-skill", True: "d10.skill-works", False: "d10.skill-fails"}[success]
    fight_round.table.tell("d10.skill-check", phrase, piece=piece, skill=test.label)


def use_item(fight_round: FightRound, piece: Piece, order: Order) -> None:
    character, key = fight_round.character(piece), word(order.parameters, "item")
    if (row := items_at_hand(character).get(key)) is None:
        fight_round.table.tell("d10.inventory", "d10.item-gone", piece=piece)
        return
    if flag(order.parameters, "uses_up"):
        left = with_row(character.sheet, "gear", key, {"quantity": number(row, "quantity") - 1})
        fight_round.table.set_sheet(piece, "gear", left, label=None)
    fight_round.table.tell("d10.inventory", "d10.uses-item", piece=piece, item=word(row, "item"))


def hold(fight_round: FightRound, piece: Piece, order: Order) -> None:
    fight_round.table.tell("d10.actions", "d10.holds", piece=piece)
