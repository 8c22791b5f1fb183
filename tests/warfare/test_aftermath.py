import pytest
from django.urls import reverse

from accounts.models.notifications import Notification
from campaigns.core.viewers import viewer_of
from campaigns.pace.access import waiting_on
from characters.access.sheets import sheet_of
from combat.actions.committing import end_fight, latest_result, resume_fight, undo_round
from combat.actions.previewing import add_ruling
from engine.rounds.inputs import Ruling
from tests.archive.files import exported, imported, rows
from warfare.actions import houses, settling
from warfare.aftermath import Amendments
from warfare.models import Battle
from web.refusals import Refusal


@pytest.fixture
def won(cast, war):
    """The Blues' only unit is destroyed, and their general with it."""
    add_ruling(cast.gm, war.encounter, Ruling(war.id("Blue foot"), harm=99))
    war.resolve()
    return war


def preview(war):
    return settling.aftermath_of(war.encounter)


def apply(cast, war):
    settling.apply_aftermath(cast.gm, war.encounter, settling.digest_of(preview(war)))


def keep(cast, war):
    settling.choose_spoils(cast.viewer("ana"), war.encounter, keeps_domain=True)


def is_dead(war):
    return bool(sheet_of(war.houses["defender"].holder).values.get("dead"))


def test_applying_moves_the_domain_and_kills_the_fallen_and_undoing_puts_all_back(cast, won):
    before = [won.sheet(side) for side in won.houses]
    keep(cast, won)
    apply(cast, won)
    reds, blues = (won.sheet(side) for side in won.houses)
    assert [(d.name, d.garrison_months) for d in reds.domains] == [("Vale", 3)]
    assert (reds.forts[0].name, reds.amount("lands"), reds.glory) == ("Watchtower", 60, 1)
    assert (blues.domains, blues.forts, blues.units, blues.amount("power")) == ((), (), (), 41)
    proclaimed = won.scene.posts.get(kind="spoils").body
    assert all(fact in proclaimed for fact in ("Reds", "Vale", "3 months", "Blues general"))
    assert is_dead(won) and proclaimed in cast.page("spectator", won.scene.get_absolute_url())

    settling.undo_aftermath(cast.gm, won.encounter)
    assert [won.sheet(side) for side in won.houses] == before and not is_dead(won)
    apply(cast, won)
    assert [won.sheet(side) for side in won.houses] == [reds, blues]


