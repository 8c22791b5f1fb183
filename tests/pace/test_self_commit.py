import pytest

from campaigns.pace.actions.absences import plan_absence
from campaigns.pace.actions.pacing import pause, resume
from combat.actions.changing import reloaded
from combat.actions.committing import undo_round
from combat.actions.declaring import answer, declare, question_token
from combat.actions.previewing import lock_round
from combat.actions.roster import PieceChanges, change_piece
from combat.models import Encounter, RoundResult
from engine.rounds.inputs import Order
from tests.cast import Cast
from tests.pace.table import at, attack, owed, paced, told, work

pytestmark = pytest.mark.usefixtures("clock", "known_dice")


@pytest.fixture
def fight(cast, known_dice):
    paced(cast, self_commit=True)
    return cast.fight()


def both_attack(cast, fight):
    attack(cast, fight, "ana")
    attack(cast, fight, "luis")


def commits():
    work()
    work()
    return RoundResult.objects.filter(retracted=False).count()


def test_a_round_commits_itself_once_everyone_has_declared(cast, fight):
    attack(cast, fight, "ana")
    assert commits() == 0
    attack(cast, fight, "luis")
    assert commits() == 1
    assert told(cast, "gm") == ["A round has committed itself: “Brawl”, Round 1"]
    assert reloaded(fight).round.deadline == at("2027-03-03 10:00")


def test_it_does_not_unless_the_gm_has_asked(cast, fight):
    paced(cast)
    both_attack(cast, fight)
    assert commits() == 0


def test_a_missed_deadline_is_not_a_declaration(cast, fight, clock):
    attack(cast, fight, "ana")
    clock.move_to(at("2027-03-10 10:00"))
    assert commits() == 0


def test_something_else_waits_for_the_gm(cast, fight):
    attack(cast, fight, "ana")
    declare(cast.viewer("luis"), fight, cast.game.piece(fight, "Luís"), (Order("other", {"text": "I bribe him."}),))
    assert (commits(), reloaded(fight).round.locked) == (0, False)


def test_free_text_in_an_ordinary_action_waits_for_the_gm(db):
    cast = Cast("freeform")
    paced(cast, self_commit=True)
    fight = cast.fight()
    for role, name in (("ana", "Ana"), ("luis", "Luís")):
        declare(cast.viewer(role), fight, cast.game.piece(fight, name), (Order("act", {"text": "I cut the rope."}),))
    assert commits() == 0


def test_a_side_that_the_gm_commands_has_to_declare_too(cast, fight):
    Encounter.objects.filter(id=fight.id).update(gm_side="foes")
    both_attack(cast, fight)
    assert commits() == 0
    for index in (0, 1):
        orders = (Order("melee", {"target": cast.game.piece(fight, "Ana")}),)
        declare(cast.gm, fight, cast.game.piece(fight, "Thug", index), orders)
    assert commits() == 1


def test_a_round_that_the_gm_has_previewed_is_theirs(cast, fight):
    both_attack(cast, fight)
    lock_round(cast.gm, fight)
    assert commits() == 0


def test_neither_an_undone_round_nor_the_next_commits_itself(cast, fight):
    both_attack(cast, fight)
    assert commits() == 1
    both_attack(cast, fight)
    undo_round(cast.gm, fight, RoundResult.objects.get().id)
    assert commits() == 0
    cast.game.resolve(fight)
    assert commits() == 1


def test_it_stops_for_a_question_and_goes_on_after_the_answer(questioned):
    cast, fight = questioned
    paced(cast, self_commit=True)
    assert (commits(), owed(cast, "ana")) == (0, ["Answer a question for Ana"])
    while question := reloaded(fight).question:
        answer(cast.viewer("ana"), fight, question_token(question), question.choices[0].value)
    assert commits() == 1


def test_the_round_that_decides_a_fight_is_left_for_the_gm_to_end(cast, fight):
    both_attack(cast, fight)
    for index in (0, 1):
        change_piece(cast.gm, fight, cast.game.piece(fight, "Thug", index), PieceChanges(marks={"gone": True}))
    assert (commits(), told(cast, "gm")) == (0, ["Waiting on you: Resolve “Brawl”, Round 1"])


def test_it_waits_out_a_pause(cast, fight):
    pause(cast.gm)
    both_attack(cast, fight)
    assert commits() == 0
    resume(cast.gm)
    assert commits() == 1


def test_a_player_away_on_standing_orders_does_not_hold_it_up_but_an_empty_table_does(cast, fight):
    plan_absence(cast.gm, cast.users["luis"].id, at("2027-03-01 00:00"), at("2027-03-09 00:00"))
    attack(cast, fight, "ana")
    assert commits() == 1
    plan_absence(cast.gm, cast.users["ana"].id, at("2027-03-01 00:00"), at("2027-03-09 00:00"))
    assert commits() == 1
