"""Several rounds to one sitting of the GM."""

import pytest
from django.db import connection
from django.urls import reverse

from campaigns.models import Post
from characters.actions.editing import save_sheet
from combat import previews
from combat.actions.changing import reloaded
from combat.actions.committing import commit_round, undo_round
from combat.actions.declaring import declare
from combat.actions.previewing import add_ruling, lock_round, remove_ruling, reopen_round, set_length, set_override
from combat.actions.roster import Entry, join
from combat.models import Declaration, Round, RoundResult
from engine.rounds.inputs import Order, Override, Ruling
from tests.cast import Cast
from tests.combat.long_fights import AMENDED, commit, dice, long_fight, played, roll_in, secrets
from web.refusals import Refusal


@pytest.fixture
def fight(cast):
    return long_fight(cast)


@pytest.fixture
def ana(cast, fight):
    return cast.game.piece(fight, "Ana")


def test_the_dashboard_plays_on_at_the_campaign_s_tempo_and_says_why_it_stopped(cast, fight):
    cast.client("gm").post(reverse("round-step", args=[fight.id]), {"intent": "preview", "round": 1})
    page = cast.page("gm", fight.get_absolute_url())
    assert played(fight) >= 3
    assert reloaded(fight).preview.stop.in_words().en in page
    assert page.index('id="narration"') < page.index(f"Commit {played(fight)} rounds") < page.index('id="timeline"')


def test_a_tempo_of_one_is_exactly_one_round(cast):
    fight = cast.fight()
    cast.client("gm").post(reverse("round-step", args=[fight.id]), {"intent": "preview"})
    assert (played(fight), Round.objects.count()) == (1, 1)
    assert commit(cast, fight).stop is None


def test_an_exchange_equals_its_rounds_committed_one_by_one(cast, fight):
    lock_round(cast.gm, fight, 3)
    before, result = reloaded(fight).live_state, commit(cast, fight)
    kept, after = secrets(fight), reloaded(fight).live_state
    assert (Post.objects.count(), after.round) == (1, len(result.rounds) + 1)

    undo_round(cast.gm, fight, result.id)
    assert reloaded(fight).live_state == before
    Round.objects.update(tempo={}, dice_seen=False)
    for each in result.rounds:
        assert each.state_before.pieces == reloaded(fight).live_state.pieces
        single = cast.game.resolve(fight)
        assert [event.message for event in single.events] == [event.message for event in each.events]
        assert single.state.pieces == each.state.pieces
    assert (reloaded(fight).live_state, secrets(fight)) == (after, kept)


def test_undone_and_committed_again_it_is_the_same(cast, fight):
    lock_round(cast.gm, fight, 3)
    first = commit(cast, fight)
    undo_round(cast.gm, fight, first.id)
    assert commit(cast, fight).events == first.events


def test_one_more_round_is_one_more_and_no_change_to_tell_players_of(cast, fight):
    lock_round(cast.gm, fight, 3)
    rounds, rolled = played(fight), dice(fight)
    for _double_click in range(2):
        set_length(cast.gm, fight, rounds + 1)
    assert played(fight) == rounds + 1
    assert rolled.items() < dice(fight).items()
    assert not commit(cast, fight).amended


@pytest.mark.parametrize("rounds", [0, 3, 11])
def test_an_exchange_grows_by_one_round_at_a_time(cast, fight, rounds):
    lock_round(cast.gm, fight)
    with pytest.raises(Refusal, match="cannot be played to that round"):
        set_length(cast.gm, fight, rounds)


def test_a_round_that_is_cut_keeps_its_dice_and_the_cut_is_on_the_record(cast, fight):
    lock_round(cast.gm, fight, 3)
    second = dice(fight, 2)
    set_length(cast.gm, fight, 1)
    assert commit(cast, fight).amended
    assert AMENDED in cast.page("ana")
    lock_round(cast.gm, fight)
    assert {f"r2:{address}": faces for address, faces in dice(fight).items()} == second


def test_lowering_the_tempo_after_the_preview_is_a_change_too(cast, fight):
    lock_round(cast.gm, fight, 3)
    lock_round(cast.gm, fight)
    assert played(fight) >= 3
    lock_round(cast.gm, fight, 1)
    assert (played(fight), commit(cast, fight).amended) == (1, True)


