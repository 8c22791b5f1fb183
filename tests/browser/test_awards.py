from django.urls import reverse
from playwright.sync_api import expect

from characters.models import Sheet


def test_an_award_sent_again_after_going_back_is_paid_once_and_can_be_taken_back(visit, cast):
    page = visit(cast.users["gm"], reverse("award", args=[cast.campaign.id]))

    def send(said):
        page.wait_for_load_state()
        page.fill("[name=amount]", "5")
        page.click("main button.primary")
        expect(page.locator("main")).to_contain_text(said)
        return Sheet.objects.get(persona=cast.ana).values["experience"]

    assert send("Awarded to") == 5
    page.go_back()
    assert send("already been sent") == 5

    page.goto(reverse("sheet-history", args=[cast.ana.id]))
    page.get_by_role("link", name="Take the award back").click()
    page.get_by_role("button", name="Take the award back").click()
    expect(page.locator("main")).to_contain_text("Experience: 5 → 0")
