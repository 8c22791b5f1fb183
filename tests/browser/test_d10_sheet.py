import re

from django.urls import reverse
from playwright.sync_api import expect

from characters.actions.approval import approve_sheet
from tests.browser.test_whole_game import press
from tests.cast import Cast


def test_the_form_leads_a_newcomer_to_a_legal_d10_character(visit):
    cast = Cast("d10")
    page = visit(cast.users["ana"], cast.campaign.get_absolute_url(), viewport={"width": 360, "height": 740})
    press(page, "Characters")
    press(page, "New character")
    page.fill("[name=name]", "Bruna")
    press(page, "Create character")
    press(page, "Build the sheet")

    page.fill("[name=concept]", "Unpaid sergeant")
    for key, value in {"vigor": 5, "dexterity": 5}.items():
        page.fill(f"[name={key}]", str(value))
    press(page, "Add skill")
    page.select_option("[name='skills.0.skill']", "intimidate")
    page.fill("[name='skills.0.level']", "1")
    press(page, "Add weapon")
    page.select_option("[name='weapons.0.item']", "long_sword")
    page.check("[type=checkbox][name='weapons.0.ready']")
    press(page, "Send to the GM")

    expect(page.locator("main")).to_contain_text("This sheet costs 34 development points and you have 30.")
    expect(page.locator("#field-skills")).to_contain_text("level 1 opens once you have earned 31")
    expect(page.locator("#field-weapons")).to_contain_text("Long sword needs Weapons level 2")
    expect(page.locator("[name=concept]")).to_have_value("Unpaid sergeant")
    assert not page.evaluate("document.documentElement.scrollWidth > innerWidth")

    page.fill("[name=dexterity]", "4")
    page.fill("[name='skills.0.level']", "0")
    page.select_option("[name='weapons.0.item']", "knife")
    expect(page.locator("#sheet-summary")).to_contain_text(re.compile(r"\(PD\)\s*2 left"))
    press(page, "Send to the GM")
    expect(page.locator("#sheet")).to_contain_text("The GM has your sheet")

    approve_sheet(cast.gm, cast.campaign.personas.get(name="Bruna"))
    page.reload()
    press(page, "Intimidate")
    expect(page.get_by_label("Check", exact=True)).to_have_value("skill_intimidate")
    expect(page.get_by_label("Kilos")).to_be_hidden()
    page.get_by_label("Check", exact=True).select_option(label=cast.campaign.rules.checks.checks()[-1].label.en)
    expect(page.get_by_label("Kilos")).to_be_visible()


def test_the_editor_offers_only_carried_weapons_points_at_problems_and_guards_unsaved_work(visit):
    cast = Cast()
    page = visit(cast.users["ana"], reverse("edit-sheet", args=[cast.ana.id]))
    expect(page.locator("[name=in_hand] option")).to_have_text(["Bare hands"])
    press(page, "Add weapon")
    page.select_option("[name='weapons.0.weapon']", "knife")
    expect(page.locator("[name=in_hand] option")).to_have_text(["Bare hands", "Knife"])

    expect(page.locator("#field-skill_law .beside")).to_be_hidden()
    page.fill("[name=skill_law]", "1")
    expect(page.locator("#field-skill_law .beside")).to_be_visible()
    expect(page.get_by_role("link", name="1 thing to fix")).to_have_attribute("href", "#field-skill_law")

    with page.expect_event("dialog") as asked:
        page.get_by_role("link", name="Characters").click()
    assert asked.value.type == "beforeunload"
