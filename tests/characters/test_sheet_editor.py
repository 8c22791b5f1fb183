"""The editor's steps and checklists, and the way from a new character back to the story."""

import re

import pytest
from django.urls import reverse

from campaigns.core.described.forms import controls, read_values
from campaigns.members.actions.personas import create_persona
from campaigns.scenes.actions.scenes import create_scene
from characters.actions.approval import approve_sheet, return_sheet, submit_sheet
from characters.actions.editing import save_sheet
from tests.cast import Cast


def editor(cast, role, persona):
    return cast.page(role, reverse("edit-sheet", args=[persona.id]))


def steps(page):
    return re.findall(r"<span data-label>([^<]+)</span>", page)


@pytest.mark.parametrize(
    ("system", "own_steps"),
    [("d10", ["Attributes", "Skills"]), ("ryf", ["Attributes", "Skills"]), ("d6", ["Abilities"])],
)
def test_a_player_builds_a_sheet_in_a_few_steps(db, system, own_steps):
    cast = Cast(system)
    bruna = create_persona(cast.viewer("ana"), name="Bruna")
    assert steps(editor(cast, "ana", bruna)) == ["About", *own_steps, "Equipment", "Standing orders"]


def test_a_checklist_gives_back_its_table_in_order_with_repeated_and_lost_rows(db):
    field = Cast("d10").campaign.rules.sheets.field("skills")
    listed = (("lead", "trickster"), ("struck_off", "single"), ("hide", "hunter"), ("lead", "single"))
    values = {"skills": tuple({"skill": skill, "bought": bought, "level": 1} for skill, bought in listed)}
    sent = {"skills": ""}
    for tick in (tick for group in controls([field], values)[0].tick_groups for tick in group.ticks):
        sent |= {cell.name: cell.value for cell in tick.row.cells}
        if tick.ticked:
            sent[tick.row.name] = tick.row.origin
    assert read_values([field], sent, originals=values) == values


def test_gear_is_offered_by_what_the_character_can_use(db):
    cast = Cast("d10")
    save_sheet(cast.gm, cast.ana, {"armour_level": 2})
    armours = re.search(r'name="armours.__row__.item".*?</select>', editor(cast, "ana", cast.ana), re.S)[0]
    assert re.findall(r'label="(.*?)"', armours) == ["Can be used", "Can be used", "Needs Armour level 3 to be used"]


def test_the_gms_comment_on_a_returned_sheet_is_in_the_editor(cast):
    bruna = create_persona(cast.viewer("ana"), name="Bruna")
    submit_sheet(cast.viewer("ana"), bruna)
    return_sheet(cast.gm, bruna, "Less <b>brawl</b>.")
    assert "Less &lt;b&gt;brawl&lt;/b&gt;." in editor(cast, "ana", bruna)


def test_a_new_or_approved_character_leads_to_a_scene_that_the_reader_can_open(cast):
    cellar = create_scene(cast.gm, title="The cellar", cast=[])
    bruna = create_persona(cast.viewer("ana"), name="Bruna")

    def leads_to(role):
        return re.findall(r'href="([^"]*)">\s*Go to the story', cast.page(role, bruna.get_absolute_url()))

    to_yard, to_cellar = ([reverse("scene-unread", args=[scene.id])] for scene in (cast.scene, cellar))
    assert (leads_to("ana"), leads_to("gm"), leads_to("luis")) == (to_yard, [], [])
    submit_sheet(cast.viewer("ana"), bruna)
    assert leads_to("ana") == to_yard
    approve_sheet(cast.gm, bruna)
    assert (leads_to("ana"), leads_to("gm"), leads_to("luis")) == (to_yard, to_cellar, [])
    cast.say(bruna, "Here I am.")
    assert (leads_to("ana"), leads_to("gm")) == ([], to_cellar)
