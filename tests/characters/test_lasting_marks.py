from characters.actions.editing import save_sheet
from tests.cast import Cast


def test_a_player_reads_a_lasting_mark_on_the_sheet_as_plain_text(db):
    cast = Cast("d6")
    limp = {"scar": "A <b>limp", "scar_modifier": -1, "scar_ability": "athletics"}
    save_sheet(cast.gm, cast.ana, {"scars": (limp,)})
    page = cast.page("ana", cast.ana.get_absolute_url())
    assert "Lasting marks" in page and "A &lt;b&gt;limp" in page