def test_in_a_cut_round_the_gm_s_changes_are_on_the_record_and_a_player_s_are_not_held_against_them(cast, fight, ana):
    lock_round(cast.gm, fight, 3)
    set_length(cast.gm, fight, 1)
    commit(cast, fight)
    declare(cast.viewer("ana"), fight, ana, (Order("hold"),))
    assert not reloaded(fight).round.is_amended
    declare(cast.gm, fight, cast.game.piece(fight, "Thug"), (Order("hold"),))
    assert reloaded(fight).round.is_amended


def test_reopening_does_not_change_the_dice_of_any_round_that_only_the_gm_has_seen(cast, fight):
    lock_round(cast.gm, fight, 3)
    rolled = dice(fight)
    reopen_round(cast.gm, fight)
    lock_round(cast.gm, fight, 3)
    assert dice(fight) == rolled


def test_an_override_in_a_middle_round_leaves_the_earlier_dice_alone(cast, fight):
    lock_round(cast.gm, fight, 3)
    first, address = dice(fight, 1), roll_in(fight, 2)
    face = 2 if dice(fight)[address][0] == 1 else 1
    set_override(cast.gm, fight, Override(address.removeprefix("r2:"), {0: face}), 2)
    assert (dice(fight, 1), dice(fight)[address][0]) == (first, face)
    assert reloaded(fight).round.amendments.get().text.en.startswith("Round 2 · ")


def test_a_ruling_in_a_middle_round_moves_the_stop_and_withdrawing_it_moves_it_back(cast, fight, ana):
    lock_round(cast.gm, fight, 3)
    rounds = played(fight)
    add_ruling(cast.gm, fight, Ruling(ana, harm=999), 2)
    assert (played(fight), reloaded(fight).preview.stop.reason) == (2, "falls")
    with pytest.raises(Refusal, match="does not reach"):
        add_ruling(cast.gm, fight, Ruling(ana, harm=1), 3)
    remove_ruling(cast.gm, fight, 0)
    assert played(fight) == rounds


def test_a_turning_point_that_the_gm_has_played_past_is_pointed_out(cast, fight, ana):
    lock_round(cast.gm, fight)
    set_length(cast.gm, fight, 2)
    add_ruling(cast.gm, fight, Ruling(ana, harm=999))
    assert "Ana has fallen." in cast.page("gm", fight.get_absolute_url()).split("played past:")[1][:40]


def test_overrides_and_rulings_do_not_outlive_the_cutting_of_their_round(cast, fight, ana):
    lock_round(cast.gm, fight, 3)
    set_override(cast.gm, fight, Override(roll_in(fight, 2), modifier=50))
    add_ruling(cast.gm, fight, Ruling(ana, harm=1), 2)
    set_length(cast.gm, fight, 1)
    page = cast.page("gm", fight.get_absolute_url())
    assert "no longer has a roll" in page and "Its moment never comes" in page
    commit(cast, fight)
    assert (reloaded(fight).sent.overrides, reloaded(fight).sent.rulings) == ((), ())


@pytest.mark.parametrize("change", [-1, 0, 1])
def test_what_was_declared_after_an_undone_exchange_is_kept_for_whichever_round_comes_next(cast, fight, ana, change):
    lock_round(cast.gm, fight, 3)
    result = commit(cast, fight)
    declare(cast.viewer("ana"), fight, ana, (Order("flee"),))
    add_ruling(cast.gm, fight, Ruling(ana, harm=1))
    undo_round(cast.gm, fight, result.id)
    set_length(cast.gm, fight, len(result.rounds) + change)
    commit(cast, fight)
    now = reloaded(fight)
    assert (now.round.number, now.stored.piece(ana).gone) == (len(result.rounds) + change + 1, False)
    assert (now.inputs.declarations[ana][0].action, now.inputs.rulings) == ("flee", (Ruling(ana, harm=1),))
    assert Declaration.objects.count() == 1


def test_rounds_that_players_have_read_get_fresh_dice_before_they_declare_for_them(cast, fight):
    lock_round(cast.gm, fight, 3)
    result, old = commit(cast, fight), secrets(fight)
    undo_round(cast.gm, fight, result.id)
    set_length(cast.gm, fight, 1)
    commit(cast, fight)
    renewed = [number for number, secret in secrets(fight).items() if secret != old[number]]
    assert renewed == list(range(2, len(result.rounds) + 1))


