import re

from django.urls import reverse
from playwright.sync_api import expect

from campaigns.members.actions.personas import create_persona
from characters.access.sheets import sheet_of
from characters.actions.approval import approve_sheet
from tests.browser.test_whole_game import press, reach
from tests.cast import Cast

SMALL_TARGETS = """() => [...document.querySelectorAll(
    ".builder :is(a, button, select, summary, .check, input:not([type=checkbox]))"
)].filter((each) => {
    const { width, height } = each.getBoundingClientRect();
    return each.checkVisibility() && Math.min(width, height) < 43.5;
}).map((each) => each.outerHTML)"""


def open_group(page, name):
    group = page.locator(f".tick-group:has(> summary > b:text-is('{name}'))")
    group.locator("summary").click()
    return group


def skill(page, name):
    return page.get_by_role("group", name=name, exact=True)


def draft(cast):
    persona = create_persona(cast.viewer("ana"), name="Bruna")
    return persona, reverse("edit-sheet", args=[persona.id])


def bought(persona):
    return {row["skill"]: row["bought"] for row in sheet_of(persona).values["skills"]}


def test_the_form_leads_a_newcomer_to_a_legal_d10_character(visit):
    cast = Cast("d10")
    page = visit(cast.users["ana"], cast.campaign.get_absolute_url(), viewport={"width": 360, "height": 740})
    press(page, "Characters")
    press(page, "New character")
    page.fill("[name=name]", "Bruna")
    press(page, "Create character")
    press(page, "Build the sheet")

    page.fill("[name=concept]", "Unpaid sergeant")
    expect(page.locator("[name=vigor]")).to_be_hidden()
    press(page, "Next: Attributes")
    for key, value in {"vigor": 5, "dexterity": 5}.items():
        page.fill(f"[name={key}]", str(value))
    press(page, "Next: Skills")
    open_group(page, "Trickster")
    skill(page, "Intimidate").get_by_role("checkbox").check()
    skill(page, "Intimidate").get_by_label("Level").fill("1")
    expect(page.locator(".tally")).to_contain_text("4 too many")
    expect(page.locator(".tally")).to_be_in_viewport()
    press(page, "Next: Equipment")
    press(page, "Add weapon")
    page.select_option("[name='weapons.0.item']", "long_sword")
    page.check("[type=checkbox][name='weapons.0.ready']")
    press(page, "Send to the GM")

    expect(page.locator("main")).to_contain_text("This sheet costs 34 development points and you have 30.")
    expect(page.get_by_text("level 1 opens once you have earned 31")).to_be_visible()
    expect(page.locator(".step-list a:has(.to-fix:visible) [data-label]")).to_have_text(["Skills", "Equipment"])
    expect(page.locator("#field-weapons")).to_contain_text("Long sword needs Weapons level 2")
    expect(page.locator("[name=concept]")).to_have_value("Unpaid sergeant")
    assert not page.evaluate("document.documentElement.scrollWidth > innerWidth")

    open_group(page, "Trickster")
    skill(page, "Intimidate").get_by_label("Level").fill("0")
    assert page.evaluate(SMALL_TARGETS) == []
    reach(page, "dexterity").fill("4")
    reach(page, "weapons.0.item").select_option("knife")
    assert page.evaluate(SMALL_TARGETS) == []
    expect(page.locator("#sheet-summary")).to_contain_text(re.compile(r"\(PD\)\s*2 left"))
    expect(page.locator(".to-fix:visible")).to_have_count(0)
    page.go_back()
    expect(page.locator("[name=dexterity]")).to_be_visible()
    press(page, "Send to the GM")
    expect(page.locator("#sheet")).to_contain_text("The GM has your sheet")

    approve_sheet(cast.gm, cast.campaign.personas.get(name="Bruna"))
    page.reload()
    expect(page.locator(".onward")).to_contain_text("Bruna is ready to play.")
    press(page, "Intimidate")
    expect(page.get_by_label("Check", exact=True)).to_have_value("skill_intimidate")
    expect(page.get_by_label("Kilos")).to_be_hidden()
    page.get_by_label("Check", exact=True).select_option(label=cast.campaign.rules.checks.checks()[-1].label.en)
    expect(page.get_by_label("Kilos")).to_be_visible()


