import email.policy
import socket

import pytest
import time_machine
from aiosmtpd.controller import Controller

from characters.actions.editing import save_sheet
from combat import fight as fights
from combat.actions.declaring import declare
from engine.rounds.inputs import Order
from tests.cast import Cast
from tests.pace.table import at


@pytest.fixture
def clock():
    """Stopped on a Monday morning in Madrid."""
    with time_machine.travel(at("2027-03-01 10:00"), tick=False) as traveller:
        yield traveller


class LowDice:
    """Nobody falls, so every fight lasts as long as its test needs."""

    def at(self, address):
        return self

    def draw(self, low, high):
        return low


@pytest.fixture
def known_dice(monkeypatch):
    monkeypatch.setattr(fights, "KeyedDice", lambda secret: LowDice())


@pytest.fixture
def questioned(db, known_dice):
    """A fight in which both have declared, and Ana will be asked whether to spend a hero point."""
    cast = Cast("d10")
    save_sheet(cast.gm, cast.ana, {"hero_awarded": 2, "order_hero_attack": "ask"})
    fight = cast.fight()
    for role, name in (("ana", "Ana"), ("luis", "Luís")):
        orders = (Order("attack", {"target": cast.game.piece(fight, "Thug")}),)
        declare(cast.viewer(role), fight, cast.game.piece(fight, name), orders)
    return cast, fight


class MailServer:
    """A real SMTP server on loopback, which can be stopped and started again on the same port."""

    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.envelopes, self.refusals, self._controller = [], {}, None

    def start(self):
        self._controller = Controller(self, hostname="127.0.0.1", port=self.port, ready_timeout=30)
        self._controller.start()

    def stop(self):
        if self._controller:
            self._controller.stop()
        self._controller = None

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.envelopes.append(envelope)
        return "250 OK"

    def to(self, role):
        theirs = (each for each in self.envelopes if each.rcpt_tos == [f"{role}@example.org"])
        return [email.message_from_bytes(each.content, policy=email.policy.default) for each in theirs]


@pytest.fixture
def smtp(settings):
    server = MailServer()
    settings.MAIL_WORKS, settings.BASE_URL = True, "https://tirada.example.org"
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    server.start()
    yield server
    server.stop()


@pytest.fixture
def mailed(cast, smtp):
    """The cast with addresses, and nothing yet to be sent."""
    for role, user in cast.users.items():
        user.email = f"{role}@example.org"
        user.save()
        user.notifications.all().delete()
    return cast
