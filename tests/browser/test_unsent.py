from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

from campaigns.scenes.actions.scenes import set_cast
from tests.browser.test_drafts import press, saved, sign_in
from tests.cast import Cast


def test_writing_outlives_an_ended_sign_in_and_the_loss_of_its_scene(visit):
    cast = Cast()
    page = visit(cast.users["ana"], reverse("notes", args=[cast.campaign.id]))
    page.fill("[name=body]", "The miller lies.")
    Session.objects.all().delete()
    press(page, "Save")
    expect(page.get_by_label("What you wrote")).to_have_value("The miller lies.")
    page.get_by_role("link", name="Sign in and carry on").click()
    sign_in(page, cast.users["ana"])
    expect(page.locator("[name=body]")).to_have_value("The miller lies.")
    press(page, "Save")
    expect(page.locator(".note")).to_contain_text("The miller lies.")
    page.wait_for_load_state()
    assert page.evaluate("localStorage.length") == 0

    page.goto(cast.scene.get_absolute_url())
    set_cast(cast.gm, cast.scene, [cast.luis.id])
    page.fill("[name=body]", "I draw my knife.")
    expect(page.get_by_text("is no longer open to you")).to_be_visible()
    expect(page.get_by_text("The site cannot be reached")).to_be_hidden()
    press(page, "Post")
    expect(page.get_by_label("What you wrote")).to_have_value("I draw my knife.")


def test_a_draft_posted_from_the_phone_leaves_the_laptop(visit):
    cast = Cast()
    laptop = visit(cast.users["ana"], cast.scene.get_absolute_url())
    laptop.fill("[name=body]", "I attack")
    saved(laptop)
    phone = visit(cast.users["ana"], cast.scene.get_absolute_url())
    phone.fill("[name=body]", "I attack [[1d6]]")
    press(phone, "Post")
    expect(laptop.get_by_text("That draft has already been posted.")).to_be_visible()
    expect(laptop.locator("[name=body]")).to_have_value("")
