import re

import pytest
from django.urls import reverse

from campaigns.scenes.actions.scenes import update_scene
from characters.actions.editing import save_sheet
from characters.models import Sheet
from tests.cast import Cast


def test_a_specialty_at_zero_is_a_quiet_link_and_still_in_the_editor(db):
    cast = Cast("d6", {"fighting": 3, "fighting_axes": 2})
    read = cast.page("ana", cast.ana.get_absolute_url())
    assert re.findall(r'id="field-(fighting\w*)"', read) == ["fighting", "fighting_axes"]
    assert "?check=fighting_spears" in read
    assert 'name="fighting_spears"' in cast.page("ana", reverse("edit-sheet", args=[cast.ana.id]))


def test_a_number_drawn_beside_another_keeps_its_own_line_and_its_own_name_in_the_history(db):
    cast = Cast("d10")
    save_sheet(cast.gm, cast.ana, {"rations": 4})
    assert 'id="field-rations"' in cast.page("ana", reverse("edit-sheet", args=[cast.ana.id]))
    assert "Rations: 0 → <b>4</b>" in cast.page("ana", reverse("sheet-history", args=[cast.ana.id]))


def test_a_competition_called_from_the_form_shows_degrees_and_names_its_winner(db):
    cast = Cast("d6")
    # Seven dice come to at least 7, and one die to at most 6.
    save_sheet(cast.gm, cast.ana, {"athletics": 7})
    save_sheet(cast.gm, cast.luis, {"athletics": 1})
    form = {"personas": [cast.ana.id, cast.luis.id], "check": "athletics", "kind": "opposed", "difficulty": 7}
    form |= {"difficulty_shown": "on", "seen": "everyone", "intent": "roll"}
    cast.client("gm").post(reverse("new-call", args=[cast.scene.id]), form)
    read = cast.page("luis")
    assert re.search(r"Success</i> \d degree", read)
    assert "Ana wins." in read


def test_every_d10_skill_and_power_that_can_be_rolled_is_one_tap_away(db):
    cast = Cast("d10")
    power = cast.campaign.rules.house_rules["powers"][0]["key"]
    skills = ({"skill": "track", "level": 0}, {"skill": "lucky", "level": 0})
    save_sheet(cast.gm, cast.ana, {"skills": skills, "powers": ({"key": "p", "power": power, "level": 0},)})
    linked = re.findall(r"\?check=(\w+)", cast.page("ana", cast.ana.get_absolute_url()))
    assert {"skill_track", f"power_{power}", "skill_swim", "morale", "vigor"} <= set(linked)
    assert not {"skill_lucky", "skill_medicine"} & set(linked)
    assert len(linked) == len(set(linked))


def test_a_players_editor_leaves_out_what_only_the_gm_can_do(db):
    cast = Cast("d10")
    url = reverse("edit-sheet", args=[cast.ana.id])
    for part in ('id="field-hunger_hours"', "Add power"):
        assert part in cast.page("gm", url)
        assert part not in cast.page("ana", url)


def test_pages_with_nothing_to_choose_from_say_what_to_do(cast):
    update_scene(cast.gm, cast.scene, closed=True)
    assert "none is open to you yet" in cast.page("ana", reverse("roll-from-sheet", args=[cast.ana.id]))
    Sheet.objects.all().delete()
    for url in (reverse("award", args=[cast.campaign.id]), reverse("new-call", args=[cast.scene.id])):
        assert "No sheet is in play yet" in cast.page("gm", url)


@pytest.mark.parametrize(("system", "lost"), [("d6", True), ("ryf", True), ("d10", False), ("freeform", False)])
def test_player_and_gm_are_warned_of_points_that_approval_would_forfeit(db, system, lost):
    cast, warning = Cast(system), "are lost once the sheet is approved"
    assert warning not in cast.page("ana", cast.ana.get_absolute_url())
    Sheet.objects.filter(persona=cast.ana).update(status=Sheet.Status.SUBMITTED)
    for role in ("ana", "gm"):
        assert (warning in cast.page(role, cast.ana.get_absolute_url())) is lost
