import pytest
from django.urls import reverse

from campaigns.pace.actions.pacing import await_posts, pause, resume
from characters.actions.calls import Call, call_for_check
from combat.actions.changing import reloaded
from combat.actions.previewing import lock_round, reopen_round, set_deadline
from combat.actions.roster import Entry
from tests.pace.table import at, attack, awaited, deadline, owed, paced, told, work
from web.refusals import Refusal

pytestmark = pytest.mark.usefixtures("clock", "known_dice")


def reminders(cast, role):
    return cast.users[role].notifications.filter(kind="reminder").count()


def test_each_round_gets_a_deadline_that_skips_the_weekend_and_its_change_of_hour(cast, clock):
    paced(cast)
    fight = cast.fight()
    assert deadline(fight) == at("2027-03-03 10:00")
    clock.move_to(at("2027-03-26 18:00"))
    cast.game.resolve(fight)
    assert deadline(fight) == at("2027-03-30 18:00")


def test_a_deadline_shows_in_each_readers_own_zone(cast):
    paced(cast)
    cast.fight()
    for role, zone in (("ana", "America/Mexico_City"), ("luis", "Asia/Tokyo")):
        cast.users[role].time_zone = zone
        cast.users[role].save()
    assert "3 Mar, 03:00" in cast.page("ana", "/")
    assert "3 Mar, 18:00" in cast.page("luis", "/")


def test_whoever_has_not_declared_gets_one_reminder_on_a_day_that_counts(cast, clock):
    clock.move_to(at("2027-03-04 09:00"))
    paced(cast)
    second = cast.game.character(cast.users["ana"], "Nuno", "", cast.sheet)
    fight = cast.fight(Entry(second, "party"))
    attack(cast, fight, "luis")
    assert deadline(fight) == at("2027-03-08 09:00")
    for moment, expected in (("05 20:59", 0), ("05 21:00", 1), ("07 23:00", 1), ("08 08:59", 1)):
        clock.move_to(at(f"2027-03-{moment}"))
        work()
        assert (reminders(cast, "ana"), reminders(cast, "luis")) == (expected, 0)
    assert told(cast, "ana", "reminder") == ["The deadline is near: Declare for Ana"]


def test_a_deadline_moved_by_hand_gets_a_reminder_of_its_own(cast, clock):
    fight = cast.fight()
    for day in (3, 6):
        set_deadline(cast.gm, fight, at(f"2027-03-0{day} 10:00"))
        clock.move_to(at(f"2027-03-0{day} 09:00"))
        work()
    assert (reminders(cast, "ana"), len(told(cast, "ana", "reminder"))) == (2, 1)
    set_deadline(cast.gm, fight, at("9000-01-01 10:00"))
    assert told(cast, "ana", "reminder") == []


def test_when_the_deadline_passes_standing_orders_fill_in_and_the_gm_is_told(cast, clock):
    paced(cast)
    fight = cast.fight()
    attack(cast, fight, "luis")
    clock.move_to(at("2027-03-03 09:59"))
    work()
    assert told(cast, "gm") == []
    clock.move_to(at("2027-03-03 10:00"))
    work()
    work()
    assert told(cast, "gm") == ["Waiting on you: Resolve “Brawl”, Round 1, with standing orders for Ana"]
    assert "standing orders fill in" in told(cast, "ana", "late")[0]
    assert (awaited(cast, "luis"), owed(cast, "ana")) == (["gm"], ["Declare for Ana"])
    cast.game.resolve(fight)
    assert reloaded(fight).round.number == 2


def test_the_gm_hears_of_a_late_check_or_post(cast, clock):
    paced(cast)
    call_for_check(cast.gm, cast.scene, Call({cast.ana.id: "skill_notice"}))
    await_posts(cast.gm, cast.scene, [cast.luis.id])
    clock.move_to(at("2027-03-03 10:00"))
    work()
    assert sorted(told(cast, "gm")) == [
        "ana has missed a deadline: Roll Notice for Ana",
        "luis has missed a deadline: Post as Luís",
    ]


def test_a_new_pace_counts_from_when_it_is_set(cast, clock):
    fight = cast.fight()
    await_posts(cast.gm, cast.scene, [cast.luis.id])
    clock.move_to(at("2027-03-15 12:00"))
    paced(cast, hours=24)
    assert deadline(fight) == at("2027-03-16 12:00")
    assert "16 Mar, 11:00" in cast.page("luis").split('id="awaited"')[1]


def test_reopening_a_round_gives_its_players_the_full_time_again(cast, clock):
    paced(cast)
    fight = cast.fight()
    clock.move_to(at("2027-03-08 12:00"))
    lock_round(cast.gm, fight)
    reopen_round(cast.gm, fight)
    assert deadline(fight) == at("2027-03-10 12:00")
    assert told(cast, "ana", "waiting") == ["Waiting on you: Declare for Ana"]


def test_a_paused_campaigns_clock_stops_and_goes_on_with_the_time_it_had_left(cast, clock):
    paced(cast)
    fight = cast.fight()
    await_posts(cast.gm, cast.scene, [cast.luis.id])
    clock.move_to(at("2027-03-02 10:00"))
    pause(cast.gm)
    clock.move_to(at("2027-03-19 16:00"))
    work()
    assert (deadline(fight), reminders(cast, "ana"), told(cast, "gm")) == (None, 0, [])
    assert told(cast, "ana", "paused") == ["The campaign is paused"]
    resume(cast.gm)
    assert deadline(fight) == at("2027-03-22 16:00")
    assert "22 Mar, 15:00" in cast.page("luis").split('id="awaited"')[1]
    assert told(cast, "ana", "paused", "resumed") == ["The campaign is under way again"]


def test_a_pause_ends_by_itself_and_a_round_opened_meanwhile_gets_its_full_time(cast, clock):
    paced(cast)
    cast.client("gm").post(reverse("pause", args=[cast.campaign.id]), {"until": "2027-03-09"})
    fight = cast.fight()
    work()
    assert deadline(fight) is None
    clock.move_to(at("2027-03-09 00:00", "UTC"))
    work()
    assert deadline(fight) == at("2027-03-11 00:00", "UTC")


def test_a_pace_with_no_day_that_counts_is_refused_beside_its_field(cast):
    sent = {"hours": 48, "days_off": list(range(7)), "time_zone": "UTC", "reminder_hours": 12}
    response = cast.client("gm").post(reverse("pace", args=[cast.campaign.id]), sent)
    assert (response.status_code, list(response.context["form"].errors)) == (400, ["days_off"])
    with pytest.raises(Refusal, match="time zone"):
        paced(cast, time_zone="Mars/Olympus")


def test_only_the_gm_sets_the_pace_or_pauses(cast):
    for route in ("pace", "pause", "resume"):
        assert cast.client("ana").post(reverse(route, args=[cast.campaign.id])).status_code == 404
