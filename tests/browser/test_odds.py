from django.urls import reverse
from playwright.sync_api import expect

from characters.actions.calls import Call, call_for_check
from characters.actions.editing import save_sheet
from combat import forecasting
from tests.cast import Cast

PHONE = {"width": 360, "height": 740}


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_odds_follow_a_players_choices(visit):
    cast = Cast()
    save_sheet(cast.gm, cast.ana, {"token": True})
    call = call_for_check(cast.gm, cast.scene, Call({cast.ana.id: "skill_notice"}, difficulty=15))
    ana = visit(cast.users["ana"], cast.scene.get_absolute_url(), viewport=PHONE)
    figure = ana.locator(f"#call-{call.id} .chance-figure")
    without_token = figure.inner_text()
    ana.locator(f"#call-{call.id}").get_by_role("checkbox").check()
    expect(figure).not_to_have_text(without_token)

    ana.get_by_text("Roll dice").click()
    ana.fill("[name=roll-expression]", "1d20 vs 11")
    expect(ana.locator("#roll-odds")).to_contain_text("50% to succeed")
    ana.select_option("[name=roll-check]", "skill_stealth")
    expect(ana.locator("#roll-odds")).to_contain_text("or more")
    assert fits(ana)

    ana.goto(reverse("roll-from-sheet", args=[cast.ana.id]) + "?check=skill_stealth")
    ana.fill("[name=roll-difficulty]", "15")
    expect(ana.locator("#roll-odds")).to_contain_text("to succeed")


def test_a_forecast_runs_to_its_end_from_the_dashboard(visit, monkeypatch):
    monkeypatch.setattr(forecasting, "RUNS", 20)
    monkeypatch.setattr(forecasting, "BATCH_SECONDS", 0.03)
    cast = Cast()
    gm = visit(cast.users["gm"], cast.fight().get_absolute_url(), viewport=PHONE)
    gm.get_by_role("link", name="Forecast").click()
    expect(gm.locator("#forecast")).to_contain_text("Times played: 20 of 20")
    expect(gm.locator("#forecast progress")).to_have_count(0)
    expect(gm.locator("#outcomes .estimate").first).to_be_visible()
    assert fits(gm)
