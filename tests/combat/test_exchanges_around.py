"""Exchanges where they meet the rest of the site: the API, questions, self-committing, waiting lists and exports."""

import pytest
from django.test import Client

from accounts.models import User
from campaigns.models import Persona
from characters.access.sheets import sheet_of
from characters.actions.editing import save_sheet
from combat.actions.changing import reloaded
from combat.actions.committing import undo_round
from combat.actions.declaring import answer, declare, question_token
from combat.actions.previewing import add_ruling, lock_round, reopen_round, set_length
from combat.hooks.archive import round_arithmetic
from combat.merging import over_later_edits
from combat.models import Encounter, Round, RoundResult
from engine.rounds.events import Change
from engine.rounds.inputs import Order, Ruling
from engine.rounds.state import Piece, State
from tests.archive.files import exported, imported, rows, tampered
from tests.cast import Cast
from tests.combat.long_fights import commit, long_fight, played, secrets
from tests.pace.conftest import LowDice
from tests.pace.table import attack, owed, paced, work
from tests.tirada.test_whole_api import send
from tests.warfare.war import FOOT, War, found
from web.refusals import Refusal


@pytest.fixture
def fight(cast):
    return long_fight(cast)


def test_the_api_plays_one_round_unless_it_is_given_a_tempo(cast, fight):
    route = f"encounters/{fight.id}/preview/"
    before = send(cast, "gm", "get", route)
    assert (before["rounds"], before["stopped_by"]) == (0, None)
    after = send(cast, "gm", "post", route, {})
    assert (after["rounds"], after["stopped_by"]) == (1, "tempo")


def test_an_exchange_is_played_amended_committed_and_undone_through_the_api(cast, fight):
    def post(route, body):
        return send(cast, "gm", "post", f"encounters/{fight.id}/{route}/", body)

    rounds = post("preview", {"rounds": 3, "round": 1})["rounds"]
    assert post("preview", {"step": "more"})["rounds"] == rounds + 1
    cut = post("preview", {"step": "cut", "rounds": 2})
    assert [each["number"] for each in cut["by_round"]] == [1, 2]
    address = next(
        roll["address"] for event in cut["events"][cut["by_round"][0]["events"] :] for roll in event["rolls"]
    )
    assert post("overrides", {"address": address, "modifier": 1})["amendments"][-1].startswith("Round 2")
    ruled = post("rulings", {"round": 2, "piece": cast.game.piece(fight, "Ana"), "harm": 999})
    assert (ruled["stopped_by"], ruled["rulings"]) == ("falls", ["Round 2 · Ana: 999 damage"])

    result = post("results", {"digest": ruled["digest"]})
    assert (result["events"], result["rounds"], reloaded(fight).round.number) == (ruled["events"], 2, 3)
    assert "That round is over" in str(post("preview", {"round": 1}))
    assert "That round is over" in str(post("overrides", {"address": address, "modifier": 2}))
    assert cast.client("gm").delete(f"/api/v1/encounters/{fight.id}/results/{result['id']}/").status_code == 204
    assert (reloaded(fight).round.number, sheet_of(cast.ana).values["life"]) == (1, 900)


@pytest.mark.parametrize("body", [{"rounds": 0}, {"rounds": 11}, {"step": "cut"}, {"step": "more"}])
def test_the_api_refuses_a_length_that_makes_no_sense(cast, fight, body):
    route = f"/api/v1/encounters/{fight.id}/preview/"
    assert cast.client("gm").post(route, body, content_type="application/json").status_code == 400
    assert not reloaded(fight).round.locked


@pytest.fixture
def asked(db, monkeypatch):
    """Ana holds her ground, then attacks, fails and is asked about a hero point: in the exchange's second round."""
    monkeypatch.setattr("combat.fight.KeyedDice", lambda secret: LowDice())
    cast = Cast("d10")
    save_sheet(cast.gm, cast.ana, {"hero_awarded": 2, "order_hero_attack": "ask"})
    fight = cast.fight()
    declare(cast.viewer("ana"), fight, cast.game.piece(fight, "Ana"), (Order("hold"),))
    lock_round(cast.gm, fight, 3)
    assert (played(fight), reloaded(fight).preview.stop.reason) == (2, "question")
    return cast, fight


def test_a_player_answers_a_question_in_a_later_round_and_the_exchange_ends_with_it(asked):
    cast, fight = asked
    assert owed(cast, "ana") == ["Answer a question for Ana"]
    assert "2 rounds into the exchange" in cast.page("ana")
    assert "into the exchange" not in cast.page("luis")
    while question := reloaded(fight).question:
        answer(cast.viewer("ana"), fight, question_token(question), question.choices[-1].value)
    result = commit(cast, fight)
    assert (len(result.rounds), result.amended, owed(cast, "ana")) == (2, False, ["Declare for Ana"])


@pytest.mark.parametrize("way", ["cut", "reopen"])
def test_only_the_round_that_a_player_was_asked_about_gets_fresh_dice(asked, way):
    cast, fight = asked
    old = secrets(fight)
    if way == "cut":
        set_length(cast.gm, fight, 1)
        assert owed(cast, "ana") == []
        assert commit(cast, fight).amended
    else:
        reopen_round(cast.gm, fight)
    assert [number for number, secret in secrets(fight).items() if secret != old[number]] == [2]
    assert "fresh dice" in fight.rounds.get(number=1).amendments.last().text.en


