import io
import json

import pytest
from django.urls import reverse

from campaigns.models import Persona
from characters.access.sheets import sheet_of, values_of
from characters.actions.approval import award
from characters.portable import character_json, import_character
from engine import systems
from tests.cast import Cast
from web.refusals import Refusal


def file_of(cast, **changes):
    return json.loads(character_json(cast.viewer("ana"), sheet_of(cast.ana))) | changes


def bring(cast, content, role="luis"):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    return import_character(cast.viewer(role), io.BytesIO(content))


def test_a_character_arrives_as_a_draft_of_whoever_imports_it(cast):
    content = cast.client("ana").get(reverse("export-character", args=[cast.ana.id])).content
    cast.client("luis").post(reverse("import-character", args=[cast.campaign.id]), {"file": io.BytesIO(content)})
    sheet = sheet_of(Persona.objects.get(name="Ana", player=cast.users["luis"]))
    assert (sheet.status, sheet.values["skill_brawl"]) == ("draft", 4)


@pytest.mark.parametrize("system", systems.discover())
def test_a_gms_import_keeps_every_value(db, system):
    cast = Cast("ryf")
    game = cast.game.table.campaign("Other", system, "en", "")
    file = character_json(game.gm, sheet_of(game.character(None, "Guard", "Tall.", {})))
    assert character_json(game.gm, sheet_of(import_character(game.gm, io.BytesIO(file)).persona)) == file


def test_a_players_import_cannot_grant_what_only_the_gm_sets_and_says_so(cast):
    award(cast.gm, [cast.ana], 5)
    field, file = cast.campaign.rules.sheets.award_field, file_of(cast)
    assert file["sheet"][field] == 5
    imported = bring(cast, file | {"sheet": file["sheet"] | {"wings": 2}})
    assert values_of(cast.campaign, sheet_of(imported.persona))[field] == 0
    assert imported.withheld
    assert imported.unknown == ["wings"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_a_windows_editor_is_read(cast, encoding):
    text = json.dumps(file_of(cast, name="Iñigo", sheet={"skill_brawl": 3.0}), ensure_ascii=False, indent=2)
    persona = bring(cast, text.replace("\n", "\r\n").encode(encoding)).persona
    assert (persona.name, sheet_of(persona).values["skill_brawl"]) == ("Iñigo", 3)


def test_what_can_only_mean_one_thing_is_understood(cast):
    file = file_of(cast, version="1", system=" RyF ", description=None, sheet={"skill_brawl": "3"})
    assert sheet_of(bring(cast, file).persona).values["skill_brawl"] == 3


def test_cells_and_choices_are_understood_as_typed_and_unknown_ones_are_left_out_by_name(db):
    cast = Cast("d10")
    skills = [{"skill": "Rastrear", "bought": " Hunter. ", "level": "0"}, {"skill": "juggling", "level": 1}]
    imported = bring(
        cast, file_of(cast, sheet={"skills": skills, "favourite_weapon": "raygun", "order_absent": "FLEE"})
    )
    values = sheet_of(imported.persona).values
    assert values == {"skills": ({"skill": "track", "bought": "hunter", "level": 0},), "order_absent": "flee"}
    assert imported.unknown == ["juggling", "raygun"]


def test_a_bad_file_is_refused_with_the_cause_and_makes_no_character(cast):
    for content, cause in [
        (b'{\n"format": ', "line 2"),
        (b"[]", "not a character"),
        (b"[" * 100_000, "not a character"),
        (b" " * 2_000_000, "1 MB"),
        (b'{"name": "A", "name": "B"}', "two values for “name”"),
        (file_of(cast, version=2), "newer Tirada"),
        (file_of(cast, system="d10"), "this campaign plays"),
        (file_of(cast, name=" "), "“name” is missing"),
        (file_of(cast, sheet={"skill_brawl": float("nan")}), "“skill_brawl” is missing, or"),
        (file_of(cast, shet={}), "has no “shet”"),
        (file_of(cast, name="\ud800"), "Unicode"),
        (file_of(cast, sheet={"skill_brawl": 1.5}), "skill_brawl"),
        (file_of(cast, sheet={"skill_brawl": 999}), "Brawl"),
    ]:
        with pytest.raises(Refusal) as refused:
            bring(cast, content)
        assert cause in str(refused.value)
    assert Persona.objects.count() == 2


def test_the_api_exports_the_same_file_and_imports_it_saying_what_was_left_out(cast):
    url = reverse("api:export-character", args=[cast.ana.id])
    assert cast.client("luis").get(url).status_code == 404
    file = cast.client("ana").get(url).json()
    assert file == file_of(cast)
    file["sheet"] |= {"wings": 2}
    reply = cast.client("luis").post(reverse("api:import-character", args=[cast.campaign.id]), file, "application/json")
    persona = Persona.objects.get(name="Ana", player=cast.users["luis"])
    assert (reply.status_code, reply.json()) == (201, {"id": persona.id, "withheld": ["Life"], "unknown": ["wings"]})
    assert sheet_of(persona).values["skill_brawl"] == 4


@pytest.mark.parametrize(("body", "cause"), [("", "line 1"), ('{\n"format": ', "line 2"), ("[]", "not a character")])
def test_the_api_names_what_is_wrong_with_a_file(cast, body, cause):
    url = reverse("api:import-character", args=[cast.campaign.id])
    reply = cast.client("luis").generic("POST", url, body, "application/json")
    assert reply.status_code == 400
    assert cause in reply.json()["file"][0]