def test_someone_who_joins_after_the_lock_is_frozen_like_the_rest(cast, fight):
    lock_round(cast.gm, fight, 3)
    miller = cast.game.character(None, "Miller", "", cast.sheet)
    join(cast.gm, fight, [Entry(miller, "party")])
    digest = reloaded(fight).digest
    save_sheet(cast.gm, miller, {"life": 5})
    assert reloaded(fight).digest == digest


def test_why_it_stopped_is_the_gm_s_to_know_unless_everyone_could_see_it(cast, fight, ana):
    Declaration.objects.create(round=reloaded(fight).round, piece=ana, plan={"call_back_now": True})
    lock_round(cast.gm, fight, 3)
    commit(cast, fight)
    add_ruling(cast.gm, fight, Ruling(ana, harm=999))
    lock_round(cast.gm, fight, 3)
    commit(cast, fight)
    assert "asked to be called back" in cast.page("gm")
    assert "asked to be called back" not in cast.page("luis")
    assert "Ana has fallen." in cast.page("luis").split('class="quiet stopped"')[1][:30]


def test_the_arithmetic_and_the_replay_go_round_by_round(cast, fight):
    lock_round(cast.gm, fight, 3)
    set_length(cast.gm, fight, 2)
    result = commit(cast, fight)
    page = cast.page("luis", reverse("round-result", args=[fight.id, result.id]))
    assert page.index("Rounds 1–2") < page.index(">Round 1<") < page.index(">Round 2<")
    assert "<h1>Round 2</h1>" in cast.page("luis", reverse("replay", args=[fight.id]) + "?step=2")


@pytest.mark.parametrize("intent", ["preview", "length", "reopen", "refresh", "drop-override", "drop-ruling"])
def test_a_button_on_an_old_page_does_nothing_to_the_next_round(cast, fight, intent):
    cast.game.resolve(fight)
    response = cast.client("gm").post(
        reverse("round-step", args=[fight.id]), {"intent": intent, "round": 1}, follow=True
    )
    assert "That round is over" in response.text
    assert not reloaded(fight).round.locked


def test_an_old_page_s_ruling_or_override_does_not_land_in_the_next_round(cast, fight, ana):
    cast.game.resolve(fight)
    lock_round(cast.gm, fight)
    gm, digest = cast.client("gm"), reloaded(fight).digest
    gm.post(reverse("add-ruling", args=[fight.id]) + "?round=1", {"piece": ana, "moment": "end", "harm": 5})
    gm.post(
        reverse("override", args=[fight.id]) + f"?round=1&roll={ana}/{ana}/initiative/1", {"die0": 1, "modifier": 2}
    )
    assert reloaded(fight).digest == digest


@pytest.mark.parametrize("touched", [True, False])
def test_a_refused_commit_keeps_the_gm_s_own_text_but_not_an_outdated_draft(cast, fight, ana, touched):
    lock_round(cast.gm, fight)
    seen = cast.client("gm").get(fight.get_absolute_url()).context
    add_ruling(cast.gm, fight, Ruling(ana, harm=999))
    body = "Ana laughs." if touched else seen["draft"]
    sent = {"digest": seen["digest"], "drafted": seen["draft_mark"], "body": body}
    page = cast.client("gm").post(reverse("commit", args=[fight.id]), sent).text
    assert (f"\n{body}</textarea>" in page, 'id="outdated">' in page) == (touched, touched)
    assert not RoundResult.objects.exists()


def test_no_round_is_played_while_the_campaign_is_locked(transactional_db, monkeypatch):
    cast, under_lock, play = Cast(), [], previews.play_exchange
    fight = long_fight(cast)
    ana = cast.game.piece(fight, "Ana")
    monkeypatch.setattr(previews, "play_exchange", lambda *a: under_lock.append(connection.in_atomic_block) or play(*a))
    steps = [
        lambda: lock_round(cast.gm, fight, 3),
        lambda: set_override(cast.gm, fight, Override(roll_in(fight, 2), modifier=1)),
        lambda: add_ruling(cast.gm, fight, Ruling(ana, harm=1), 2),
        lambda: set_length(cast.gm, fight, 2),
        lambda: declare(cast.gm, fight, ana, (Order("hold"),)),
        lambda: commit_round(cast.gm, fight, reloaded(fight).digest),
        lambda: undo_round(cast.gm, fight, RoundResult.objects.get().id),
    ]
    for step in steps:
        # As if another process took each request.
        previews.preview_of.cache_clear()
        step()
    assert len(under_lock) >= len(steps) and not any(under_lock)
