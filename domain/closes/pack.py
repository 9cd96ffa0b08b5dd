"""The auditor's pack: a zip of all that a close records, written as it is sent."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import TypeVar
from uuid import UUID
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pydantic import TypeAdapter

from domain.books.trial_balance import trial_balance_table
from domain.closes.audit_changes import with_changes
from domain.closes.listed_documents import listed
from domain.closes.model import SECTIONS, Close, SignedDocument
from domain.closes.pack_tables import audit_table, documents_table, explanations_table, points_table
from domain.closes.ports import UnitOfWork
from domain.closes.queries import close_in_full, close_view
from domain.closes.reports import stored
from domain.closes.reports.basis import basis_of
from domain.closes.reports.kinds import GroupReport, Parts
from domain.closes.reports.of_group import ENTRIES
from domain.closes.reports.of_group_statements import STATEMENTS, STRUCTURE, WORKSHEET
from domain.closes.reports.period import Period
from domain.closes.signed_statements import MEMBERS_STATEMENTS
from domain.consolidation import sheets
from domain.consolidation.sheets import GroupFigures
from domain.consolidation.workbook import workbook_of
from domain.directory.model import LegalEntity
from domain.directory.queries import entities_in_scope
from domain.documents.files import StoredFile
from domain.documents.object_keys import safe_name
from domain.documents.ports.objects import ObjectStore
from domain.kernel.access import User, found
from domain.kernel.audit import Action
from domain.kernel.errors import Conflict
from domain.kernel.findings import Wording
from domain.kernel.tables import Spreadsheet, Stamp, Table, Workbook, stamped
from domain.kernel.views import AuditView
from domain.kernel.zip_sink import ZipSink
from domain.reconciliation.export import pairs_table
from domain.statements import forms

ORIGINAL_MISSING = Wording(
    "UPLOAD_MISSING",
    "The original «{name}» is not in the storage, so the pack would be incomplete. Restore «{key}» from a backup.",
    "Оригинала «{name}» нет в хранилище, и пакет был бы неполным. Восстановите «{key}» из резервной копии.",
)

T = TypeVar("T")
# By the path in the zip, without its extension.
Sheets = dict[str, Table | Workbook]

_AUDIT = TypeAdapter(list[AuditView])
_AS_DATA = (*SECTIONS, STATEMENTS.name, STRUCTURE.name, ENTRIES.name)


@dataclass(frozen=True)
class Pack:
    close: Close
    stamp: Stamp
    companies: dict[UUID, LegalEntity]
    # As they are stored. A large group's take ten times as much once they are read, so that is done one at a time.
    parts: Parts
    records: Sheets
    # Both by the path in the zip.
    json: dict[str, bytes]
    originals: dict[str, StoredFile]

    @property
    def name(self) -> str:
        return f"Закрытие {self.close.period_end} {self.stamp.label}.zip"

    def read(self, report: GroupReport[T]) -> T:
        return report.shape.validate_json(stored.unpacked(self.parts[report.name]))


async def gather_pack(uow: UnitOfWork, objects: ObjectStore, user: User, close_id: UUID) -> Pack:
    """All that can be refused is refused here, before the first byte. Raises NotFound, Forbidden or Conflict."""
    async with uow:
        close = await close_in_full(uow, user, close_id)
        period = Period(uow, user, close.period_end, close, is_live=False)
        companies, documents = await stored.signed_companies(uow, close), await uow.closes.documents(close_id)
        originals = {}
        for file_id in dict.fromkeys(each.stored_file_id for each in documents):
            file = found(await uow.files.get(file_id))
            originals[f"originals/{companies[file.legal_entity_id].inn}/{file.id}/{safe_name(file.name)}"] = (
                file
            )
        audit, access = await _history(uow, user, close, documents)
        paths = {file.id: path for path, file in originals.items()}
        records: Sheets = {
            "documents": documents_table(await listed(uow, documents), companies, paths),
            "open-points": points_table(close),
            "audit": audit_table(audit, companies),
            **({"access": audit_table(access, companies)} if access else {}),
        }
        parts = await uow.closes.parts(close_id, [*_AS_DATA, WORKSHEET.name])
        json = {
            "close.json": (await close_view(uow, user, close)).model_dump_json(indent=2).encode(),
            **{f"data/{name}.json": parts[name] for name in sorted(parts) if name in _AS_DATA},
            "data/audit.json": _AUDIT.dump_json(audit),
        }
        stamp = found(await basis_of(period)).stamp
    for file in originals.values():
        if await objects.labels(file.object_key) is None:
            raise Conflict(ORIGINAL_MISSING(name=file.name, key=file.object_key))
    return Pack(close, stamp, companies, parts, records, json, originals)


async def _history(
    uow: UnitOfWork, user: User, close: Close, documents: list[SignedDocument]
) -> tuple[list[AuditView], list[AuditView]]:
    """The audit records, and apart from them those of users' rights, which are for those who see everything."""
    # The period's other versions of files too: the auditor needs to see who replaced or withdrew them.
    own = await uow.documents.of_entities(close.member_ids)
    file_ids = {each.stored_file_id for each in own if each.period_end == close.period_end}
    file_ids |= {each.stored_file_id for each in documents}
    names = {each.id: each.name for each in (await entities_in_scope(uow, user)).values()}
    audit, access = [], []
    for record in await uow.closes.history(close, file_ids):
        if record.action not in (Action.USER_CREATE, Action.USER_UPDATE):
            if user.sees_everything or record.legal_entity_id in (None, *close.member_ids):
                audit.append(with_changes(record, names))
        elif user.sees_everything:
            access.append(with_changes(record, names))
    return audit, access


