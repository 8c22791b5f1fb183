from accounts.models.tokens import ApiToken
from campaigns.models import Post
from campaigns.models.handouts import Handout
from campaigns.models.notebooks import PrivateNote
from campaigns.models.recruiting import Application
from characters.models import CheckCall
from combat.models import RoundResult
from warfare.models import Battle, House


def plant(world):
    campaign, fight, game = world.campaign, world.encounter, world.game
    world.secret(ApiToken.issue(world.users["ana"], world.marker("token-name", "ana", gm=False)), gm=False)
    world.cover("tokens api-docs")
    world.cover("revoke-token", ApiToken.objects.get())

    world.cover("api:rules api:members api:new-picture api:award api:encounters", campaign)
    world.cover("api:revoke-invite", campaign, campaign.invites.first())
    world.cover("api:member", campaign, campaign.memberships.get(user__username="luis"))
    world.cover("api:reveal-roll", campaign, campaign.rolls.filter(blind=True).first())
    for persona in (world.ana, world.spy):
        world.cover("api:persona api:portrait api:sheet api:sheet-history", persona)
        world.cover("api:decide-sheet", persona, data={"step": "withdraw"})
    for scene in (world.scene, world.cellar):
        world.cover("api:scene api:calls api:new-fight", scene)
        world.cover("api:new-roll", scene, data={"expression": "1d6"})
    edited = Post.objects.filter(scene=world.scene, revisions__isnull=False).first()
    world.cover("api:revisions api:move-post api:reveal-secret", edited, data={"secret": 0, "scene": world.attic.id})
    call = CheckCall.objects.filter(scene=world.scene, open=True).first()
    world.cover("api:close-call", call)
    world.cover("api:answer-call", call, call.answers.first())

    world.cover("api:encounter api:end-encounter api:add-combatants api:direct-npcs api:answer-question", fight)
    world.cover("api:preview api:override api:add-ruling api:results", fight)
    world.cover("api:remove-ruling", fight, "0")
    world.cover("api:result", fight, fight.rounds.get(number=1).results.get())
    for name in ("Ana", "Luís", "zq"):
        world.cover("api:declaration api:edit-piece", fight, game.piece(fight, name))

    world.cover("api:listings api:my-applications")
    world.cover("api:handouts api:notes api:bookmarks api:set-public api:set-listing api:applications", campaign)
    world.cover("api:preview-downtime api:apply-downtime", campaign, data={"members": {}})
    for handout in Handout.objects.filter(campaign=campaign):
        world.cover("api:handout", handout)
    world.cover("api:note", campaign, PrivateNote.objects.first())
    world.cover("api:bookmark api:report-post", edited, data={"reason": "Rude"})
    world.cover("api:answer-application", campaign, Application.objects.first(), data={"accept": False})
    world.cover("api:withdraw-application", Application.objects.first())
    world.cover("api:give", world.ana, data={"to": world.luis.id, "version": 0, "amounts": {}})

    world.cover("api:waiting api:read-notifications")
    world.cover("api:pace api:pause api:plan-absence", campaign)
    world.cover("api:end-absence", campaign, "none")
    world.cover("api:await-posts", world.scene)
    world.cover("api:board", fight)
    _around_play(world, edited)
    _warfare(world)


def _around_play(world, post):
    world.cover("api:account api:delete-account api:mail-settings api:tokens api:notifications api:unread")
    world.cover("api:revoke-token", ApiToken.objects.get())
    world.cover("api:sign-up-policy api:sign-up-links api:site-accounts api:site-reports")
    world.cover("api:revoke-sign-up-link api:settle-report", "none")
    world.cover("api:set-standing api:password-link", world.users["ana"])
    world.cover("api:rule-systems api:open-to-read")
    world.cover("api:rule-chapters", "ryf")
    world.cover("api:invitation", "none")
    world.cover("api:drafts api:table-waits", world.campaign)
    world.cover("api:quote-post api:mark-read", post)
    for scene in (world.scene, world.cellar):
        world.cover("api:draft api:preview-post api:post-draft", scene, data={"body": "Hello", "stamp": "a-0"})
        world.cover("api:draft-version", scene, "a-0")


def _warfare(world):
    for house in House.objects.order_by("created_at")[:2]:
        world.cover("api:house api:ledger api:raise-unit api:add-domain api:add-fort", house)
        world.cover("api:unit api:abandon-holding", house, house.sheet.units[0].id)
    world.cover("api:houses api:unit-fields", house.campaign)
    for battle in Battle.objects.all():
        world.cover("api:plan", battle)
        if fight := battle.encounter:
            world.cover("api:encounter api:aftermath", fight)
            # Not "lock", which is how a GM who commands a side rightly comes to see the other.
            world.cover("api:preview", fight, data={"step": "refresh"})
            for result in RoundResult.objects.filter(round__encounter=fight).order_by("created_at")[:1]:
                world.cover("api:result", fight, result)
            for leader in fight.combatants.exclude(persona=None):
                world.cover("api:declaration", fight, leader)
    world.cover("api:new-battle", battle.scene)
    world.cover("api:start-battle", battle)
    world.cover("api:army", battle, "attacker")
    world.cover("api:choose-spoils", battle.encounter or world.encounter)
