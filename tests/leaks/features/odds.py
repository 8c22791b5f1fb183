from characters.actions.calls import Call, call_for_check


def plant(world):
    difficulty = int(world.secret("7351962"))
    asked = Call({world.ana.id: "skill_notice"}, difficulty=difficulty, difficulty_shown=False)
    call = call_for_check(world.gm, world.scene, asked)
    world.cover("call-odds api:call-odds", call, call.answers.get())
    world.cover("dice-odds api:dice-odds", query="?expression=2d6")
    for persona in (world.ana, world.spy):
        query = f"?speaker={persona.id}&roll-check=skill_notice&roll-seen=everyone"
        data = {"persona": persona.id, "check": "skill_notice"}
        world.cover("roll-odds api:roll-odds", world.campaign, query=query, data=data)
    world.cover("forecast api:forecast", world.encounter)
    for name in ("Ana", "zq"):
        piece = world.game.piece(world.encounter, name)
        world.cover("api:orders-odds", world.encounter, piece, data={"orders": [{"action": "melee"}]})
