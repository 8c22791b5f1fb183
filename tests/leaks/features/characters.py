from characters.access.sheets import sheet_of
from characters.actions.approval import award
from characters.actions.calls import Call, call_for_check
from characters.actions.editing import save_sheet


def plant(world):
    marker = world.marker
    save_sheet(world.viewer("ana"), world.ana, {"biography": marker("biography", "ana")})
    save_sheet(world.gm, world.ana, {"money": int(world.secret("8675309", "ana"))}, reason=marker("overrule", "ana"))
    miller = world.game.character(None, "Miller", "", {"occupation": marker("npc-sheet")})
    asked = Call({world.ana.id: "skill_notice"}, reason=marker("private-call", "ana"), seen="private")
    call = call_for_check(world.gm, world.scene, asked)
    unseen = Call({world.luis.id: "skill_notice"}, reason=marker("rolled-behind-the-screen"), seen="blind")
    call_for_check(world.gm, world.scene, unseen, roll_now=True)

    for persona in (world.ana, miller, world.spy):
        world.cover("sheet", persona, targets=["sheet"])
        world.cover("edit-sheet", persona, targets=["sheet-summary"])
        world.cover("persona decide-sheet sheet-history roll-from-sheet", persona)
    award(world.gm, [world.ana], 3, marker("award", "ana"))
    awarded = sheet_of(world.ana).version
    world.cover("take-back-award", world.ana, awarded)
    world.cover("api:take-back-award", world.ana, data={"version": awarded})
    world.cover("award", world.campaign)
    world.cover("new-call", world.scene)
    world.cover("answer-call", call, call.answers.get())
    world.cover("close-call", call)
