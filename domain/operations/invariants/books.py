"""The stored books are what their documents give."""

from uuid import UUID

from domain.books.loading import Composer
from domain.books.ports import UnitOfWork
from domain.books.projection import compose_for_storing, read_stored, sources_of
from domain.books.versions import quarter_versions, relevant
from domain.kernel.findings import Wording
from domain.operations.invariants.evidence import Violation

BOOKS_DIFFER = Wording(
    "BOOKS_DIFFER",
    "The stored books for {start} to {end} are not what the documents give. `oborotka replay` rebuilds them.",
    "Сохранённая ОСВ за {start:%d.%m.%Y} – {end:%d.%m.%Y} не соответствует документам. "
    "Её пересобирает `oborotka replay`.",
)


async def check_books(uow: UnitOfWork, entity_id: UUID) -> list[Violation]:
    """In a snapshot. Books that pass for up to date must be right; stale ones are only late."""
    sources, stored = await sources_of(uow, entity_id), await uow.books.versions([entity_id])
    composer, violations = Composer(uow), []
    for span, version in quarter_versions(sources).items():
        if stored.get((entity_id, span)) == version:
            due = await compose_for_storing(composer, entity_id, sources, span)
            if due != await read_stored(uow, entity_id, span):
                file_id = relevant(sources, span)[0].stored_file_id
                violations.append(Violation(BOOKS_DIFFER(**span._asdict()), file_id))
    return violations
