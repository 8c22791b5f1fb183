from django.urls import reverse
from playwright.sync_api import expect

from campaigns.posts.actions.composing import Draft
from campaigns.posts.actions.writing import edit_post


def test_an_edit_that_clashes_with_the_gm_s_is_shown_beside_it_and_can_then_be_saved(cast, visit):
    post = cast.say(cast.ana, "I search [[1d20 serch]] and find gold.")
    page = visit(cast.users["ana"], reverse("edit-post", args=[post.id]))
    edit_post(cast.gm, post, Draft("I search [[1d20 serch]] and find dust."))
    page.fill("[name=body]", "I search [[1d20 search]] and find rubies.")
    page.click("button[value=post]")
    expect(page.locator("#newer-body")).to_have_value("I search [[1d20 serch]] and find dust.")
    expect(page.locator("[name=body]")).to_have_value("I search [[1d20 search]] and find rubies.")
    page.click("button[value=post]")
    expect(page.locator(".post .prose")).to_contain_text("find rubies")
    expect(page.locator(".post button.roll")).to_contain_text("relabelled “search”")
