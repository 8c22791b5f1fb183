"""The actions that attack nobody."""

from engine.rounds.inputs import Order
from engine.rounds.state import Piece
from engine.systems.d10 import arms, manoeuvres, movement
from engine.systems.d10.bout import Bout
from engine.systems.d10.character import Character, keyed_rows, with_row
from engine.systems.d10.checks import check_test, open_checks
from engine.systems.d10.strikes import melee_arm, provoke
from engine.values import Row, flag, number, word

FREE_ITEM = 6


def items_at_hand(character: Character) -> dict[str, Row]:
    gear = keyed_rows(character.sheet, "gear")
    return {key: row for key, row in gear.items() if number(row, "quantity") and word(row, "item")}


def move(bout: Bout, piece: Piece, order: Order) -> None:
    table, prone = bout.table, bout.now(piece).prone
    movement.stand_up(bout, piece)
    if table.state.board and piece.square:
        if not movement.go_to(bout, piece, order, movement.STEP if prone else movement.RUN) and not prone:
            hold(bout, piece, order)
        return
    movement.break_off(bout, piece)
    if bout.is_able(piece):
        table.did(piece, "moves")
        table.tell("d10.actions", "d10.changes-ground", piece=piece)


def flee(bout: Bout, piece: Piece, order: Order) -> None:
    movement.break_off(bout, piece)
    if bout.is_able(piece):
        bout.table.set_mark(piece, "gone", True)
        bout.table.did(piece, "moves")
        bout.table.tell("d10.actions", "d10.flees", piece=piece)


def draw(bout: Bout, piece: Piece, order: Order) -> None:
    character = bout.now(piece)
    if (arm := next((a for a in arms.weapons(character) if a.id == word(order.parameters, "weapon")), None)) is None:
        bout.table.tell("d10.weapons", "d10.weapon-gone", piece=piece)
        return
    manoeuvres.draw(bout, piece, arm)
    if not character.prone:
        movement.go_to(bout, piece, order, movement.stride_after_drawing(character.level("quick_draw")))


def reload(bout: Bout, piece: Piece, order: Order) -> None:
    table, character = bout.table, bout.now(piece)
    if (arm := arms.reloadable(character)) is None:
        table.tell("d10.weapons", "d10.nothing-to-reload", piece=piece)
        return
    threats = [foe for foe in movement.engaged_with(bout.fight, table.state, piece) if melee_arm(bout, foe)]
    provoke(bout, piece, threats[character.level("quick_draw") // 2 :])
    if bout.is_able(piece):
        table.set_mark(piece, f"fired_{arm.key}", None)
        table.tell("d10.weapons", "d10.reloads", piece=piece, weapon=arm.name)


def talk(bout: Bout, piece: Piece, order: Order) -> None:
    provoke(bout, piece, movement.engaged_with(bout.fight, bout.table.state, piece))
    if bout.is_able(piece):
        bout.table.tell("d10.actions", "d10.talks", piece=piece)


def use_skill(bout: Bout, piece: Piece, order: Order) -> None:
    character, check = bout.now(piece), word(order.parameters, "check")
    if check not in open_checks(character):
        hold(bout, piece, order)
        return
    visibility = word(bout.table.state.marks, "visibility")
    test = check_test(character, check, number(order.parameters, "difficulty") or None, visibility)
    success = bout.attempt(piece, "action", test, "attack").success
    phrase = "d10.uses-skill" if success is None else "d10.skill-works" if success else "d10.skill-fails"
    bout.table.tell("d10.skill-check", phrase, piece=piece, skill=test.label)


def use_item(bout: Bout, piece: Piece, order: Order) -> None:
    character, key = bout.now(piece), word(order.parameters, "item")
    if (row := items_at_hand(character).get(key)) is None:
        bout.table.tell("d10.inventory", "d10.item-gone", piece=piece)
        return
    if flag(order.parameters, "uses_up"):
        left = with_row(character.sheet, "gear", key, {"quantity": number(row, "quantity") - 1})
        bout.table.set_sheet(piece, "gear", left, None)
    bout.table.tell("d10.inventory", "d10.uses-item", piece=piece, item=word(row, "item"))


def hold(bout: Bout, piece: Piece, order: Order) -> None:
    bout.table.tell("d10.actions", "d10.holds", piece=piece)
