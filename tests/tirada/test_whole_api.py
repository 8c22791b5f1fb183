import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import call_command
from django.urls import reverse

from accounts.models.tokens import ApiToken
from combat.models import RoundResult
from tests.cast import Cast

CLIENT = Path(__file__).parents[2] / "examples" / "play_a_round.py"
LOOPBACK_ONLY = {"no_proxy": "127.0.0.1", "NO_PROXY": "127.0.0.1"}


def send(cast, role, method, route, body=None):
    return getattr(cast.client(role), method)(f"/api/v1/{route}", body, content_type="application/json").json()


def test_the_schema_is_valid_and_its_reference_is_served(db, client, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    assert "encounters/{encounter}/overrides/" in client.get(reverse("api-docs")).text
    assert "Sus tiradas se conservan." in client.get(reverse("api-docs"), headers={"Accept-Language": "es"}).text


def test_a_sheet_is_built_approved_and_rolled_from_through_the_api(cast):
    persona = send(cast, "ana", "post", f"campaigns/{cast.campaign.id}/personas/", {"name": "Eva"})["id"]
    sheet = f"personas/{persona}/sheet/"
    assert list(send(cast, "ana", "patch", sheet, {"values": {"life": 99}})) == ["life"]
    assert send(cast, "ana", "patch", sheet, {"values": {"skill_law": 4}})["budgets"][1]["spent"] == 4
    send(cast, "ana", "post", f"{sheet}decide/", {"step": "submit"})
    assert send(cast, "gm", "post", f"{sheet}decide/", {"step": "approve"})["values"]["life"] == 32
    roll = send(cast, "ana", "post", f"scenes/{cast.scene.id}/rolls/", {"persona": persona, "check": "skill_law"})
    assert roll["modifiers"] == [{"name": "Intelligence", "value": 8}, {"name": "Law", "value": 4}]


@pytest.mark.slow
def test_the_example_client_plays_a_round(site):
    cast = Cast()
    cast.fight()
    said = []
    for role in ("ana", "gm"):
        environment = os.environ | LOOPBACK_ONLY | {"TIRADA_TOKEN": ApiToken.issue(cast.users[role], "Example")}
        done = subprocess.run(
            [sys.executable, CLIENT, site, "The Mill"], env=environment, capture_output=True, text=True
        )
        said.append(done.stdout + done.stderr)
    assert said[0] == "Declared for Ana.\n"
    assert "Round 1\n" in said[1]
    assert RoundResult.objects.count() == 1


def test_downtime_gifts_and_handouts_work_through_the_api(cast):
    campaign = f"campaigns/{cast.campaign.id}/"
    sheet = send(cast, "gm", "patch", f"personas/{cast.ana.id}/sheet/", {"values": {"life": 10, "money": 9}})
    gift = {"to": cast.luis.id, "version": sheet["version"], "amounts": {"money": 4}}
    assert send(cast, "ana", "post", f"personas/{cast.ana.id}/give/", gift)["values"]["money"] == 5

    plan = {"plan": {"nights": 3}, "members": {cast.ana.id: {}}}
    preview = send(cast, "gm", "post", f"{campaign}downtime/preview/", plan)
    assert preview["changes"] == ["Ana, Life: 10 → 13"]
    send(cast, "gm", "post", f"{campaign}downtime/", plan | {"scene": cast.scene.id, "digest": preview["digest"]})
    assert send(cast, "ana", "get", f"personas/{cast.ana.id}/sheet/")["values"]["life"] == 13

    send(cast, "gm", "post", f"{campaign}handouts/", {"title": "Map", "body": "X", "readers": [cast.ana.id]})
    assert [len(send(cast, role, "get", f"{campaign}handouts/")["results"]) for role in ("ana", "luis")] == [1, 0]


def test_a_battle_goes_from_founding_the_houses_to_the_aftermath_through_the_api(db):
    cast = Cast("d6")
    houses = []
    for role, persona in (("ana", cast.ana), ("luis", cast.luis)):
        details = {"name": role, "holder_id": persona.id, "resources": {"power": 20}}
        houses.append(send(cast, "gm", "post", f"campaigns/{cast.campaign.id}/houses/", details)["id"])
        unit = {"name": "Foot", "sheet": {"type": "infantry"}}
        assert send(cast, role, "post", f"houses/{houses[-1]}/units/", unit)["sheet"]["units"][0]["name"] == "Foot"
    assert send(cast, "luis", "get", f"houses/{houses[0]}/")["sheet"] is None

    sides = {"name": "The ford", "attacker": houses[0], "defender": houses[1]}
    plan = send(cast, "gm", "post", f"scenes/{cast.scene.id}/battles/", sides)
    plan["field"]["board"]["terrain"] = {}
    assert send(cast, "gm", "patch", f"battles/{plan['id']}/", {"field": plan["field"]})["problems"] == []
    started = send(cast, "gm", "post", f"battles/{plan['id']}/start/")
    battle = f"encounters/{started['encounter']}/"
    assert [piece["name"] for piece in send(cast, "ana", "get", battle)["pieces"]].count("Foot") == 1
    digest = send(cast, "gm", "post", f"{battle}preview/", {})["digest"]
    send(cast, "gm", "post", f"{battle}results/", {"digest": digest, "end": True})
    digest = send(cast, "gm", "put", f"{battle}aftermath/", {"winner": "attacker"})["digest"]
    assert send(cast, "gm", "post", f"{battle}aftermath/", {"digest": digest})["settled"]
    assert [share["won"] for share in send(cast, "ana", "get", f"{battle}aftermath/")["shares"]] == [True]
