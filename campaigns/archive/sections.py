"""What an export holds. Each app declares its own part from its `hooks`, and says why it leaves the rest out."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from django.db.models import Model, Q, QuerySet
from django.utils.translation import gettext as _

from campaigns.core.viewers import Viewer
from campaigns.extensions import gm_export_restrictions
from campaigns.models import Campaign

M = TypeVar("M", bound=Model)
Row = Mapping[str, object]


class DamagedRow(Exception):
    """What is wrong with a row, in the reader's language. The importer adds where it is."""


@dataclass(frozen=True)
class ImportedIds:
    """What is known of the file so far."""

    # The new ids of all its rows, by model.
    ids: Mapping[type[Model], set[str]]
    # By post id: its rolls' ids, each with whether it is public.
    rolls: dict[str, dict[str, bool]] = field(default_factory=dict)

    def require(self, model: type[Model], /, **columns: Iterable[str]) -> None:
        """Each column's ids must be those of rows of the file."""
        for column, ids in columns.items():
            if not self.ids.get(model, set()).issuperset(ids):
                raise DamagedRow(_("“%(column)s” points to something that is not in the file.") % {"column": column})


@dataclass(frozen=True, eq=False)
class Section(Generic[M]):
    """One model's rows in the whole edition. `columns`, `added` and `omitted` are field names, split by spaces."""

    name: str
    model: type[M]
    # The lookup from a row to its campaign.
    campaign: str
    columns: str
    # The type of each JSON column, of each that is no field of the model, and of any that is narrower than its field.
    shapes: Mapping[str, Any] = field(default_factory=dict)
    # More columns, which a file of version 1 lacks. There they keep the model's defaults.
    added: str = ""
    # These start from their defaults, unless `on_import` works them out.
    omitted: str = ""
    order: str = "pk"
    only: Q = field(default_factory=Q)
    # Values that a row's columns take instead of the model's own.
    on_export: Callable[[M], Row] = lambda row: {}
    # Checks and completes an unsaved row, given its columns as typed values. Raises `DamagedRow`.
    on_import: Callable[[M, Any, ImportedIds], None] = lambda row, columns, imported: None
    # Unsaved rows of another model that travel in one of this row's columns.
    related_rows: Callable[[M, Any], Iterable[Model]] = lambda row, columns: ()

    def rows_of(self, campaign: Campaign) -> QuerySet[M]:
        rows = self.model._default_manager.filter(self.only, **{self.campaign: campaign.id})
        return rows.order_by(*self.order.split())


def gets_whole_edition(viewer: Viewer) -> bool:
    """Whether the viewer's export has everything: a GM's does, unless an app is keeping something from them."""
    return viewer.is_gm and not any(restricts(viewer) for restricts in gm_export_restrictions)
