"""Makes a new campaign from an export, or refuses the file whole.

Rows are checked, rendered and turned into SQL in a temporary file first, so that other people's writes wait only for
the inserts.
"""

import pickle
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import IO, Any

import msgspec
from django.db import DataError, IntegrityError, models, transaction
from django.utils.translation import gettext as _

from accounts.models import Identified, User, random_id
from campaigns.archive.batches import BATCH, Insert, batches, inserts_of
from campaigns.archive.columns import Column, columns_of, decoder_of, link_columns
from campaigns.archive.format import ID
from campaigns.archive.sections import DamagedRow, ImportedIds, Section
from campaigns.archive.unpacking import MEGABYTE, Unpacked, damaged, in_words, newer_format, redraw
from campaigns.core.imported_names import name_key
from campaigns.core.viewers import viewer_of
from campaigns.extensions import export_sections, import_finishers
from campaigns.models import Campaign, Membership, Picture, Post, Role
from campaigns.models.imports import ImportedName
from campaigns.search.index import reindex
from web.limits import one_import_at_a_time
from web.stored import dump

_NUL = re.compile(rb"(?<!\\)(?:\\\\)*+\\u0000")
_MALFORMED = (msgspec.MsgspecError, UnicodeError, RecursionError)


class _Identity(msgspec.Struct):
    id: str


@dataclass
class _CheckedRow:
    """A checked row, with the people that it names and the rows that hang from it."""

    row: models.Model
    names: dict[str, str]
    attached: list[models.Model]


