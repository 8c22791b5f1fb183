"""Houses, and the ledger of changes to their sheets."""

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Identified, User
from campaigns.models import Campaign, Persona
from engine.systems.d6 import war
from engine.words import Text
from web.stored import load


class Emblem(models.TextChoices):
    """What a house bears on its shield. Each value is the name of an icon."""

    CASTLE = "castle", _("A castle")
    CROWN = "crown", _("A crown")
    BIRD = "bird", _("A bird")
    FISH = "fish", _("A fish")
    TREE = "tree-pine", _("A pine")
    WHEAT = "wheat", _("An ear of wheat")
    SUN = "sun", _("The sun")
    MOON = "moon", _("The moon")
    FLAME = "flame", _("A flame")
    ANCHOR = "anchor", _("An anchor")
    AXE = "axe", _("An axe")
    SKULL = "skull", _("A skull")


class Tincture(models.IntegerChoices):
    """A house's colour: those of the personas' colours that the board has too, in the board's order."""

    BLUE = 1, _("Blue")
    RED = 0, _("Red")
    GREEN = 2, _("Green")
    PURPLE = 3, _("Purple")


class House(Identified):
    """A noble house. Its name, arms and description are public, and one with no holder is the GM's."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="houses")
    holder = models.ForeignKey(Persona, models.SET_NULL, null=True, blank=True, related_name="+")
    name = models.CharField(max_length=80)
    description = models.TextField(max_length=10_000, blank=True)
    emblem = models.CharField(max_length=20, choices=Emblem, default=Emblem.CASTLE)
    colour = models.PositiveSmallIntegerField(default=0)
    stored_sheet = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at", "id"]

    def get_absolute_url(self) -> str:
        return reverse("house", args=[self.id])

    @property
    def sheet(self) -> war.House:
        return load(self.stored_sheet, war.House)


class LedgerEntry(models.Model):
    """One change to a house's sheet."""

    house = models.ForeignKey(House, models.CASCADE, related_name="ledger")
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    stored_text = models.JSONField()
    # By resource: what was gained or spent, and what was tied up in units, forts and domains or set free.
    changes = models.JSONField(default=dict)
    tied = models.JSONField(default=dict)
    glory = models.IntegerField(default=0)
    format = models.PositiveSmallIntegerField(default=1)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    @property
    def text(self) -> Text:
        return load(self.stored_text, Text)
