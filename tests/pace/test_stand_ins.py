import pytest
from django.http import Http404
from django.urls import reverse

from accounts.administration.actions import set_suspended
from campaigns.core.access.rolls import visible_rolls
from campaigns.core.access.scenes import scenes_with_unread
from campaigns.members.actions.leaving import delete_account
from campaigns.members.actions.members import change_role, remove_member
from campaigns.members.actions.personas import update_persona
from campaigns.models import Persona
from campaigns.models.pace import Absence
from campaigns.pace.actions.absences import end_absence
from campaigns.pace.actions.pacing import await_posts
from campaigns.posts.actions.composing import Draft
from campaigns.posts.actions.writing import edit_post, move_post, write_post
from campaigns.scenes.actions.scenes import create_scene
from characters.actions.calls import Call, call_for_check
from tests.factories import UserFactory
from tests.pace.table import at, awaited, away, owed, player_of, told, work

pytestmark = pytest.mark.usefixtures("clock")
NO_STAND_IN = "ana's stand-in can no longer play, so standing orders fill in"


def seat(cast, role):
    return cast.campaign.memberships.get(user=cast.users[role]).id


def suspend(cast, role, suspended=True):
    set_suspended(UserFactory(is_superuser=True), cast.users[role], suspended)


def unread(cast, role):
    return sum(count for scene, count in scenes_with_unread([cast.viewer(role)]))


DEPARTURES = {
    "removed": lambda cast, role: remove_member(cast.gm, seat(cast, role)),
    "left": lambda cast, role: remove_member(cast.viewer(role), seat(cast, role)),
    "spectator": lambda cast, role: change_role(cast.gm, seat(cast, role), "spectator"),
    "deleted": lambda cast, role: delete_account(cast.users[role], {}),
}


@pytest.mark.parametrize("depart", DEPARTURES.values(), ids=DEPARTURES)
def test_a_lent_character_passes_to_the_gm_when_its_own_player_goes(cast, depart):
    cast.say(None, "Dusk. [private=Ana]The key is under the mat.[/private]")
    away(cast, "ana", "luis")
    depart(cast, "ana")
    assert player_of(cast.ana) is None and not Absence.objects.exists()
    assert "under the mat" not in cast.page("luis")
    assert not cast.users["luis"].notifications.filter(kind__in=("absence", "standing-in"), read=False).exists()


STAND_IN_GOES = DEPARTURES | {"suspended": suspend, "away": away}


@pytest.mark.parametrize("depart", STAND_IN_GOES.values(), ids=STAND_IN_GOES)
def test_standing_orders_take_over_when_the_stand_in_goes_and_the_player_and_gm_are_told(cast, depart):
    absence = away(cast, "ana", "luis")
    depart(cast, "luis")
    absence.refresh_from_db()
    assert (player_of(cast.ana), absence.stand_in) == ("ana", None)
    assert told(cast, "ana", "no-stand-in") == told(cast, "gm", "no-stand-in") == [NO_STAND_IN]


def test_a_stand_in_who_will_be_away_plays_until_then_and_everyone_is_warned(cast, clock):
    away(cast, "ana", "luis")
    away(cast, "luis", first="2027-03-04")
    assert player_of(cast.ana) == "luis" and len(told(cast, "ana", "absence")) == 1
    assert "The stand-in will be away too" in cast.page("luis", reverse("absences", args=[cast.campaign.id]))
    clock.move_to(at("2027-03-04 00:00"))
    work()
    assert player_of(cast.ana) == "ana" and told(cast, "gm", "no-stand-in") == [NO_STAND_IN]


def test_what_a_stand_in_wrote_as_a_character_goes_back_with_it(cast):
    absence = away(cast, "ana", "luis")

    def write(body, speaker, recipients=None):
        return write_post(cast.viewer("luis"), cast.scene, Draft(body, speaker=speaker.id, recipients=recipients))

    whisper = write("I pocket the ruby [[1d6]].", cast.ana, [])
    write("I nod. [private]And unlatch the window.[/private]", cast.ana)
    write("I sharpen my dagger.", cast.luis, [])
    assert "window" not in cast.page("ana")
    end_absence(cast.viewer("ana"), absence.id)
    assert unread(cast, "ana") == 2
    hers, his = cast.page("ana"), cast.page("luis")
    assert [word in hers for word in ("ruby", "window", "dagger")] == [True, True, False]
    assert [word in his for word in ("ruby", "window", "dagger")] == [False, False, True]
    search = reverse("search", args=[cast.campaign.id]) + "?q=window"
    assert "unlatch" in cast.page("ana", search) and "unlatch" not in cast.page("luis", search)
    assert visible_rolls(cast.viewer("ana")).filter(post=whisper).count() == 1
    with pytest.raises(Http404):
        edit_post(cast.viewer("luis"), whisper, Draft("I drop it.", recipients=[]))
    assert edit_post(cast.viewer("ana"), whisper, Draft("I drop it.", recipients=[])).body == "I drop it."


