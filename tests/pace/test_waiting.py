from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaigns.core.viewers import VISITOR, Viewer, viewers_of
from campaigns.members.actions.campaigns import update_campaign
from campaigns.members.actions.personas import create_persona, update_persona
from campaigns.pace.access import waiting_on
from campaigns.pace.actions.pacing import await_posts
from campaigns.pace.display import waiting_context
from campaigns.scenes.actions.scenes import create_scene
from characters.actions.approval import approve_sheet, return_sheet, submit_sheet
from characters.actions.calls import Call, answer_call, call_for_check
from combat.actions.changing import reloaded
from combat.actions.previewing import lock_round
from combat.actions.roster import Entry, PieceChanges, change_piece, start_fight
from combat.models import Encounter
from tests.factories import UserFactory
from tests.pace.table import attack, awaited, owed, paced, told


def test_a_round_waits_for_each_player_until_they_declare_and_then_for_the_gm(cast):
    fight = cast.fight()
    assert (owed(cast, "ana"), owed(cast, "gm")) == (["Declare for Ana"], [])
    assert awaited(cast, "spectator") == ["ana", "luis"]
    attack(cast, fight, "ana")
    assert (owed(cast, "ana"), awaited(cast, "ana")) == ([], ["luis"])
    attack(cast, fight, "luis")
    assert (owed(cast, "gm"), awaited(cast, "ana")) == (["Resolve “Brawl”, Round 1"], ["gm"])
    assert told(cast, "gm") == ["Waiting on you: Resolve “Brawl”, Round 1"]
    assert told(cast, "ana", "waiting") == []


def test_looking_at_something_does_not_clear_it(cast):
    cast.fight()
    for url in (reverse("notifications"), cast.scene.get_absolute_url()):
        cast.page("ana", url)
    assert told(cast, "ana") == []
    home = cast.page("ana", "/")
    assert home.index("Declare for Ana") < home.index("Your campaigns")


def test_a_check_waits_until_it_is_rolled_and_a_private_one_shows_to_nobody_else(cast):
    call = call_for_check(cast.gm, cast.scene, Call({cast.ana.id: "skill_notice"}, seen="private"))
    assert owed(cast, "ana") == ["Roll Notice for Ana"]
    assert (awaited(cast, "gm"), awaited(cast, "luis")) == (["ana"], [])
    answer_call(cast.viewer("ana"), call, call.answers.get().id)
    assert owed(cast, "ana") == []
    assert not cast.users["ana"].notifications.filter(kind="waiting").exists()


def test_a_sheet_goes_back_and_forth_between_its_player_and_the_gm(cast):
    nuno = create_persona(cast.viewer("ana"), name="Nuno")
    submit_sheet(cast.viewer("ana"), nuno)
    assert told(cast, "gm") == ["Waiting on you: Review Nuno's sheet"]
    assert (awaited(cast, "ana"), awaited(cast, "luis")) == (["gm"], [])
    return_sheet(cast.gm, nuno, "Give him a past.")
    assert (owed(cast, "gm"), owed(cast, "ana")) == ([], ["Revise Nuno's sheet and send it again"])
    submit_sheet(cast.viewer("ana"), nuno)
    approve_sheet(cast.gm, nuno)
    assert owed(cast, "gm") == owed(cast, "ana") == []
    assert told(cast, "ana")[-1] == "The GM has approved Nuno's sheet"


def test_a_marked_scene_waits_until_the_character_posts_in_it(cast):
    cast.say(cast.ana, "Before.")
    cast.client("gm").post(reverse("await-posts", args=[cast.scene.id]), {"personas": [cast.ana.id, cast.luis.id]})
    cast.game.say(create_scene(cast.gm, title="Elsewhere"), cast.ana, "Not here.")
    assert told(cast, "ana", "waiting") == ["Waiting on you: Post as Ana"]
    assert "The scene waits for" in cast.page("spectator")
    cast.say(cast.ana, "Here.")
    assert (owed(cast, "ana"), awaited(cast, "ana")) == ([], ["luis"])
    await_posts(cast.gm, cast.scene, [cast.ana.id])
    assert awaited(cast, "gm") == ["ana"]