def test_the_editor_offers_only_carried_weapons_points_at_problems_and_guards_unsaved_work(visit):
    cast = Cast()
    page = visit(cast.users["ana"], reverse("edit-sheet", args=[cast.ana.id]))
    expect(page.locator("[name=in_hand] option")).to_have_text(["Bare hands"])
    press(page, "Equipment")
    press(page, "Add weapon")
    page.select_option("[name='weapons.0.weapon']", "knife")
    expect(page.locator("[name=in_hand] option")).to_have_text(["Bare hands", "Knife"])

    reach(page, "skill_law")
    expect(page.locator("#field-skill_law .beside")).to_be_hidden()
    reach(page, "skill_law").fill("1")
    expect(page.locator("#field-skill_law .beside")).to_be_visible()
    press(page, "About")
    press(page, "1 thing to fix")
    expect(page.locator("[name=skill_law]")).to_be_focused()

    with page.expect_event("dialog") as asked:
        page.get_by_role("link", name="Characters").click()
    assert asked.value.type == "beforeunload"


def test_a_group_is_picked_and_its_skills_ticked(visit):
    cast = Cast("d10")
    bruna, url = draft(cast)
    page = visit(cast.users["ana"], f"{url}#step-skills")
    hunter = open_group(page, "Hunter")
    skill(page, "Swim").get_by_role("checkbox").check()
    expect(page.locator(".tally")).to_contain_text("27 left")
    hunter.get_by_role("switch").check()
    for name in ("Climb", "Ride", "Hunt"):
        skill(page, name).get_by_role("checkbox").check()
    expect(hunter.get_by_role("combobox")).to_have_count(0)

    nature = open_group(page, "Nature")
    skill(page, "Listen").get_by_role("checkbox").check()
    nature.get_by_role("button", name="Choose how each is bought").click()
    skill(page, "Listen").get_by_label("Bought").select_option("hunter")
    expect(page.locator(".tally")).to_contain_text("20 left")
    # The group is full, so a sixth skill is bought on its own, and says so.
    skill(page, "Track").get_by_role("checkbox").check()
    expect(hunter.get_by_role("combobox")).to_have_value("single")
    press(page, "Save as a draft")
    expect(page.locator("#sheet")).to_be_visible()
    assert bought(bruna) == dict.fromkeys(["swim", "climb", "ride", "hunt", "listen"], "hunter") | {"track": "single"}

    page.goto(f"{url}#step-skills")
    bundle = open_group(page, "Hunter").get_by_role("switch")
    expect(bundle).to_be_checked()
    bundle.uncheck()
    skill(page, "Swim").get_by_role("checkbox").uncheck()
    press(page, "Save as a draft")
    expect(page.locator("#sheet")).to_be_visible()
    assert bought(bruna) == dict.fromkeys(["climb", "ride", "hunt", "listen", "track"], "single")


def test_gear_that_can_be_used_comes_first_and_the_rest_says_what_it_needs(visit):
    cast = Cast("d10")
    page = visit(cast.users["ana"], f"{draft(cast)[1]}#step-equipment")
    press(page, "Add weapon")
    groups = page.locator("[name='weapons.0.item'] optgroup")
    expect(groups.first).to_have_attribute("label", "Can be used")
    expect(groups.nth(1)).to_have_attribute("label", "Needs Weapons level 1 to be used")
    reach(page, "weapons_level").fill("1")
    expect(groups.nth(1)).to_have_attribute("label", "Can be used")
    reach(page, "weapons.0.item").select_option("long_sword")
    expect(page.locator("[id='field-weapons.0.item']")).to_have_attribute(
        "data-lacking", "Needs Weapons level 2 to be used"
    )


def test_without_javascript_the_editor_is_one_form_that_can_add_and_remove_rows(visit):
    cast = Cast("d10")
    bruna, url = draft(cast)
    page = visit(cast.users["ana"], url, java_script_enabled=False)
    page.fill("[name=vigor]", "3")
    open_group(page, "Hunter")
    skill(page, "Swim").get_by_role("checkbox").check()
    skill(page, "Swim").get_by_label("Bought").select_option("hunter")
    page.get_by_label("Add weapon").check()
    page.select_option("[name='weapons.0.item']", "dagger")
    press(page, "Save as a draft")
    expect(page.locator("#field-weapons")).to_contain_text("Dagger")
    assert bought(bruna) == {"swim": "hunter"}

    page.goto(url)
    page.locator("[name='weapons.0:remove']").check()
    press(page, "Save as a draft")
    expect(page.locator("#sheet")).to_be_visible()
    values = sheet_of(bruna).values
    assert (values["vigor"], values["weapons"], bought(bruna)) == (3, (), {"swim": "hunter"})