def test_nobody_edits_the_posts_of_a_character_that_has_gone_to_another_player(cast):
    post = cast.say(cast.ana, "I wait.")
    update_persona(cast.gm, cast.ana, player=cast.users["luis"])
    for role in ("ana", "luis"):
        with pytest.raises(Http404):
            edit_post(cast.viewer(role), post, Draft("I jump."))


def test_a_secret_in_a_post_already_read_is_new_to_whoever_takes_its_character_over(cast):
    cast.say(None, "Dusk. [private=Ana]A light.[/private]")
    cast.say(None, "Night. [private=Ana, Luís]A bell.[/private]")
    cast.page("luis")
    update_persona(cast.gm, cast.ana, player=cast.users["luis"])
    assert unread(cast, "luis") == 1


def test_a_returning_player_is_not_sent_back_to_the_secrets_that_they_had_read(cast):
    cast.say(None, "Dusk. [private=Ana]A light.[/private]")
    cast.page("ana")
    cast.page("luis")
    absence = away(cast, "ana", "luis")
    assert unread(cast, "luis") == 1
    end_absence(cast.gm, absence.id)
    assert unread(cast, "ana") == 0


def test_a_secret_unread_on_leaving_is_new_on_coming_back_though_its_post_was_read_meanwhile(cast):
    cast.say(None, "Dusk. [private=Ana]A light.[/private]")
    absence = away(cast, "ana", "luis")
    assert "A light" not in cast.page("ana")
    end_absence(cast.gm, absence.id)
    assert unread(cast, "ana") == 1


def test_a_whisper_that_is_moved_among_read_posts_is_new_to_a_later_stand_in(cast):
    elsewhere = create_scene(cast.gm, title="The loft")
    whisper = write_post(cast.gm, elsewhere, Draft("Psst.", speaker="narrator", recipients=[cast.ana.id]))
    cast.say(None, "Dusk.")
    cast.page("luis")
    move_post(cast.gm, whisper, cast.scene)
    away(cast, "ana", "luis")
    assert unread(cast, "luis") == 1


def test_a_lent_character_that_the_gm_gives_away_is_no_longer_a_loan(cast):
    absence = away(cast, "ana", "luis")
    update_persona(cast.gm, cast.ana, player=cast.users["gm"])
    update_persona(cast.gm, cast.ana, player=cast.users["luis"])
    end_absence(cast.gm, absence.id)
    assert player_of(cast.ana) == "luis"


def test_away_dates_read_the_same_in_every_zone(cast):
    for role, zone in (("ana", "Europe/Madrid"), ("luis", "America/Lima"), ("gm", "Asia/Tokyo")):
        cast.users[role].time_zone = zone
        cast.users[role].save()
    url = reverse("absences", args=[cast.campaign.id])
    cast.client("gm").post(url, {"user": cast.users["ana"].id, "first_day": "2027-03-10", "last_day": "2027-03-14"})
    for role in ("ana", "luis", "gm"):
        assert "ana is away from March 10 to March 14" in cast.page(role, url)


def test_nothing_waits_for_a_retired_character(cast):
    await_posts(cast.gm, cast.scene, [cast.ana.id])
    call_for_check(cast.gm, cast.scene, Call({cast.ana.id: "skill_notice"}))
    update_persona(cast.viewer("ana"), Persona.objects.get(id=cast.ana.id), retired=True)
    assert awaited(cast, "gm") == [] and not cast.users["ana"].notifications.filter(kind="waiting").exists()


def test_a_suspended_players_check_falls_to_the_gm_until_they_are_reinstated(cast):
    await_posts(cast.gm, cast.scene, [cast.ana.id])
    call_for_check(cast.gm, cast.scene, Call({cast.ana.id: "skill_notice"}))
    suspend(cast, "ana")
    assert awaited(cast, "gm") == ["gm"] and told(cast, "gm", "waiting") == ["Waiting on you: Roll Notice for Ana"]
    suspend(cast, "ana", suspended=False)
    assert owed(cast, "gm") == [] and len(told(cast, "ana", "waiting")) == 2