class Import:
    """The import of one file, as a new campaign with `user` as its GM. A fault in the file raises `Refusal`."""

    def __init__(self, user: User, file: IO[bytes]) -> None:
        self.user, self.source = user, Unpacked(file)
        self.sections = [section for name, section in export_sections.items() if name in self.source.manifest.rows]
        self.new_ids: dict[bytes, bytes] = {}
        self.imported = ImportedIds(defaultdict(set))
        self.pictures: list[Picture] = []
        self.clock = 0

    def run(self) -> Campaign:
        with one_import_at_a_time(self.user.id):
            campaign = self._create_campaign()
        # After the commit and a little at a time, so that it holds up nobody else's writes.
        for ids in batches(list(Post.objects.filter(scene__campaign=campaign).values_list("id", flat=True))):
            reindex(Post.objects.filter(id__in=ids))
        return campaign

    def _create_campaign(self) -> Campaign:
        for section in self.sections:
            self._assign_ids(section)
        (self.campaign_id,) = self.imported.ids[Campaign]
        try:
            with tempfile.TemporaryFile() as spool:
                for section in self.sections:
                    for batch in self._checked_batches(section):
                        pickle.dump((section.name, *self._prepared(batch)), spool)
                end = spool.tell()
                spool.seek(0)
                return self._write(spool, end)
        except BaseException:
            for picture in self.pictures:
                picture.file.delete(save=False)
            raise

    def _assign_ids(self, section: Section[Any]) -> None:
        """Give each row of a section a new id, so that a file can be imported twice and cannot name existing rows."""
        if not issubclass(section.model, Identified):
            return
        decoder = msgspec.json.Decoder(_Identity)
        for place, line in self.source.lines(section.name):
            try:
                old = decoder.decode(line).id.encode()
            except _MALFORMED as error:
                raise damaged(place, in_words(error)) from error
            if not ID.fullmatch(old) or old in self.new_ids:
                raise damaged(place, _("Its id is malformed, or is used twice."))
            new = random_id()
            self.new_ids[old] = new.encode()
            self.imported.ids[section.model].add(new)

    def _checked_batches(self, section: Section[Any]) -> Iterator[list[_CheckedRow]]:
        batch: list[_CheckedRow] = []
        size = 0
        for place, line in self.source.lines(section.name):
            try:
                batch.append(self._check_row(section, line))
            except DamagedRow as error:
                raise damaged(place, str(error)[:300]) from error
            except _MALFORMED as error:
                raise damaged(place, in_words(error)) from error
            size += len(line)
            if len(batch) == BATCH or size > MEGABYTE:
                yield batch
                batch, size = [], 0
        yield batch

    def _check_row(self, section: Section[Any], line: bytes) -> _CheckedRow:
        """Decode a line, with its ids replaced, into an unsaved row."""
        if b"\\u0000" in line and _NUL.search(line):
            raise DamagedRow(_("It holds a null character."))
        columns = decoder_of(section).decode(ID.sub(lambda found: self.new_ids.get(found[0], found[0]), line))
        checked = _CheckedRow(section.model(), names={}, attached=[])
        row = checked.row
        if section.campaign == "campaign":
            row.campaign_id = self.campaign_id  # type: ignore[attr-defined]
        for column in columns_of(section):
            self._fill(checked, column, getattr(columns, column.name))
        if isinstance(row, Identified):
            # An id spelt with escapes would have slipped past the replacement.
            self.imported.require(section.model, id=[row.id])
        elif row._meta.pk.is_relation:
            self.imported.ids[section.model].add(row.pk)
        section.on_import(row, columns, self.imported)
        checked.attached += section.related_rows(row, columns)
        if isinstance(row, Picture):
            self.pictures.append(row)
            redraw(row, self.source, msgspec.json.decode(line, type=_Identity).id)
        return checked

    def _fill(self, checked: _CheckedRow, column: Column, value: Any) -> None:
        """Check one column's value, and put it on the row or among what goes with it."""
        if column.kind == "extra" or value is msgspec.UNSET:
            return
        if value is None:
            setattr(checked.row, column.field.attname, None)
        elif column.kind == "person":
            checked.names[column.name] = value
        elif column.kind == "references":
            self.imported.require(column.field.related_model, **{column.name: value})
            table, own, other = link_columns(column.field)
            checked.attached += (table(**{own: checked.row.pk, other: linked}) for linked in dict.fromkeys(value))
        else:
            if column.kind == "reference":
                self.imported.require(column.field.related_model, **{column.name: [value]})
            elif isinstance(value, date) and not 1900 < value.year < 9000:
                raise DamagedRow(_("“%(column)s” is not a believable date.") % {"column": column.name})
            elif column.name in ("position", "reads_after", "clock"):
                self.clock = max(self.clock, value)
            elif column.name == "format" and value > column.field.default:
                raise newer_format()
            setattr(checked.row, column.field.attname, dump(value) if column.kind == "json" else value)

    @transaction.atomic
    def _write(self, spool: IO[bytes], end: int) -> Campaign:
        """Run the spooled inserts. Foreign keys are checked at commit, so the order of the sections does not matter."""
        while spool.tell() < end:
            name, inserts, numbered = pickle.load(spool)  # Written above by this process, and never by the uploader.
            try:
                for insert in inserts:
                    insert.run()
                self._insert_numbered(export_sections[name].model, numbered)
            except (IntegrityError, DataError) as error:
                raise damaged(f"{name}.jsonl", _("Two of its lines contradict each other.")) from error
        Campaign.objects.filter(id=self.campaign_id).update(clock=self.clock)
        campaign = Campaign.objects.get(id=self.campaign_id)
        Membership.objects.create(campaign=campaign, user=self.user, role=Role.GM)
        for finish in import_finishers:
            try:
                finish(viewer_of(self.user, campaign))
            except DamagedRow as error:
                raise damaged(campaign.name, str(error)) from error
        return campaign

    def _prepared(self, batch: Sequence[_CheckedRow]) -> tuple[list[Insert], list[_CheckedRow]]:
        """A batch as SQL inserts, or else as rows for `_insert_numbered`.

        A row that the database numbers must go in before anything can point to it, so it cannot be prepared.
        """
        if any(checked.row.pk is None and (checked.names or checked.attached) for checked in batch):
            return [], list(batch)
        return list(
            inserts_of(row for checked in batch for row in (checked.row, *self._names(checked), *checked.attached))
        ), []

    def _insert_numbered(self, model: type[models.Model], batch: Sequence[_CheckedRow]) -> None:
        model._default_manager.bulk_create(checked.row for checked in batch)
        ImportedName.objects.bulk_create(name for checked in batch for name in self._names(checked))
        for row in (row for checked in batch for row in checked.attached):
            row.save()

    def _names(self, checked: _CheckedRow) -> Iterator[ImportedName]:
        for column, name in checked.names.items():
            key = name_key(type(checked.row), column, checked.row.pk)
            yield ImportedName(key=key, campaign_id=self.campaign_id, name=name)