def _of_pairs(pack: Pack) -> Sheets:
    pairs = pack.read(stored.RECONCILIATION).pairs
    return {
        "reconciliation": pairs_table(pack.close.period_end, pairs),
        "explanations": explanations_table(pairs),
    }


def _of_companies(pack: Pack) -> Sheets:
    names = {each.id: safe_name(f"{each.name} {each.inn}") for each in pack.companies.values()}
    tables: Sheets = {}
    for books in pack.read(stored.BOOKS):
        tables[f"books/{names[books.trial_balance.legal_entity_id]}"] = trial_balance_table(
            books.trial_balance
        )
    if MEMBERS_STATEMENTS.name in pack.parts:
        for own in pack.read(MEMBERS_STATEMENTS).companies:
            tables[f"statements/{names[own.legal_entity_id]}"] = forms.statements_workbook(
                own, forms.heading_of(own)
            )
    return tables


def _of_consolidation(pack: Pack) -> Sheets:
    return {"consolidation": workbook_of(pack.read(stored.CONSOLIDATION_DETAILS))}


def _of_the_group(pack: Pack) -> Sheets:
    """A close from before there were statements has none."""
    if STATEMENTS.name not in pack.parts:
        return {}
    group = GroupFigures(
        pack.read(STATEMENTS), pack.read(WORKSHEET), pack.read(ENTRIES), pack.read(STRUCTURE)
    )
    return {
        "statements": sheets.statements_workbook(group),
        "journal": sheets.journal_table(group),
        "structure": sheets.structure_workbook(group.structure),
    }


async def _members(
    pack: Pack, objects: ObjectStore, spreadsheet: Spreadsheet
) -> AsyncIterator[tuple[str, AsyncIterator[bytes]]]:
    for path, content in pack.json.items():
        yield path, _whole(stored.unpacked(content))
    for path, table in pack.records.items():
        yield f"{path}.xlsx", spreadsheet(stamped(table, pack.stamp), "xlsx")
    for lay_out in (_of_companies, _of_pairs, _of_consolidation, _of_the_group):
        tables = await asyncio.to_thread(lay_out, pack)
        for path in list(tables):
            yield f"{path}.xlsx", spreadsheet(stamped(tables.pop(path), pack.stamp), "xlsx")
    for path, file in pack.originals.items():
        yield path, objects.chunks(file.object_key, file.size_bytes)
    # As taken at upload, so that `sha256sum -c` finds an original that was altered in the storage.
    sums = "".join(f"{file.sha256}  {path}\n" for path, file in pack.originals.items())
    yield "SHA256SUMS", _whole(sums.encode())


async def stream_pack(pack: Pack, objects: ObjectStore, spreadsheet: Spreadsheet) -> AsyncIterator[bytes]:
    """Holds one report or one piece of an original at a time, and no database connection."""
    sink = ZipSink()
    with ZipFile(sink, "w") as archive:
        async for path, pieces in _members(pack, objects, spreadsheet):
            entry = ZipInfo(path, pack.close.signed_at.timetuple()[:6])
            entry.compress_type, entry.external_attr = ZIP_DEFLATED, 0o644 << 16
            with archive.open(entry, "w") as member:
                async for piece in pieces:
                    await asyncio.to_thread(member.write, piece)
                    yield sink.take()
    yield sink.take()


async def _whole(content: bytes) -> AsyncIterator[bytes]:
    yield content
