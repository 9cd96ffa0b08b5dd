from dataclasses import replace

from domain.documents.effects import mentions_in
from domain.documents.files import MAPPED
from domain.documents.mapping import DOCUMENT_TYPES
from domain.documents.osv.entry import Entry
from domain.documents.versions import RelatedFiles
from domain.kernel.access import SYSTEM
from tests.support.memory.tables import Repository


class MemoryDocuments(Repository):
    def _where(self, condition):
        return [document for document in self._tables.documents.values() if condition(document)]

    def _family(self, file_ids):
        documents = self._where(lambda document: document.stored_file_id in file_ids)
        return RelatedFiles(
            {each: self._tables.files[each] for each in file_ids}, {d.id: d for d in documents}
        )

    async def get(self, document_id, visible_to=SYSTEM):
        return self._if_visible(self._tables.documents.get(document_id), visible_to)

    async def of_file(self, file_id):
        return self._where(lambda document: document.stored_file_id == file_id)

    async def of_entities(self, entity_ids):
        return self._where(lambda document: document.legal_entity_id in entity_ids)

    async def mentions(self, name_keys, inns, within=None):
        found = []
        for document in self._where(lambda each: not each.is_set_aside) if within is None else within:
            namings = DOCUMENT_TYPES[document.document_type].rows.namings(await self.entries(document.id))
            found += mentions_in(document, namings, name_keys, inns, within is not None)
        return found

    async def with_unknown_accounts(self, codes):
        def has_one(document):
            rows = self._tables.entries.get(document.id, ())
            return any(
                isinstance(row, Entry) and row.account_id is None and row.account_code in codes
                for row in rows
            )

        return self._where(lambda document: not document.is_set_aside and has_one(document))

    async def try_lock_slots(self, entity_ids):
        return set(entity_ids)

    async def lock_related(self, *files, series=()):
        own = await self.of_entities([files[0].legal_entity_id])
        tied, series = {file.id for file in files}, set(series)
        tied |= {d.stored_file_id for d in own if d.cross_check and d.is_current and not d.signed_for}
        while True:
            series |= {document.series for document in own if document.stored_file_id in tied}
            more = {document.stored_file_id for document in own if document.series in series} - tied
            if not more:
                return self._family(tied)
            tied |= more

    async def all_of_company(self, entity_id):
        own = (file for file in self._tables.files.values() if file.legal_entity_id == entity_id)
        return self._family({file.id for file in own if file.status in MAPPED})

    async def of_period(self, start, end):
        def is_of_period(document):
            if document.period_end:
                return start <= document.period_end <= end
            return self._tables.files[document.stored_file_id].expected_period_end == end

        return self._where(lambda document: not document.is_set_aside and is_of_period(document))

    async def tied_to_close(self, period_end):
        return self._where(lambda document: period_end in (document.held_for, *document.signed_for))

    async def add(self, *documents):
        for document in documents:
            self._insert(self._tables.documents, document.id, document)
            self._require_one_current(document.id)

    async def save(self, document, /, was):
        self._update(self._tables.documents, document, was)
        self._require_one_current(document.id)

    def _require_one_current(self, document_id):
        new = self._tables.documents[document_id]
        rivals = self._where(
            lambda d: d.is_current and (d.legal_entity_id, d.slot) == (new.legal_entity_id, new.slot)
        )
        assert len(rivals) <= 1, f"two current documents in {new.slot}"

    async def remove(self, document, /):
        del self._tables.documents[document.id]
        await self.remove_entries(document.id)

    async def entries(self, document_id):
        return list(self._tables.entries.get(document_id, ()))

    async def add_entries(self, entries):
        for document_id, rows in entries.items():
            self._insert(self._tables.entries, document_id, tuple(rows))

    async def remove_entries(self, document_id):
        self._tables.entries.pop(document_id, None)


class MemoryCloses(Repository):
    """All but `history`, which is one query for the auditor's pack and is tested on Postgres."""

    async def lock(self, *, shared):
        pass

    async def signed_periods(self):
        return sorted(close.period_end for close in self._tables.closes.values() if close.stands)

    async def get(self, close_id):
        return self._tables.closes.get(close_id)

    async def versions(self, period_end=None):
        closes = (close for close in self._tables.closes.values() if period_end in (None, close.period_end))
        return sorted(closes, key=lambda close: (close.period_end, close.version), reverse=True)

    async def add(self, close, parts, documents):
        tables = self._tables
        self._insert(tables.closes, close.id, close)
        tables.close_parts[close.id], tables.close_documents[close.id] = dict(parts), tuple(documents)
        for stored in (tables.documents[each.document_id] for each in documents):
            tables.documents[stored.id] = replace(stored, signed_for=[*stored.signed_for, close.period_end])

    async def save(self, close, was):
        self._update(self._tables.closes, close, was)

    async def section(self, close_id, name):
        return bytearray(self._tables.close_parts.get(close_id, {}).get(name, b""))

    async def parts(self, close_id, names):
        return {
            name: part for name, part in self._tables.close_parts.get(close_id, {}).items() if name in names
        }

    async def documents(self, close_id):
        def order(each):
            return each.legal_entity_id, each.account is None, each.account, each.period_end, each.document_id

        return sorted(self._tables.close_documents.get(close_id, ()), key=order)

    async def has_file(self, file_id):
        return any(
            each.stored_file_id == file_id for own in self._tables.close_documents.values() for each in own
        )
