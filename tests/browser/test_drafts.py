from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from campaigns.models import LoggedRoll, Post
from tests.cast import Cast

LONG = "\n\n".join(f"— Párrafo {number}: " + "la niebla sube del río. " * 20 + "Fin." for number in range(150))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def sign_in(page, user):
    user.set_password("a long password")
    user.save()
    page.fill("[name=login]", user.username)
    page.fill("[name=password]", "a long password")
    page.press("[name=password]", "Enter")


def saved(page):
    expect(page.get_by_text("Draft saved")).to_be_visible()


def test_losing_the_sign_in_in_the_middle_of_a_long_post_loses_none_of_it(visit):
    cast = Cast()
    page = visit(cast.users["ana"], cast.scene.get_absolute_url())
    page.fill("[name=body]", LONG[:500])
    saved(page)
    Session.objects.all().delete()
    page.fill("[name=body]", LONG)
    page.select_option("[name=speaker]", "self")
    page.select_option("[name=audience]", "some")
    page.get_by_label("Luís", exact=True).check()
    page.get_by_text("Notes and pictures").click()
    page.fill("[name=notes]", "Back on Monday")
    page.get_by_text("Roll dice").click()
    page.fill("[name=roll-expression]", "2d6+1")
    expect(page.get_by_text("You have been signed out")).to_be_visible()
    press(page, "Post")
    page.get_by_role("link", name="Sign in and carry on").click()
    sign_in(page, cast.users["ana"])

    for name, value in {"body": LONG, "notes": "Back on Monday", "speaker": "self", "roll-expression": "2d6+1"}.items():
        expect(page.locator(f"[name={name}]")).to_have_value(value)
    expect(page.get_by_label("Luís", exact=True)).to_be_checked()
    page.get_by_role("button", name="Post", exact=True).dblclick()
    expect(page.locator("#posts")).to_contain_text("Párrafo 149")
    expect(page.locator("[name=body]")).to_have_value("")
    expect(page.locator(".set-aside")).to_have_count(0)
    assert list(Post.objects.values_list("body", "recipients")) == [(LONG, [cast.luis.id])]
    assert page.evaluate("localStorage.length") == 0


def test_a_draft_written_offline_outlives_its_tab_and_is_hidden_from_the_next_person(visit):
    cast = Cast()
    url = cast.scene.get_absolute_url()
    page = visit(cast.users["ana"], url)
    page.context.route("**/draft/", lambda route: route.abort())
    page.fill("[name=body]", "Written in a tunnel")
    expect(page.get_by_text("The site cannot be reached")).to_be_visible()
    Session.objects.all().delete()
    page.close()
    page.context.unroute("**/draft/")
    page = page.context.new_page()
    for role, text in (("luis", ""), ("ana", "Written in a tunnel")):
        page.context.clear_cookies()
        page.goto(url)
        sign_in(page, cast.users[role])
        page.wait_for_url(f"**{url}")
        expect(page.locator("[name=body]")).to_have_value(text)
    saved(page)
    expect(visit(cast.users["ana"], url).locator("[name=body]")).to_have_value("Written in a tunnel")


def test_two_devices_keep_both_versions_and_new_posts_come_before_the_dice(visit):
    cast = Cast()
    cast.say(None, "Dusk.")
    phone, laptop = (visit(cast.users["ana"], cast.scene.get_absolute_url()) for _ in range(2))
    for page, text in ((phone, "By phone"), (laptop, "By laptop")):
        page.fill("[name=body]", text)
        saved(page)
    phone.close()
    laptop.get_by_text("Another version of this draft").click()
    press(laptop, "Use this version")
    expect(laptop.locator("[name=body]")).to_have_value("By phone")
    expect(laptop.locator(".set-aside")).to_contain_text("By laptop")

    laptop.fill("[name=body]", "By phone, and more")
    laptop.get_by_role("link", name="Quote").click()
    laptop.wait_for_url("**/#composer")
    expect(laptop.locator("[name=body]")).to_have_value("By phone, and more\n\n[quote=Narrator]\nDusk.\n[/quote]\n\n")
    cast.say(None, "The bridge falls.")
    laptop.get_by_text("Roll dice").click()
    laptop.fill("[name=roll-expression]", "1d6")
    press(laptop, "Roll now")
    expect(laptop.locator("#arrivals")).to_contain_text("The bridge falls.")
    assert not LoggedRoll.objects.exists()
    press(laptop, "Roll now")
    expect(laptop.locator(".waiting")).to_be_visible()
    press(laptop, "Post")
    expect(laptop.locator("#posts")).to_contain_text("By phone, and more")

    laptop.get_by_role("link", name="Edit", exact=True).click()
    laptop.wait_for_url("**/edit/")
    laptop.fill("[name=body]", "Second thoughts")
    laptop.reload()
    expect(laptop.locator("[name=body]")).to_have_value("Second thoughts")
