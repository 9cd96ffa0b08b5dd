"""Which company has sent which account."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from uuid import UUID

from domain.model.access import User
from domain.model.cards import FileCard, Page, Window
from domain.model.files import UNFINISHED, FileStatus
from domain.model.periods import month_end
from domain.ports.reports import OpenBooks
from domain.reports.books import Source
from domain.reports.cards import Cell, CellDocument, CellStatus, Completeness, CompletenessRow, windowed
from domain.reports.periods import quarter_ending
from domain.reports.scope import entities_in_scope

_PROGRESS = list(CellStatus)


def period_before(period_end: date, ends: Iterable[date]) -> date | None:
    """The latest earlier date of the same rank, so that a stray month does not set what a quarter expects.

    A company that skipped a period altogether is still expected in the next.
    """
    rank = _rank(period_end)
    earlier = (end for end in ends if end < period_end)
    return max(earlier, key=lambda end: (min(_rank(end), rank), end), default=None)


def _rank(day: date) -> int:
    return (day == month_end(day.year, day.month)) + (quarter_ending(day) is not None)


def cells_of(sent: list[Source], expected: Iterable[str | None], *, in_work: bool) -> list[Cell]:
    """A file in work has no account yet, so it may be any of those that are missing."""
    by_account: defaultdict[str | None, list[Source]] = defaultdict(list)
    for source in sent:
        by_account[source.account].append(source)
    cells = [
        Cell(
            account=account,
            status=min((CellStatus(source.status) for source in sources), key=_PROGRESS.index),
            is_partial=all(source.filter for source in sources),
            documents=[CellDocument.model_validate(source) for source in sources],
        )
        for account, sources in by_account.items()
    ]
    # A report on 60 stands in for one on 60.01. The whole chart stands in for none: it seldom has analytics.
    whole = [source for source in sent if source.account and not source.filter]
    absent = CellStatus.IN_WORK if in_work else CellStatus.MISSING
    cells += [
        Cell(account=account, status=absent, is_partial=False, documents=[])
        for account in set(expected) - by_account.keys()
        if not any(source.covers(account) for source in whole)
    ]
    return sorted(cells, key=lambda cell: cell.account or "")


async def grid(opened: OpenBooks, user: User, period_end: date, window: Window) -> Completeness:
    async with opened as books:
        entities = await entities_in_scope(books, user)
        ends: defaultdict[UUID, list[date]] = defaultdict(list)
        for entity_id, end in await books.period_ends(entities):
            ends[entity_id].append(end)
        before = {entity_id: period_before(period_end, ends[entity_id]) for entity_id in entities}
        sources: defaultdict[tuple[UUID, date | None], list[Source]] = defaultdict(list)
        for source in await books.current(entities, {period_end, *filter(None, before.values())}):
            sources[source.legal_entity_id, source.period_end].append(source)
        files = Counter(await books.unfinished_files(user, period_end))

    rows = []
    for entity in entities.values():
        in_work = sum(files[entity.id, status] for status in UNFINISHED)
        expected = (source.account for source in sources[entity.id, before[entity.id]])
        rows.append(
            CompletenessRow(
                legal_entity_id=entity.id,
                name=entity.name,
                inn=entity.inn,
                branch=entity.branch,
                expected_from=before[entity.id],
                cells=cells_of(sources[entity.id, period_end], expected, in_work=in_work > 0),
                files_in_work=in_work,
                files_in_error=files[entity.id, FileStatus.ERROR],
            )
        )
    cells = [cell for row in rows for cell in row.cells]
    counts = Counter(cell.status for cell in cells)
    return Completeness(
        items=windowed(rows, window),
        total=len(rows),
        accounts=sorted({cell.account for cell in cells}, key=lambda account: account or ""),
        counts={status: counts[status] for status in CellStatus},
    )


async def pending_files(
    opened: OpenBooks, user: User, entity_id: UUID | None, window: Window
) -> Page[FileCard]:
    async with opened as books:
        return await books.pending_files(await entities_in_scope(books, user, entity_id), window)
