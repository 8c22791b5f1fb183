"""What campaigns needs from the apps above it. They register here at start-up, from their `hooks`."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

from engine.values import Values

if TYPE_CHECKING:
    from campaigns.access.viewers import Viewer
    from campaigns.models import Persona, Picture, Post


class Sheets(Protocol):
    def values_of(self, persona: "Persona") -> Values | None:
        """The persona's sheet, if it is in play."""

    def record(self, viewer: "Viewer", persona: "Persona", changes: Values) -> None:
        """Write what making a roll did to the sheet."""


sheets: list[Sheets] = []
# By post kind: HTML to show under such posts, by post id, fetched for a page of them at once.
post_footers: dict[str, Callable[["Viewer", Sequence["Post"]], Mapping[str, str]]] = {}
# Further grounds on which a viewer may see a picture.
picture_grounds: list[Callable[["Viewer", "Picture"], bool]] = []