def test_a_secret_answer_to_a_marked_scene_leaves_no_trace_for_the_others(cast):
    await_posts(cast.gm, cast.scene, [cast.ana.id])
    cast.say(cast.ana, "[private]I slip away.[/private]")
    assert [awaited(cast, role) for role in ("gm", "ana", "luis")] == [[], [], ["ana"]]


def test_nothing_in_a_private_scene_shows_to_those_outside_it(cast):
    cellar = create_scene(cast.gm, [cast.ana.id], title="Cellar")
    await_posts(cast.gm, cellar, [cast.ana.id])
    call_for_check(cast.gm, cellar, Call({cast.ana.id: "skill_notice"}))
    start_fight(cast.gm, cellar, "Rats", [Entry(cast.ana, "party")])
    assert (awaited(cast, "ana"), awaited(cast, "luis")) == (["ana"] * 3, [])


def test_a_round_that_waits_for_a_hidden_combatant_looks_as_if_it_waited_for_the_gm(cast):
    fight = cast.fight()
    attack(cast, fight, "luis")
    change_piece(cast.gm, fight, cast.game.piece(fight, "Ana"), PieceChanges(side="others", marks={"hidden": True}))
    before = waiting_context(cast.viewer("luis"))["rows"]
    assert [awaited(cast, role) for role in ("gm", "ana", "luis")] == [["ana"], ["ana"], ["gm"]]
    attack(cast, fight, "ana")
    assert waiting_context(cast.viewer("luis"))["rows"] == before


def test_a_question_waits_for_its_player_and_to_the_others_for_the_gm(questioned):
    cast, fight = questioned
    lock_round(cast.gm, fight)
    assert reloaded(fight).question
    assert told(cast, "ana", "waiting") == ["Waiting on you: Answer a question for Ana"]
    assert [awaited(cast, role) for role in ("gm", "ana", "luis")] == [["ana"], ["ana"], ["gm"]]


def test_a_side_that_the_gm_commands_waits_for_their_orders(cast):
    fight = cast.fight()
    Encounter.objects.filter(id=fight.id).update(gm_side="foes")
    assert [task[:16] for task in owed(cast, "gm")] == ["Declare for Thug"] * 2
    assert awaited(cast, "ana") == ["ana", "luis"]


def test_what_waits_for_a_character_follows_it_to_another_player(cast):
    cast.fight()
    update_persona(cast.gm, cast.ana, player=cast.users["luis"])
    assert (owed(cast, "ana"), sorted(owed(cast, "luis"))) == ([], ["Declare for Ana", "Declare for Luís"])
    assert told(cast, "ana", "waiting") == []


def test_nothing_waits_in_an_ended_campaign_or_shows_to_a_visitor(cast):
    cast.fight()
    assert waiting_context(Viewer(UserFactory.build(), cast.campaign, VISITOR)) == {}
    update_campaign(cast.gm, ended=True)
    assert owed(cast, "ana") == []


def test_the_waiting_list_takes_as_many_queries_for_four_campaigns_as_for_one(cast):
    def fill():
        cellar = create_scene(cast.gm, [cast.ana.id], title="Cellar")
        paced(cast)
        attack(cast, cast.fight(), "luis")
        await_posts(cast.gm, cellar, [cast.ana.id])
        call_for_check(cast.gm, cellar, Call({cast.ana.id: "skill_notice"}))

    def measure():
        viewers = viewers_of(cast.users["ana"])
        with CaptureQueriesContext(connection) as queries:
            return len(waiting_on(viewers)), len(queries)

    fill()
    items, queries = measure()
    for number in range(3):
        cast.game = cast.game.table.campaign(f"Sequel {number}", "ryf", "en", "")
        cast.ana = cast.game.character(cast.users["ana"], "Ana", "", cast.sheet)
        cast.luis = cast.game.character(cast.users["luis"], "Luís", "", cast.sheet)
        cast.scene = create_scene(cast.gm, title="The yard")
        fill()
    assert (items, measure()) == (3, (12, queries))
