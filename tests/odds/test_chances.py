import pytest
from django.urls import reverse

from campaigns.models import LoggedRoll
from campaigns.odds.display import OddsView, percent
from campaigns.odds.distributions import MAX_COLUMNS, Histogram
from characters.actions.calls import Call, call_for_check
from combat.models import Combatant
from engine.contract.odds import expression_odds
from engine.dice import parse
from engine.dice.odds import distribution
from tests.cast import Cast


def post(cast, role, route, arguments, **data):
    return cast.client(role).post(reverse(route, args=arguments), data, content_type="application/json")


def test_a_percentage_never_rounds_to_a_certainty():
    assert [percent(chance) for chance in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]


@pytest.mark.parametrize("written", ["1d1", "2d6", "1d10000", "1d6*1000000-5", "4df"])
def test_a_chart_has_few_columns_and_loses_no_chance(written):
    chances = distribution(parse(written).tree).chances
    columns = Histogram.of(chances, 3).columns
    assert len(columns) <= MAX_COLUMNS + 1
    assert sum(column.chance for column in columns) == pytest.approx(1)
    reaching = sum(chance for total, chance in chances.items() if total >= 3)
    assert sum(column.chance for column in columns if column.reaches) == pytest.approx(reaching)


def test_a_total_that_cannot_be_rolled_is_listed_with_the_chance_of_passing_it():
    assert OddsView(expression_odds(parse("1d4*2"))).steps == [
        (4, "75%"),
        (5, "50%"),
        (6, "50%"),
        (7, "25%"),
        (8, "25%"),
    ]


@pytest.mark.parametrize("system", ["d10", "d6"])
def test_the_declaration_form_has_odds_in_the_other_systems_too(db, system):
    cast = Cast(system)
    fight = cast.fight()
    url = reverse("declare", args=[fight.id, cast.game.piece(fight, "Ana")])
    assert ["to succeed" in cast.page(role, url) for role in ("gm", "ana")] == [True, False]
    assert "or more" in cast.page("ana", url)


def test_the_dice_page_draws_a_column_for_each_total(cast):
    page = cast.page("ana", "/dice/?expression=2d6+vs+7")
    assert "<b>58.33%</b> to roll 7 or more" in page and page.count("</rect>") == 11


def test_a_spanish_chart_keeps_its_decimal_points_in_the_drawing_alone(cast):
    page = cast.client("ana").get("/dice/?expression=2d6+vs+7", headers={"Accept-Language": "es"}).text
    assert "58,33\u00a0%" in page and 'height="86.00%"' in page


@pytest.mark.parametrize(("written", "cause"), [("1000d10000", "too large"), ("2d6+", "stops short"), ("", "")])
def test_a_bad_expression_is_refused_with_the_cause(cast, written, cause):
    page = cast.client("ana").get("/dice/", {"expression": written})
    reply = cast.client("ana").get("/api/v1/odds/", {"expression": written})
    assert (page.status_code, reply.status_code) == (400, 400)
    assert cause in page.text and cause in reply.json()["expression"][0]


def test_the_api_gives_an_expressions_chance_and_totals(cast):
    reply = cast.client("ana").get("/api/v1/odds/", {"expression": "1d4 vs 3"}).json()
    assert (reply["probability"], reply["mean"], reply["totals"][0]) == (0.5, 2.5, {"total": 1, "probability": 0.25})


def test_a_checks_odds_come_from_ones_own_sheet_alone_and_roll_nothing(cast):
    asked = {"persona": cast.ana.id, "check": "skill_notice", "difficulty": 15}
    own, other = (post(cast, role, "api:roll-odds", [cast.campaign.id], **asked) for role in ("ana", "luis"))
    assert 0 < own.json()["results"][0]["probability"] < 1
    assert other.status_code == 400
    query = {"speaker": cast.ana.id, "roll-check": "skill_notice", "roll-difficulty": 15, "roll-seen": "everyone"}
    url = reverse("roll-odds", args=[cast.campaign.id])
    assert ["to succeed" in cast.client(role).get(url, query).text for role in ("ana", "luis")] == [True, False]
    assert not LoggedRoll.objects.exists()


def test_odd_parameters_are_refused_by_name(cast):
    reply = post(cast, "ana", "api:roll-odds", [cast.campaign.id], expression="1d6", parameters={"token": [1.5]})
    assert (reply.status_code, list(reply.json())) == (400, ["parameters"])


def called(cast, role, **details):
    call = call_for_check(cast.gm, cast.scene, Call({cast.ana.id: "skill_notice"}, **details))
    return cast.client(role).get(reverse("api:call-odds", args=[call.id, call.answers.get().id]))


def test_a_hidden_difficulty_makes_no_difference_to_the_players_odds(cast):
    easy, hard, none = (called(cast, "ana", difficulty=n, difficulty_shown=False).json() for n in (5, 35, None))
    assert easy == hard == none and easy["results"][0]["probability"] is None
    assert "to succeed" not in cast.page("ana") and "or more" in cast.page("ana")
    assert "to succeed" in cast.page("gm")


def test_a_called_checks_odds_are_for_its_own_player_unless_it_is_blind(cast):
    assert called(cast, "ana", difficulty=15).json()["results"][0]["target"] == 15
    assert called(cast, "luis", difficulty=15).status_code == 404
    assert called(cast, "ana", difficulty=15, seen="blind").json()["results"] == []


def test_an_attack_has_a_chance_of_success_only_once_the_enemys_numbers_are_shown(cast):
    fight = cast.fight()
    ana, thug = cast.game.piece(fight, "Ana"), cast.game.piece(fight, "Thug")

    def chance(role):
        orders = [{"action": "melee", "parameters": {"target": thug}}]
        return post(cast, role, "api:orders-odds", [fight.id, ana], orders=orders).json()["results"][0]["probability"]

    assert chance("ana") is None and 0 < chance("gm") < 1
    assert "to succeed" not in cast.page("ana", reverse("declare", args=[fight.id, ana]))
    Combatant.objects.filter(id=thug).update(numbers_shown=True)
    assert chance("ana") == chance("gm")
    assert "to succeed" in cast.page("ana", reverse("declare", args=[fight.id, ana]))
    assert post(cast, "luis", "api:orders-odds", [fight.id, ana], orders=[]).status_code == 404