def test_a_failure_while_applying_changes_nothing(cast, won, monkeypatch):
    keep(cast, won)
    before = won.sheet("attacker")
    monkeypatch.setattr(settling, "publish", lambda *arguments, **options: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        apply(cast, won)
    assert won.sheet("attacker") == before and not is_dead(won)


def test_it_waits_for_the_winner_whose_choice_is_not_the_losers_to_make(cast, won):
    with pytest.raises(Refusal, match="yet to choose"):
        apply(cast, won)
    with pytest.raises(Refusal, match="not yours"):
        settling.choose_spoils(cast.viewer("luis"), won.encounter, keeps_domain=False)


def test_the_winner_chooses_without_seeing_the_dice(cast, won):
    assert 'class="roll' not in cast.page("ana", reverse("aftermath", args=[won.encounter.id]))
    keep(cast, won)
    apply(cast, won)
    settling.undo_aftermath(cast.gm, won.encounter)
    with pytest.raises(Refusal, match="not yours"):
        keep(cast, won)


def test_a_stale_preview_is_refused_and_so_is_applying_twice(cast, won):
    digest = settling.digest_of(preview(won))
    keep(cast, won)
    with pytest.raises(Refusal, match="has changed"):
        settling.apply_aftermath(cast.gm, won.encounter, digest)
    apply(cast, won)
    with pytest.raises(Refusal, match="already been applied"):
        apply(cast, won)


def test_replaying_the_last_round_rolls_the_same_aftermath(cast, won):
    first = preview(won).aftermath
    undo_round(cast.gm, won.encounter, latest_result(won.fight).id)
    won.resolve()
    assert preview(won).aftermath == first


def test_the_gms_amendments_are_applied_and_owned_up_to(cast, won):
    keep(cast, won)
    sent = {"attacker-glory": "7", "defender-law": "-0.5", f"defender-{won.id('Blue foot')}": "green"}
    sent[f"defender-{won.general('defender')}"] = "on"
    cast.client("gm").post(reverse("amend-aftermath", args=[won.encounter.id]), sent)
    apply(cast, won)
    blues = won.sheet("defender")
    assert (won.sheet("attacker").glory, blues.amount("law"), blues.units[0].sheet["training"]) == (7, 49.5, "green")
    assert not is_dead(won)
    assert "Amended by the GM" in cast.page("luis", reverse("aftermath", args=[won.encounter.id]))


def test_undoing_refuses_to_overwrite_what_came_later(cast, won):
    keep(cast, won)
    apply(cast, won)
    with pytest.raises(Refusal, match="Undo the aftermath first"):
        undo_round(cast.gm, won.encounter, latest_result(won.fight).id)
    houses.adjust_house(cast.gm, won.houses["defender"], {"wealth": 1})
    reds = won.sheet("attacker")
    with pytest.raises(Refusal, match="Blues has changed"):
        settling.undo_aftermath(cast.gm, won.encounter)
    assert won.sheet("attacker") == reds


def test_the_gm_names_the_winner_of_a_battle_that_was_called_off(cast, war):
    end_fight(cast.gm, war.encounter)
    assert preview(war).aftermath.winner == ""
    cast.client("gm").post(reverse("amend-aftermath", args=[war.encounter.id]), {"winner": "attacker"})
    assert preview(war).awaits_choice


def test_an_aftermath_can_still_be_undone_after_an_export_and_an_import(cast, won):
    keep(cast, won)
    apply(cast, won)
    imported(exported(cast.gm))
    battle = Battle.objects.exclude(id=won.battle.id).get()
    campaign = battle.scene.campaign
    settling.undo_aftermath(viewer_of(campaign.memberships.get(role="gm").user, campaign), battle.encounter)
    assert [domain.name for domain in campaign.houses.get(name="Blues").sheet.domains] == ["Vale"]
    assert not sheet_of(campaign.houses.get(name="Blues").holder).values["dead"]


def test_a_players_export_has_their_own_share_once_it_is_applied(cast, won):
    def read(role):
        (aftermath,) = rows(exported(cast.viewer(role)), "aftermaths")
        return aftermath

    keep(cast, won)
    assert (read("ana")["headlines"], read("ana")["shares"]) == (["The day belongs to Reds."], [])
    apply(cast, won)
    (share,) = read("luis")["shares"]
    assert (share["house"], share["forts_lost"]) == (won.houses["defender"].id, ["Watchtower"])
    assert [(unit["name"], unit["lost"]) for unit in share["units"]] == [("Blue foot", True)]
    assert "−10 Lands" in share["changes"] and len(share["rolls"]) == 3
    assert read("spectator")["shares"] == [] and "Reds takes Vale" in read("spectator")["headlines"][1]


@pytest.mark.parametrize(
    "amendments",
    [
        Amendments(glory={"reds": 1}),
        Amendments(resources={"reds": {"law": 1}}),
        Amendments(fates={"nobody": "lost"}),
        Amendments(spared=("nobody",)),
    ],
)
def test_an_amendment_that_names_nothing_in_the_battle_is_refused(cast, won, amendments):
    with pytest.raises(Refusal, match="not in this battle"):
        settling.amend_aftermath(cast.gm, won.encounter, amendments)


def test_the_winner_and_then_the_gm_are_told_that_it_waits_for_them(cast, won):
    def owed():
        return {role: [wait.task for _, wait in waiting_on([cast.viewer(role)])] for role in ("gm", "ana", "luis")}

    def notified():
        waits = Notification.objects.filter(occasion__startswith="aftermaths:", read=False)
        return [each.user for each in waits]

    assert owed() == {"gm": [], "ana": ["Decide the spoils of “The ford”"], "luis": []}
    assert notified() == [cast.users["ana"]]
    assert "What becomes of Vale?" in cast.page("ana", won.scene.get_absolute_url())
    assert "What becomes of Vale?" not in cast.page("luis", won.scene.get_absolute_url())
    keep(cast, won)
    assert owed() == {"gm": ["Apply the aftermath of “The ford”"], "ana": [], "luis": []}
    assert notified() == [cast.users["gm"]]
    apply(cast, won)
    assert not any(owed().values()) and not notified()
    assert f'id="aftermath-{won.encounter.id}"' not in cast.page("ana", won.scene.get_absolute_url())


def test_a_battle_that_was_called_off_can_be_resumed_until_it_is_settled(cast, war):
    end_fight(cast.gm, war.encounter)
    page = cast.page("gm", war.encounter.get_absolute_url())
    assert "Neither side has won." in page and "Resume the battle" in page
    apply(cast, war)
    with pytest.raises(Refusal, match="Undo the aftermath first"):
        resume_fight(cast.gm, war.encounter)
    settling.undo_aftermath(cast.gm, war.encounter)
    resume_fight(cast.gm, war.encounter)
    assert war.fight.title.en == "Round 1"


def test_a_house_is_not_said_to_lose_more_than_it_has(cast, won):
    houses.adjust_house(cast.gm, won.houses["defender"], {"wealth": 3 - won.sheet("defender").amount("wealth")})
    settling.amend_aftermath(cast.gm, won.encounter, Amendments(resources={"defender": {"wealth": -6}}))
    page = cast.page("gm", reverse("aftermath", args=[won.encounter.id]))
    assert "−3 Wealth" in page and "−6 Wealth" not in page


def test_promotions_that_overdraw_power_are_told(cast, won):
    # Its two veteran units tie up 16, and each step up takes 2 more.
    houses.adjust_house(cast.gm, won.houses["attacker"], {"power": 16 - won.sheet("attacker").amount("power")})
    url, units = reverse("aftermath", args=[won.encounter.id]), (won.id("Red foot"), won.id("Red scouts"))
    settling.amend_aftermath(cast.gm, won.encounter, Amendments(fates=dict.fromkeys(units, "veteran")))
    assert "tied up than it has" not in cast.page("gm", url)
    settling.amend_aftermath(cast.gm, won.encounter, Amendments(fates=dict.fromkeys(units, "elite")))
    assert "4 more Power tied up than it has" in cast.page("gm", url)
