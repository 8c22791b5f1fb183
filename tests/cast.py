"""The standing cast: a GM, two players with a character each, a spectator and an outsider."""

import io

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from campaigns.members.actions.members import accept_invite, create_invite
from campaigns.scenes.actions.scenes import create_scene
from combat.actions.roster import Entry, start_fight
from tests.factories import UserFactory
from tirada.demo.table import Table

FIGHTER = {"skill_brawl": 4, "skill_stealth": 3, "skill_notice": 2}


class Cast:
    """Roles are "gm", "ana", "luis", "spectator" and "outsider". `game` has the demo's shortcuts to the actions.

    Its fights are plain blows, a round at a time, unless it has `tactics` as a new campaign does.
    """

    def __init__(self, system="ryf", sheet=None, house_rules=None, tactics=False):
        self.users = {role: UserFactory(username=role) for role in ("gm", "ana", "luis", "spectator", "outsider")}
        table = Table(self.users["gm"], self.users["ana"], self.users["luis"])
        self.game = table.campaign("The Mill", system, "en", "", house_rules)
        self.campaign = self.game.campaign
        if not tactics:
            self.campaign.tempo, self.campaign.uses_tactics = 1, False
            self.campaign.save(update_fields=["tempo", "uses_tactics"])
        accept_invite(self.users["spectator"], create_invite(self.gm, "spectator").token)
        self.sheet = sheet or (FIGHTER if system == "ryf" else {})
        self.ana = self.game.character(self.users["ana"], "Ana", "", self.sheet)
        self.luis = self.game.character(self.users["luis"], "Luís", "", self.sheet)
        self.scene = create_scene(self.gm, title="The yard")

    @property
    def gm(self):
        return self.game.gm

    def viewer(self, role):
        return self.game.viewer(self.users[role])

    def client(self, role):
        client = Client()
        if role in self.users:
            client.force_login(self.users[role])
        return client

    def say(self, persona, body, notes=""):
        return self.game.say(self.scene, persona, body, notes)

    def page(self, role, url=None):
        response = self.client(role).get(url or self.scene.get_absolute_url(), follow=True)
        assert response.status_code == 200
        return response.text

    def fight(self, *more):
        """Ana and Luís against two thugs."""
        thug = self.game.character(None, "Thug", "", self.sheet)
        entries = [Entry(self.ana, "party"), Entry(self.luis, "party"), Entry(thug, "foes", 2), *more]
        return start_fight(self.gm, self.scene, "Brawl", entries)


def picture_file(size=(40, 30), **options):
    content = io.BytesIO()
    Image.new("RGB", size, "teal").save(content, "JPEG", **options)
    return SimpleUploadedFile("picture.jpg", content.getvalue())
