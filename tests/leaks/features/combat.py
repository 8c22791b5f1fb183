from combat.actions.changing import reloaded
from combat.actions.declaring import declare, direct_npcs
from combat.actions.previewing import add_ruling, lock_round, set_length
from combat.actions.roster import Entry
from engine.rounds.inputs import Order, Ruling


def plant(world):
    marker, game = world.marker, world.game
    lurker = game.character(None, marker("lurker"), "", {}, hidden=True)
    fight = world.encounter = world.fight(Entry(lurker, "foes", hidden=True))
    ana, hidden = game.piece(fight, "Ana"), world.secret(game.piece(fight, "zq"))
    world.secret(reloaded(fight).round.secret, gm=False)
    declare(world.viewer("ana"), fight, ana, (Order("other", {"text": marker("old-order", "ana")}),))
    add_ruling(world.gm, fight, Ruling(hidden, "start", condition=marker("hidden-condition"), reason=marker("why")))
    direct_npcs(world.gm, fight, "hold", "")
    lock_round(world.gm, fight, 3)
    set_length(world.gm, fight, 2)
    result = game.resolve(fight)
    world.secret(reloaded(fight).round.secret, gm=False)
    sealed = (Order("other", {"text": marker("sealed-order", "ana")}),)
    declare(world.viewer("ana"), fight, ana, sealed, flourish=marker("flourish", "ana"))
    lock_round(world.gm, fight, 3)
    set_length(world.gm, fight, 2)
    add_ruling(world.gm, fight, Ruling(ana, condition=marker("later-ruling")), reloaded(fight).round.number + 1)
    for later in reloaded(fight).reachable_rounds[1:]:
        world.secret(later.secret, gm=False)
    add_ruling(world.gm, fight, Ruling(ana, condition=marker("uncommitted-ruling")))

    world.cover("encounter", fight, targets=["fight"])
    world.cover("add-combatants fight-settings end-fight direct-npcs answer-question add-ruling commit reword", fight)
    world.cover("resume-fight api:encounter-settings", fight)
    world.cover("set-plan", fight, data={"piece": hidden, "tactic": "tactic=hold_ground"})
    lineup = {f"{lurker.id}-{key}": value for key, value in (("side", "foes"), ("copies", 1))}
    world.cover("new-fight", world.scene, targets=["outlook"], data=lineup | {"intent": "forecast"})
    world.cover("api:forecast-new-fight", world.scene, data={"entries": [{"persona": lurker.id, "side": "foes"}]})
    world.cover("round-step", fight, data={"intent": "preview"})
    rolled = (roll.address for event in reloaded(fight).resolution.events for roll in event.rolls)
    world.cover("override", fight, query=f"?roll={next(address for address in rolled if hidden not in address)}")
    world.cover("round-result undo", fight, result, targets=["arithmetic"])
    world.cover("round-standing", fight, result, targets=["standing"])
    for piece in (ana, game.piece(fight, "Luís"), hidden):
        world.cover("declare edit-piece", fight, piece, targets=["orders", "tactic"], data={"0.action": "melee"})
