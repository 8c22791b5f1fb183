import email.policy
import socket

from aiosmtpd.controller import Controller


class MailServer:
    """A real SMTP server on loopback, which can be stopped and started again on the same port."""

    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.envelopes, self.refusals, self._controller = [], {}, None
        # What it answers to a whole message, once it has accepted the recipient.
        self.verdict = "250 OK"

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
        if self.verdict.startswith("250"):
            self.envelopes.append(envelope)
        return self.verdict

    def to(self, role):
        theirs = (each for each in self.envelopes if each.rcpt_tos == [f"{role}@example.org"])
        return [email.message_from_bytes(each.content, policy=email.policy.default) for each in theirs]
