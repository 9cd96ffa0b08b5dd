"""A document's rows, a batch at a time."""

from collections.abc import AsyncIterator, Callable

from domain.model.errors import Conflict
from domain.model.findings import Wording
from domain.ports.reports import OpenBooks
from domain.reports.books import Source, StoredRow

CHANGED_MEANWHILE = Wording(
    "DOCUMENT_CHANGED",
    "A document of «{file}» changed while it was being read. Try again.",
    "Документ из файла «{file}» изменился во время чтения. Повторите попытку.",
)

_BATCH = 2000


async def batches_of(open_books: Callable[[], OpenBooks], source: Source) -> AsyncIterator[list[StoredRow]]:
    """No connection is held between batches, however slow the reader. Raises Conflict rather than mix versions."""
    after_row, left = -1, source.entry_count
    while left > 0:
        async with open_books() as books:
            rows = await books.rows(source, after_row, _BATCH)
        if not rows:
            raise Conflict(CHANGED_MEANWHILE(file=source.file_name))
        after_row, left = rows[-1].row_number, left - len(rows)
        yield rows
