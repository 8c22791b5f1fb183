"""Narrowing a search or the roll log. Choices hold only what the reader knows, so hidden is as good as missing."""

from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from accounts.refusals import Refusal
from campaigns.access.personas import visible_personas
from campaigns.access.posts import visible_posts
from campaigns.access.rolls import visible_rolls
from campaigns.access.scenes import visible_scenes
from campaigns.access.viewers import Viewer
from campaigns.models import LoggedRoll, Post, Role, Voice
from campaigns.search.words import Term, terms_of


class Filters(forms.Form):
    def __init__(self, viewer: Viewer, data: Any) -> None:
        super().__init__(data)
        self.viewer = viewer
        self.personas = [(persona.id, persona.name) for persona in visible_personas(viewer)]

    def offer(self, name: str, label: Any, anything: Any, choices: Any) -> None:
        self.fields[name] = forms.ChoiceField(label=label, required=False, choices=[("", anything), *choices])
        self.fields[name].error_messages["invalid_choice"] = _("That is not one of the choices.")

    def offer_scenes(self) -> None:
        self.offer("scene", _("Scene"), _("Any scene"), visible_scenes(self.viewer).values_list("id", "title"))

    def require_valid(self) -> None:
        for field, reasons in self.errors.items():
            raise Refusal(str(reasons[0]), field)


class SearchForm(Filters):
    q = forms.CharField(label=_("Words"), required=False, max_length=500, widget=forms.TextInput({"type": "search"}))

    def __init__(self, viewer: Viewer, data: Any) -> None:
        super().__init__(viewer, data)
        self.terms: list[Term] = []
        voices = [(Voice.NARRATOR.value, _("Narrator")), *self.personas, (Voice.SELF.value, _("Out of character"))]
        self.offer("speaker", _("Speaker"), _("Anyone"), voices)
        self.offer_scenes()

    def clean_q(self) -> str:
        try:
            self.terms = terms_of(self.cleaned_data["q"])
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
        return str(self.cleaned_data["q"])

    @property
    def asks_something(self) -> bool:
        data = self.cleaned_data
        return bool(self.terms if data["q"] else data["speaker"] or data["scene"])

    def posts(self) -> QuerySet[Post]:
        posts = visible_posts(self.viewer)
        if scene := self.cleaned_data["scene"]:
            posts = posts.filter(scene=scene)
        if speaker := self.cleaned_data["speaker"]:
            posts = posts.filter(voice=speaker) if speaker in Voice.values else posts.filter(persona=speaker)
        return posts


class RollFilters(Filters):
    def __init__(self, viewer: Viewer, data: Any) -> None:
        super().__init__(viewer, data)
        rollers = viewer.campaign.memberships.exclude(role=Role.SPECTATOR).order_by("user__username")
        self.offer("persona", _("Character"), _("Anyone"), self.personas)
        self.offer("author", _("Rolled by"), _("Anyone"), rollers.values_list("user__username", "user__username"))
        self.offer_scenes()
        kinds = [
            ("success", _("Rolls that succeeded")),
            ("failure", _("Rolls that failed")),
            ("secret", _("Secret rolls")),
            ("late", _("Rolls added in an edit")),
        ]
        self.offer("only", _("Show"), _("All rolls"), kinds)

    def rolls(self) -> QuerySet[LoggedRoll]:
        data = self.cleaned_data
        # Being listed as a success would tell a player how their blind roll went.
        known = Q() if self.viewer.is_gm else Q(blind=False)
        kinds = {
            "": Q(),
            "success": known & Q(result__success=True),
            "failure": known & Q(result__success=False),
            "secret": Q(public=False),
            "late": Q(added_later=True),
        }
        wanted = {"persona": data["persona"], "author__username": data["author"], "scene": data["scene"]}
        return visible_rolls(self.viewer).filter(kinds[data["only"]], **{k: v for k, v in wanted.items() if v})
