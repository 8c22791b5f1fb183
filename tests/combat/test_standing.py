"""The small picture of the fight under each result, and the epithets of copies."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaigns.members.actions.personas import update_persona
from campaigns.posts.display.posts import initials
from combat.actions.changing import reloaded
from combat.actions.committing import undo_round
from combat.actions.declaring import direct_npcs
from combat.actions.roster import Entry, PieceChanges, change_piece, join
from combat.board.actions import arrange
from combat.copies import names_for_copies
from combat.display.standing import standing_after
from engine.board import Board, Square
from engine.narration.epithets import epithets
from tests.cast import Cast
from tests.combat.long_fights import long_fight
from web.refusals import Refusal


def picture(cast, role, fight, result):
    url = reverse("round-standing", args=[fight.id, result.id])
    return cast.client(role).get(url, headers={"HX-Request": "true"}).text


def test_everyone_reads_how_hurt_in_words_and_only_some_the_numbers(cast):
    fight = long_fight(cast)
    result = cast.game.resolve(fight)

    def numbered(role):
        sides = standing_after(cast.viewer(role), reloaded(fight), result)
        return {stance.name: bool(stance.life) for _side, stances in sides for stance in stances if stance.state}

    assert numbered("gm") == {"Ana": True, "Luís": True, "Thug": True}
    assert (numbered("ana")["Ana"], numbered("ana")["Thug"]) == (True, False)
    assert "<b>Thug</b>" in cast.page("ana").split('class="standing"')[1].split("</article>")[0]


def test_someone_who_was_hidden_then_stays_out_of_that_picture_and_its_board(cast):
    fight = long_fight(cast)
    join(cast.gm, fight, [Entry(cast.game.character(None, "Lurker", "", {}), "foes", hidden=True)])
    places = {piece.id: Square(index, 1) for index, piece in enumerate(reloaded(fight).stored.pieces, 1)}
    arrange(cast.gm, fight, Board(8, 8), places=places)
    direct_npcs(cast.gm, fight, "hold", "")
    result = cast.game.resolve(fight)
    change_piece(cast.gm, fight, cast.game.piece(fight, "Lurker"), PieceChanges(marks={"hidden": False}))
    seen, whole = (picture(cast, role, fight, result) for role in ("ana", "gm"))
    assert ("Lurker" in seen, seen.count('class="token ')) == (False, 3)
    assert ("Lurker" in whole, whole.count('class="token ')) == (True, 4)


def test_a_large_side_is_counted(cast):
    fight = cast.fight(Entry(cast.game.character(None, "Rat", "", {}), "foes", 9))
    foes = standing_after(cast.viewer("ana"), reloaded(fight), result := cast.game.resolve(fight))[1][1]
    assert ({stance.name for stance in foes}, sum(stance.count for stance in foes)) == ({""}, 11)
    undo_round(cast.gm, fight, result.id)
    assert 'class="standing"' not in cast.page("ana")


def test_more_results_on_a_page_take_no_more_queries(cast):
    fight, client = long_fight(cast), cast.client("ana")

    def queries():
        cast.game.resolve(fight)
        client.get(cast.scene.get_absolute_url())
        with CaptureQueriesContext(connection) as captured:
            client.get(cast.scene.get_absolute_url())
        return len(captured)

    assert queries() == queries() == queries()


@pytest.mark.parametrize(
    ("template", "language", "pronouns", "expected"),
    [
        ("Bandit", "en", "", "the one-eyed bandit"),
        ("The Butcher", "en", "he", "the one-eyed butcher"),
        ("Captain Brand", "en", "", "the one-eyed Captain Brand"),
        ("Bandido", "es", "he", "el bandido tuerto"),
        ("Bandida", "es", "she", "la bandida tuerta"),
        ("La bruja", "es", "", "la bruja gruñona"),
        ("Centinela", "es", "", "Centinela Malapata"),
        ("Centinela", "es", "they", "Centinela Malapata"),
        ("Don Gil", "es", "he", "Don Gil Malapata"),
    ],
)
def test_a_template_has_sixty_epithets_that_suit_its_name(template, language, pronouns, expected):
    names = epithets(template, language, pronouns)
    assert expected in names
    assert len(set(names)) == 60


def test_copies_have_epithets_with_a_capital_in_lists_and_initials_of_their_own(db):
    cast = Cast(tactics=True)
    fight = cast.fight()
    first, second = (piece.name for piece in reloaded(fight).stored.pieces[2:])
    assert {first, second} < set(epithets("Thug", "en"))
    assert initials(first) == first[4].upper() + "T" != initials(second)
    assert f">T{first[1:]}</b>" in cast.page("ana", fight.get_absolute_url())
    declaring = cast.page("ana", reverse("declare", args=[fight.id, cast.game.piece(fight, "Ana")]))
    assert f">{first}<" not in declaring
    assert f"T{first[1:]}" in declaring


def test_someone_s_own_name_keeps_its_capital_and_epithets_run_out(db):
    cast = Cast(tactics=True)
    brand = update_persona(cast.gm, cast.game.character(None, "Brand", "", {}), description="Brand sells his sword.")
    names = names_for_copies(cast.campaign, brand, 60, ())
    assert "the one-eyed Brand" in names
    with pytest.raises(Refusal, match="60 copies"):
        names_for_copies(cast.campaign, brand, 1, names)
