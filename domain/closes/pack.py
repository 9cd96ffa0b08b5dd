"""The auditor's pack: a zip of all that a close records, written as it is sent."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from uuid import UUID
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pydantic import TypeAdapter

from domain.books.trial_balance import trial_balance_table
from domain.closes.audit_changes import with_changes
from domain.closes.model import SECTIONS, Close, SignedDocument
from domain.closes.pack_tables import audit_table, documents_table, explanations_table, points_table
from domain.closes.ports import UnitOfWork
from domain.closes.queries import close_in_full, close_view
from domain.closes.reports import stored
from domain.closes.reports.basis import basis_of
from domain.closes.reports.of_group import ENTRIES
from domain.closes.reports.of_group_statements import STATEMENTS, STRUCTURE, read_figures
from domain.closes.reports.period import Period
from domain.closes.signed_statements import MEMBERS_STATEMENTS
from domain.consolidation import sheets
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

_AUDIT = TypeAdapter(list[AuditView])


@dataclass(frozen=True)
class Pack:
    close: Close
    stamp: Stamp
    # Each by its path in the zip, which has no extension yet for the first two.
    sheets: dict[str, Table | Workbook]
    json: dict[str, bytes]
    originals: dict[str, StoredFile]

    @property
    def name(self) -> str:
        return f"Закрытие {self.close.period_end} {self.stamp.label}.zip"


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
        tables: dict[str, Table | Workbook] = {
            "documents": documents_table(documents, companies, paths),
            "open-points": points_table(close),
            "audit": audit_table(audit, companies),
            **({"access": audit_table(access, companies)} if access else {}),
            **await _sheets_of_figures(period, close, companies),
        }
        parts = await uow.closes.parts(close_id, [*SECTIONS, STATEMENTS.name, STRUCTURE.name, ENTRIES.name])
        json = {
            "close": (await close_view(uow, user, close)).model_dump_json(indent=2).encode(),
            **{f"data/{name}": parts[name] for name in sorted(parts)},
            "data/audit": _AUDIT.dump_json(audit),
        }
        stamp = found(await basis_of(period)).stamp
    for file in originals.values():
        if await objects.labels(file.object_key) is None:
            raise Conflict(ORIGINAL_MISSING(name=file.name, key=file.object_key))
    return Pack(close, stamp, tables, json, originals)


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


async def _sheets_of_figures(
    period: Period, close: Close, companies: dict[UUID, LegalEntity]
) -> dict[str, Table | Workbook]:
    """A close from before there were statements has no sheets of them."""
    names = {each.id: safe_name(f"{each.name} {each.inn}") for each in companies.values()}
    pairs = (await period.of_group(stored.RECONCILIATION)).pairs
    details = await period.of_group(stored.CONSOLIDATION_DETAILS)
    tables: dict[str, Table | Workbook] = {
        "reconciliation": pairs_table(period.end, pairs),
        "explanations": explanations_table(pairs),
        "consolidation": await asyncio.to_thread(workbook_of, details),
    }
    for books in await period.of_group(stored.BOOKS):
        tables[f"books/{names[books.trial_balance.legal_entity_id]}"] = trial_balance_table(
            books.trial_balance
        )
    statements = await stored.recorded(period.uow, close, MEMBERS_STATEMENTS)
    for own in statements.companies if statements else ():
        tables[f"statements/{names[own.legal_entity_id]}"] = forms.statements_workbook(
            own, forms.heading_of(own)
        )
    if await stored.recorded(period.uow, close, STATEMENTS):
        group = await read_figures(period)
        tables["statements"] = sheets.statements_workbook(group)
        tables["journal"] = sheets.journal_table(group)
        tables["structure"] = sheets.structure_workbook(group.structure)
    return tables


async def stream_pack(pack: Pack, objects: ObjectStore, spreadsheet: Spreadsheet) -> AsyncIterator[bytes]:
    """Holds one piece of one original at a time, and no database connection."""
    originals = pack.originals.items()
    members = {
        **{
            f"{path}.xlsx": spreadsheet(stamped(each, pack.stamp), "xlsx")
            for path, each in pack.sheets.items()
        },
        **{f"{path}.json": _whole(content) for path, content in pack.json.items()},
        **{path: objects.chunks(file.object_key, file.size_bytes) for path, file in originals},
        # As taken at upload, so that `sha256sum -c` finds an original that was altered in the storage.
        "SHA256SUMS": _whole("".join(f"{file.sha256}  {path}\n" for path, file in originals).encode()),
    }
    sink = ZipSink()
    with ZipFile(sink, "w") as archive:
        for path, pieces in members.items():
            entry = ZipInfo(path, pack.close.signed_at.timetuple()[:6])
            entry.compress_type, entry.external_attr = ZIP_DEFLATED, 0o644 << 16
            with archive.open(entry, "w") as member:
                async for piece in pieces:
                    await asyncio.to_thread(member.write, piece)
                    yield sink.take()
    yield sink.take()


async def _whole(content: bytes) -> AsyncIterator[bytes]:
    yield stored.unpacked(content)
