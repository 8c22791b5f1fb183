import pytest
from django.urls import reverse

from campaigns.models import Post
from characters.access.sheets import sheet_of
from characters.actions.editing import save_sheet
from combat.actions.changing import reloaded
from combat.actions.committing import commit_round, end_fight, resume_fight, undo_round
from combat.actions.declaring import declare
from combat.actions.previewing import add_ruling, lock_round
from combat.actions.roster import Entry, start_fight
from combat.models import Encounter
from engine.rounds.inputs import Order, Ruling
from tests.archive.files import exported, imported
from tests.cast import Cast
from web.refusals import Refusal


@pytest.fixture
def cast(db):
    """In D6, ending a fight gives Health back."""
    return Cast("d6", {"endurance": 4})


@pytest.fixture
def fight(cast):
    return cast.fight()


@pytest.fixture
def result(cast, fight):
    """A round that takes 5 of Ana's 12 Health, and nothing else."""
    for piece in reloaded(fight).declarers:
        declare(cast.gm, fight, piece, (Order("pass"),))
    add_ruling(cast.gm, fight, Ruling(cast.game.piece(fight, "Ana"), harm=5))
    return cast.game.resolve(fight)


def health(persona):
    return sheet_of(persona).values["health"]


def test_resuming_takes_back_what_the_ending_did_and_keeps_the_declarations(cast, fight, result):
    declare(cast.viewer("ana"), fight, ana := cast.game.piece(fight, "Ana"), (Order("dodge"),))
    before = reloaded(fight).live_state
    end_fight(cast.gm, fight)
    assert health(cast.ana) == 12
    assert "Resume the fight" in cast.page("gm", fight.get_absolute_url())

    cast.client("gm").post(reverse("resume-fight", args=[fight.id]))
    now = reloaded(fight)
    assert (now.encounter.running, now.live_state, health(cast.ana)) == (True, before, 7)
    assert now.inputs.declarations[ana][0].action == "dodge"
    assert now.combatants[ana].engaged
    assert Post.objects.get(body__contains="is over").retracted


def test_undoing_the_last_round_of_an_ended_fight_undoes_the_ending_too(cast, fight, result):
    end_fight(cast.gm, fight)
    undo_round(cast.gm, fight, result.id)
    assert (health(cast.ana), reloaded(fight).stored.round) == (12, 1)
    assert not Post.objects.filter(retracted=False).exists()
    cast.game.resolve(fight)
    assert health(cast.ana) == 7


def test_ending_and_resuming_brings_no_new_dice(cast, fight):
    lock_round(cast.gm, fight)
    previewed = reloaded(fight).resolution
    end_fight(cast.gm, fight)
    resume_fight(cast.gm, fight)
    assert reloaded(fight).resolution == previewed
    assert reloaded(fight).round.amendments.last().text.en == "The fight was resumed."


def test_resuming_refuses_to_overwrite_what_came_later(cast, fight, result):
    end_fight(cast.gm, fight)
    save_sheet(cast.gm, cast.ana, {"health": 2})
    with pytest.raises(Refusal, match="Ana: “Health”"):
        resume_fight(cast.gm, fight)
    save_sheet(cast.gm, cast.ana, {"health": 12})
    start_fight(cast.gm, cast.scene, "Another", [Entry(cast.luis, "party")])
    with pytest.raises(Refusal, match="Luís is already in a fight"):
        resume_fight(cast.gm, fight)
    assert (reloaded(fight).encounter.running, health(cast.ana)) == (False, 12)


def test_a_fight_that_ended_with_its_last_round_is_not_resumed_but_undone(cast, fight):
    lock_round(cast.gm, fight)
    result = commit_round(cast.gm, fight, reloaded(fight).digest, end=True)
    with pytest.raises(Refusal, match="between rounds"):
        resume_fight(cast.gm, fight)
    undo_round(cast.gm, fight, result.id)
    assert reloaded(fight).encounter.running


def test_the_api_ends_and_resumes_for_the_gm_alone(cast, fight):
    url = reverse("api:end-encounter", args=[fight.id])
    assert cast.client("gm").post(url).json()["running"] is False
    assert cast.client("ana").delete(url).status_code == 404
    assert cast.client("gm").delete(url).status_code == 204
    assert reloaded(fight).encounter.running


def test_an_ending_can_still_be_undone_after_an_export_and_an_import(cast, fight, result):
    end_fight(cast.gm, fight)
    gm = imported(exported(cast.gm))
    resume_fight(gm, Encounter.objects.get(scene__campaign=gm.campaign))
    assert health(gm.campaign.personas.get(name="Ana")) == 7