def test_a_question_that_was_never_stored_is_put_when_the_gm_next_looks(asked):
    cast, fight = asked
    Round.objects.update(question=None)
    cast.page("gm", fight.get_absolute_url())
    assert owed(cast, "ana") == ["Answer a question for Ana"]


def test_rounds_that_commit_themselves_play_on_and_the_next_gets_the_deadline(cast, fight):
    paced(cast, self_commit=True)
    for role in ("ana", "luis"):
        attack(cast, fight, role)
    work()
    result, now = RoundResult.objects.get(), reloaded(fight).round
    assert len(result.rounds) >= 3
    assert (now.number, bool(now.deadline), owed(cast, "ana")) == (len(result.rounds) + 1, True, ["Declare for Ana"])


@pytest.mark.parametrize("reason", ["retired", "suspended"])
def test_a_fight_does_not_wait_for_someone_who_cannot_come(cast, fight, reason):
    attack(cast, fight, "ana")
    if reason == "retired":
        Persona.objects.filter(id=cast.luis.id).update(retired=True)
    else:
        User.objects.filter(username="luis").update(is_active=False)
    assert owed(cast, "gm") == ["Resolve “Brawl”, Round 1"]
    assert "Waiting for" not in cast.page("gm", fight.get_absolute_url())


def test_an_exchange_travels_in_an_export_and_the_copy_says_only_what_is_so(cast, fight):
    ana = cast.game.piece(fight, "Ana")
    lock_round(cast.gm, fight, 3)
    result = commit(cast, fight)
    gm, client = imported(exported(cast.gm)), Client()
    client.force_login(gm.user)
    copy = Encounter.objects.get(scene__campaign=gm.campaign)
    arrived = RoundResult.objects.get(round__encounter=copy)
    assert [len(each.events) for each in arrived.rounds] == [len(each.events) for each in result.rounds]
    assert arrived.stop == result.stop
    page = client.get(copy.get_absolute_url()).text
    assert "No player has taken up Ana and Luís" in page and "Everyone has declared" not in page
    assert not client.get(f"/api/v1/encounters/{copy.id}/").json()["amended"]

    lock_round(cast.gm, fight, 3)
    add_ruling(cast.gm, fight, Ruling(ana, moment=ana, harm=999), reloaded(fight).round.number + 1)
    copy = Encounter.objects.get(scene__campaign=imported(exported(cast.gm)).campaign)
    assert (played(copy), reloaded(copy).preview.stop.reason) == (2, "falls")


def test_an_export_whose_rounds_do_not_fit_its_events_is_refused(cast, fight):
    lock_round(cast.gm, fight, 3)
    commit(cast, fight)
    with pytest.raises(Refusal, match="do not match its events"):
        imported(tampered(exported(cast.gm), "results", rounds=lambda parts: [parts[0] | {"events": 10**6}, *parts]))


def test_the_reader_s_edition_and_the_book_go_round_by_round(cast, fight):
    lock_round(cast.gm, fight, 3)
    set_length(cast.gm, fight, 2)
    result = commit(cast, fight)
    read = rows(exported(cast.viewer("ana")), "results")
    assert [(row["title"], row["post"], row["stopped_because"]) for row in read] == [
        ("Round 1", result.post_id, None),
        ("Round 2", result.post_id, None),
    ]
    book = round_arithmetic(cast.viewer("ana"), result.post_id)
    assert [step.text for step in book.steps if step.text.startswith("—")] == ["— Round 1 —", "— Round 2 —"]


SWORD, KNIFE = {"key": "sword", "ready": True}, {"key": "knife"}
WORN = Change("sheet", "ana", "weapons", (SWORD | {"wear": 1}, KNIFE), (SWORD, KNIFE))


def merged(*weapons):
    return over_later_edits(State(pieces=(Piece("ana", "Ana", "party", {"weapons": weapons}),)), [WORN])[0]


def test_a_weapon_taken_in_hand_does_not_stand_in_the_way_of_undoing_wear():
    now = (SWORD | {"wear": 1, "ready": False}, KNIFE | {"ready": True})
    assert (merged(*now).before, merged(*now).after) == (now, (SWORD | {"ready": False}, now[1]))


@pytest.mark.parametrize("now", [(SWORD | {"wear": 2}, KNIFE), (KNIFE | {"wear": 1}, SWORD), (SWORD | {"wear": 1},)])
def test_an_edit_that_clashes_or_moves_rows_is_left_to_be_refused(now):
    assert merged(*now) == WORN


def test_a_battle_plays_several_rounds_and_is_undone_as_one(db):
    cast = Cast("d6", tactics=True)
    host, foe = (found(cast.game, *house, {"Foot": FOOT}) for house in ((cast.users["ana"], "Vale"), (None, "Crag")))
    battle = War(cast.game, host, foe).start().encounter
    while reloaded(battle).stored.phase != "orders":
        cast.game.resolve(battle, 3)
    lock_round(cast.gm, battle, 3)
    set_length(cast.gm, battle, 2)
    result = commit(cast, battle)
    assert result.title.en == "Rounds 1–2"
    assert "Undo the last exchange" in cast.page("gm", battle.get_absolute_url())
    undo_round(cast.gm, battle, result.id)
    assert cast.page("gm", battle.get_absolute_url()).count("Commit 2 rounds") == 1
    assert commit(cast, battle).events == result.events
