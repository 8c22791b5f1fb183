"""Rounds, what is declared and amended in them, and their results."""

import secrets

from django.db import models
from django.utils import timezone

from accounts.models import Identified, User
from campaigns.models import Post
from combat.models.encounters import Encounter
from engine.rounds.events import Event
from engine.rounds.inputs import Order
from engine.rounds.state import State
from engine.words import Text
from web.stored import load


def round_secret() -> str:
    return secrets.token_hex(32)


class Round(Identified):
    """A round of an encounter. There is one row for each number, so that its secret survives an undo."""

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField()
    secret = models.CharField(max_length=64, default=round_secret)
    opened_at = models.DateTimeField(default=timezone.now)
    deadline = models.DateTimeField(null=True)

    locked = models.BooleanField(default=False)
    # The GM's first preview. From then on every change is an amendment, even if the round is reopened.
    previewed_at = models.DateTimeField(null=True)
    # {"sheets": by piece, "house_rules": …} as they were when the round was locked.
    frozen = models.JSONField(null=True)
    overrides = models.JSONField(default=list)
    rulings = models.JSONField(default=list)
    answers = models.JSONField(default=dict)
    question = models.JSONField(null=True)
    # Players have learnt something of these dice, from a result or from a question.
    dice_seen = models.BooleanField(default=False)
    commits = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["encounter", "number"], name="one_round_a_number")]


class Declaration(models.Model):
    """A piece's orders for a round, its plan for the rounds after, and the post that went with them."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="declarations")
    piece = models.CharField(max_length=40)
    # Empty when only a plan was sent, as when the GM changes an NPC's tactic.
    stored_orders = models.JSONField(default=list)
    # The values of `plan_fields` that were sent.
    plan = models.JSONField(default=dict)
    post = models.ForeignKey(Post, models.SET_NULL, null=True, related_name="+")
    declared_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "piece"], name="one_declaration_each")]

    @property
    def orders(self) -> tuple[Order, ...]:
        return load(self.stored_orders, tuple[Order, ...])

    @property
    def is_only_a_plan(self) -> bool:
        return bool(self.plan) and not self.stored_orders


class Amendment(models.Model):
    """Something that the GM changed after seeing a round's dice, with what it was before."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="amendments")
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    stored_text = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    @property
    def text(self) -> Text:
        return load(self.stored_text, Text)


class RoundResult(Identified):
    """One commit of a round. It is kept when undone, since its post is."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="results")
    post = models.OneToOneField(Post, models.RESTRICT, related_name="round_result")
    stored_title = models.JSONField()
    stored_events = models.JSONField()
    # The whole state after the round, sheets included.
    stored_state = models.JSONField()
    format = models.PositiveSmallIntegerField(default=1)
    # Of the inputs that were committed, so that the same commit sent twice is known.
    digest = models.CharField(max_length=64)
    amended = models.BooleanField(default=False)
    retracted = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["round"], condition=models.Q(retracted=False), name="one_result_a_round")
        ]

    @property
    def title(self) -> Text:
        return load(self.stored_title, Text)

    @property
    def events(self) -> tuple[Event, ...]:
        return load(self.stored_events, tuple[Event, ...])

    @property
    def state(self) -> State:
        return load(self.stored_state, State)
