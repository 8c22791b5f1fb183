from django.urls import reverse
from playwright.sync_api import expect

from accounts.models.tokens import ApiToken
from characters.actions.editing import save_sheet
from characters.models import Sheet


def test_going_back_and_sending_a_gift_again_pays_once_and_reloading_makes_no_second_token(visit, cast):
    save_sheet(cast.gm, cast.ana, {"money": 50})
    page = visit(cast.users["ana"], reverse("give", args=[cast.ana.id]))

    def give_ten(said):
        page.wait_for_load_state()
        page.select_option("[name=to]", cast.luis.id)
        page.fill("[name=money]", "10")
        page.click("main button.primary")
        expect(page.locator("main")).to_contain_text(said)
        return Sheet.objects.get(persona=cast.ana).values["money"]

    assert give_ten("Handed over") == 40
    page.go_back()
    assert give_ten("already been sent") == 40
    page.goto(reverse("give", args=[cast.ana.id]))
    assert give_ten("Handed over") == 30

    page.goto(reverse("tokens"))
    page.fill("[name=name]", "Bot")
    page.click("main button.primary")
    expect(page.locator("main")).to_contain_text("Copy it now")
    page.reload()
    expect(page.locator("main")).to_contain_text("already been sent")
    assert ApiToken.objects.count() == 1
