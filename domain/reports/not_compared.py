"""What the continuity check could not compare, and what each case would need."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from uuid import UUID

from domain.books.periods import quarter_start
from domain.model.directory import LegalEntity
from domain.model.findings import Finding, Wording
from domain.reports.books import Seam, Source
from domain.reports.cards import NotCompared

NO_PREVIOUS = Wording(
    "NO_PREVIOUS_REPORT",
    "It opens on {start}, so it needs a report on the same account that ends on {end}.",
    "Ведомость начинается {start:%d.%m.%Y}, поэтому нужна ведомость по тому же счёту по {end:%d.%m.%Y}.",
)
OTHER_FILTER = Wording(
    "FILTERS_DIFFER",
    "It needs a report that ends on {end} and has the same filter, or both without one.",
    "Нужна ведомость по {end:%d.%m.%Y} с тем же отбором либо обе без отбора.",
)
NO_SUB_ACCOUNTS = Wording(
    "NO_SUB_ACCOUNTS",
    "Either it or the report that ends on {end} has no sub-accounts. It needs both with them.",
    "В этой ведомости или в ведомости по {end:%d.%m.%Y} нет субсчетов. Нужны обе с субсчетами.",
)
IN_PART = Wording(
    "COMPARED_IN_PART",
    "Only {accounts} could be compared. The rest needs an equally wide report that ends on {end}.",
    "Сравнены только счета {accounts}. Для остальных нужна столь же полная ведомость по {end:%d.%m.%Y}.",
)
NO_START = Wording(
    "NO_START",
    "Its title gives no first day. Export it for a period.",
    "В заголовке нет даты начала. Выгрузите ведомость за период.",
)
NO_MONEY = Wording(
    "NO_ACCOUNTING_MONEY",
    "It has no amounts of the accounting ledger. Export it with БУ.",
    "В ведомости нет сумм бухгалтерского учёта. Выгрузите её с показателем БУ.",
)
NO_NEXT = Wording(
    "NO_NEXT_REPORT",
    "This account was reported to {end}, and no report on it has come for the period after.",
    "По этому счёту есть ведомость по {end:%d.%m.%Y}, а за следующий период её нет.",
)

Earlier = Mapping[tuple[UUID, date | None], list[Source]]


def not_compared(
    entities: Mapping[UUID, LegalEntity],
    sources: Sequence[Source],
    compared: Sequence[Seam],
    earlier: Earlier,
    period_end: date,
) -> list[NotCompared]:
    """In the order of `entities`. `earlier` has the counted documents by company and last day."""
    seams: defaultdict[Source, list[Seam]] = defaultdict(list)
    for seam in compared:
        seams[seam.source].append(seam)
    own: defaultdict[UUID, list[Source]] = defaultdict(list)
    for source in sources:
        own[source.legal_entity_id].append(source)

    def cases(entity: LegalEntity) -> Iterator[tuple[Source, Finding | None]]:
        for source in own[entity.id]:
            # A company owes no report for the time before it joined.
            joins = entity.member_from is not None and (source.opens_on or date.max) <= entity.member_from
            yield source, None if joins else _needs(source, seams[source], earlier)
        first = quarter_start(period_end)
        if first > date.min and entity.is_member_on(period_end):
            end = first - timedelta(days=1)
            for source in earlier.get((entity.id, end), ()):
                if source.entry_count and not any(each.covers(source.account) for each in own[entity.id]):
                    yield source, NO_NEXT(end=end)

    return [
        NotCompared(
            legal_entity_id=entity.id,
            entity_name=entity.name,
            account=source.account,
            document_id=source.id,
            file_name=source.file_name,
            needs=needs,
        )
        for entity in entities.values()
        for source, needs in cases(entity)
        if needs
    ]


def _needs(source: Source, seams: list[Seam], earlier: Earlier) -> Finding | None:
    start = source.opens_on
    if not source.tells_of_money:
        return NO_MONEY()
    if start is None or start == date.min:
        return NO_START()
    end = start - timedelta(days=1)
    if any(seam.previous.covers(source.account) for seam in seams):
        return None
    if seams:
        return IN_PART(accounts=", ".join(seam.account or "" for seam in seams), end=end)
    before = (each for each in earlier.get((source.legal_entity_id, end), ()) if each.tells_of_money)
    related = [each for each in before if source.account is None or each.touches(source.account)]
    if not related:
        return NO_PREVIOUS(start=start, end=end)
    return (
        NO_SUB_ACCOUNTS(end=end)
        if any(each.filter == source.filter for each in related)
        else OTHER_FILTER(end=end)
    )
