"""Finding the documents that would count otherwise if they were mapped today. A signature would freeze them so."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import replace
from operator import attrgetter
from uuid import UUID

from domain.books.ports import UnitOfWork
from domain.directory.model import Directory
from domain.directory.names import normalize_name
from domain.directory.tax_numbers import digits_of
from domain.documents.effects import DirectoryChange
from domain.documents.files import StoredFile
from domain.documents.jobs.results import read_result
from domain.documents.mapping import map_result
from domain.documents.model import Document
from domain.documents.ports.objects import ObjectStore
from domain.documents.rules import CURRENT_RULES
from domain.kernel.access import found
from domain.kernel.errors import Refused

_DOCUMENT_BYTES = 5000
# What people and the other documents have decided, and mapping does not.
_DECIDED = ("status", "confirmed_by", "confirmed_at", "held_for", "is_cumulative", "warnings")
_in_the_books = attrgetter("counts", "mapped_slot", "currency", "has_money", "rounding", "entries_digest")


async def behind_the_directory(
    uow: UnitOfWork, directory: Directory, unsigned: Collection[Document]
) -> list[Document]:
    """Those whose linking anew is still queued, or was left to a replay."""
    names = [name for entity in directory.entities.values() for name in entity.names]
    keys = set(map(normalize_name, [*names, *(link.name for link in directory.links.values())]))
    inns = {digits_of(entity.inn) for entity in directory.entities.values()}
    mentions = await uow.documents.mentions(keys, inns, unsigned)
    return await asyncio.to_thread(DirectoryChange(directory, directory).outdated, mentions, unsigned)


async def behind_the_rules(
    uow: UnitOfWork, objects: ObjectStore | None, directory: Directory, documents: Collection[Document]
) -> list[Document]:
    """Those of the unsigned documents that today's rules would read otherwise, check otherwise or not count.

    One whose recognition result cannot be read is among them, since nothing shows that it would stay.
    """
    old = [document for document in documents if _has_old_rules(document)]
    behind = []
    for entity_id in dict.fromkeys(document.legal_entity_id for document in old):
        related = await uow.documents.all_of_company(entity_id)
        own = [document for document in old if document.legal_entity_id == entity_id]
        slots = {document.mapped_slot for document in own}
        # The other versions too, since today's rules may prefer one of them.
        raised = {}
        for version in related.documents.values():
            if version.mapped_slot in slots and _has_old_rules(version) and not version.is_withdrawn:
                file = related.files[version.stored_file_id]
                if today := objects and await _by_todays_rules(uow, objects, directory, file, version):
                    raised[version.id] = today
        settled = related.updated(*raised.values()).settled().documents
        behind += [each for each in own if each.id not in raised or _differ(each, settled[each.id])]
    return behind


def _has_old_rules(document: Document) -> bool:
    return document.rules_version < CURRENT_RULES and not document.signed_for


def _differ(stored: Document, today: Document) -> bool:
    checks, todays_checks = ({(c.code, c.row_number) for c in each.checks} for each in (stored, today))
    return _in_the_books(stored) != _in_the_books(today) or checks != todays_checks


async def _by_todays_rules(
    uow: UnitOfWork, objects: ObjectStore, directory: Directory, file: StoredFile, stored: Document
) -> Document | None:
    """It keeps its digest unless the rules alone change its rows: the directory may have changed as well."""
    job = found(await uow.jobs.get(stored.recognition_job_id))

    async def mapped(rules: Mapping[UUID, int]) -> Document | None:
        async def compute() -> dict[UUID, Document]:
            content = await read_result(objects, job)
            result = await asyncio.to_thread(map_result, content, file, job, directory, rules)
            return {document.id: document for document, _ in result.documents}

        key = "mapped", job.id, file.expected_period_end, directory.version, *rules.items()
        return (await uow.cache.get(key, compute, lambda each: _DOCUMENT_BYTES * len(each))).get(stored.id)

    try:
        today = await mapped({})
        if today and today.entries_digest != stored.entries_digest:
            by_its_own = await mapped({stored.id: stored.rules_version})
            if by_its_own and by_its_own.entries_digest == today.entries_digest:
                today = replace(today, entries_digest=stored.entries_digest)
    except Refused:
        return None
    return today and replace(today, **{name: getattr(stored, name) for name in _DECIDED})
