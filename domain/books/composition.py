"""A company's books for a period, as a pure function of its reports."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from domain.books import findings
from domain.books.amounts import NOTHING, as_figures, column_sums, currency_of, has_unknown
from domain.books.columns import Column, contradictions
from domain.books.findings import finding, sides_in_words
from domain.books.lines import Line, join_columns
from domain.books.model import BookFinding, BookSource, Coverage, Figure, LineKind, Span, Summary
from domain.books.periods import quarter_start
from domain.books.readings import Reading, Shelf, Term
from domain.books.reports import Report, all_leaves
from domain.books.timeline import Timeline, preference
from domain.books.trial_balance import trial_balance

_EXPLAIN_A_NULL = {
    wording.code
    for wording in (findings.PERIOD_GAP, findings.CANNOT_CUT, findings.DO_NOT_JOIN, findings.FILTERED)
}


@dataclass(frozen=True)
class Composition:
    summary: Summary
    lines: list[Line]
    columns: Mapping[Figure, Column]

    @property
    def money_type(self) -> str:
        """«БУ» and «Сумма» are the same money, so one name stands for all of a company's."""
        return min((line.leaf.data_type for line in self.lines if line.leaf), default="BU")


def compose(reports: Sequence[Report], start: date | None, end: date) -> Composition:
    """Without `start`, each account runs from where its own reports do. The order of `reports` does not matter."""
    reports = sorted(reports, key=preference)
    currency = _currency(reports, end)
    shelf = Shelf([report for report in reports if report.source.currency in (None, currency)])
    timelines = _timelines(shelf, Span(start, end)) if start else _timelines_as_sent(shelf, end)
    columns = _columns(shelf, timelines)
    lines = join_columns(shelf, columns)

    used = [timeline for timeline in timelines if _is_used(timeline, columns)]
    readings = (reading for timeline in used for reading in timeline.readings.values())
    sources = list(dict.fromkeys(report for reading in readings for report in reading.reports))
    has_whole_chart = any(reading.is_backbone for reading in columns[Figure.CLOSING].readings)
    found = [
        *(each for column in columns.values() for each in column.findings),
        *(each for timeline in used for each in (*timeline.findings, *_other_closings(shelf, timeline))),
        *(each for report in sources for each in _about_the_source(shelf, report)),
    ]
    found += _unexplained_nulls(shelf, lines, found)
    if start is None:
        short = (each for each in used if each.span.start > quarter_start(end))
        found += (finding(findings.PART_OF_A_QUARTER, account=each.account, span=each.span) for each in short)
    if len({line.start for line in lines}) > 1:
        found.append(finding(findings.MIXED_PERIODS))
    if not has_whole_chart:
        found.append(finding(findings.NO_WHOLE_CHART if timelines else findings.NO_REPORTS, end=end))
    for report in reports:
        if report not in shelf.reports and report.start <= end and report.end >= (start or end):
            found.append(
                finding(findings.OTHER_CURRENCY, [report], own=report.source.currency, kept=currency)
            )

    named = {document_id for each in found for document_id in each.document_ids}
    sources += [report for report in reports if report.source.id in named and report not in sources]
    loose = [line for line in lines if not line.place.party or line.report.source.filter]
    summary = Summary(
        currency=currency_of(currency, shelf.tree.chart),
        chart=shelf.tree.chart,
        has_whole_chart=has_whole_chart,
        items=trial_balance(shelf, columns, lines),
        findings=list({(each.code, each.message): each for each in found}.values()),
        sources=[_source_card(report) for report in sorted(sources, key=_by_account_and_date)],
        coverage={figure: _coverage(column, loose) for figure, column in columns.items()},
    )
    return Composition(summary, lines, columns)


def _currency(reports: Sequence[Report], end: date) -> str | None:
    """That of the latest report that states one, a whole chart before others."""
    stated = [report for report in reports if report.source.currency and report.start <= end]
    latest = max(stated, key=lambda r: (r.end, r.source.account is None, preference(r)), default=None)
    return latest.source.currency if latest else None


def _titles(shelf: Shelf, reports: list[Report]) -> list[tuple[str | None, str | None]]:
    """Each account and «Отбор»: the wider first, and the filtered last."""

    def order(title: tuple[str | None, str | None]) -> tuple[bool, int, str, str]:
        account, filter = title
        return (
            filter is not None,
            len(shelf.tree.lineage(account)) if account else 0,
            account or "",
            filter or "",
        )

    return sorted({(report.source.account, report.source.filter) for report in reports}, key=order)


def _timelines(shelf: Shelf, span: Span) -> list[Timeline]:
    inside = [report for report in shelf.reports if report.start <= span.end and report.end >= span.start]
    # A later year to date starts with the first quarter, and must not add its accounts to that quarter's books.
    ending = [report for report in inside if report.end <= span.end]
    return [Timeline(shelf, account, filter, span) for account, filter in _titles(shelf, ending or inside)]


def _timelines_as_sent(shelf: Shelf, end: date) -> list[Timeline]:
    """A part of a quarter, or a filtered report, is taken only where no wider report runs for longer."""
    timelines: list[Timeline] = []
    for title in _titles(shelf, [report for report in shelf.reports if report.end == end]):
        account, filter = title
        own = [report for report in shelf.reports if (report.source.account, report.source.filter) == title]
        start = _start_as_sent(own, end)
        wider = [
            each for each in timelines if not each.filter and shelf.tree.within(account or "", each.account)
        ]
        if wider and (filter or start > max(quarter_start(end), wider[-1].span.start)):
            continue
        timelines.append(Timeline(shelf, account, filter, Span(start, end)))
    return timelines


def _start_as_sent(reports: list[Report], end: date) -> date:
    ending = (report for report in reports if report.end == end)
    start = max(
        ending, key=lambda report: (report.source.period_quarter is not None, preference(report))
    ).start
    first = quarter_start(end)
    while start > first:
        before = [r.start for r in reports if r.end == start - timedelta(days=1) and first <= r.start < start]
        if not before:
            break
        start = min(before)
    return start


def _columns(shelf: Shelf, timelines: list[Timeline]) -> dict[Figure, Column]:
    closing = Column(shelf, Figure.CLOSING)
    columns = {
        figure: closing if figure is Figure.CLOSING else Column(shelf, figure, closing) for figure in Figure
    }
    for timeline in timelines:
        for figure in (Figure.CLOSING, Figure.OPENING, Figure.TURNOVER):
            # A filtered report may add detail to a closing balance, but its other figures never go without it.
            wanted = figure is Figure.CLOSING or _is_used(timeline, columns)
            if wanted and figure in timeline.readings:
                columns[figure].add(timeline.readings[figure])
    for column in columns.values():
        column.align_dates()
    return columns


def _is_used(timeline: Timeline, columns: Mapping[Figure, Column]) -> bool:
    if timeline.filter is None:
        return True
    closing, column = timeline.readings.get(Figure.CLOSING), columns[Figure.CLOSING]
    stands_alone = not any(each.filter is None for each in column.readings) and not column.parts
    return any(part.reading is closing for part in column.parts.values()) or stands_alone


def _other_closings(shelf: Shelf, timeline: Timeline) -> Iterator[BookFinding]:
    """June's report and the quarter's end on the same day, and only one of them is counted."""
    counted = timeline.readings.get(Figure.CLOSING)
    for report in shelf.reports:
        title = report.source.account, report.source.filter
        if counted and report.end == timeline.span.end and title == (timeline.account, None):
            other = Reading(shelf, timeline.account, (Term(report, Figure.CLOSING),), counted.start)
            yield from () if timeline.filter else contradictions(other, counted, Figure.CLOSING)


def _about_the_source(shelf: Shelf, report: Report) -> Iterator[BookFinding]:
    source = report.source
    if source.needs_check:
        yield finding(findings.NEEDS_CHECK, [report], source.account)
    if source.filter:
        yield finding(findings.FILTERED, [report], source.account)
    for account, leaves in report.leaves.items():
        if has_unknown([leaf.amounts for leaf in leaves]):
            yield finding(findings.UNREADABLE, [report], account)
    if source.account is None and not source.filter:
        on_balance = [
            leaf.amounts for leaf in all_leaves([report]) if not shelf.tree.is_off_balance(leaf.account)
        ]
        for figure, total in as_figures(column_sums(on_balance)).items():
            if total.net:
                yield finding(findings.UNBALANCED, [report], figure=figure, amounts=sides_in_words(*total))


def _unexplained_nulls(shelf: Shelf, lines: list[Line], found: list[BookFinding]) -> list[BookFinding]:
    explained = {each.account for each in found if each.code in _EXPLAIN_A_NULL}
    lacking = {(line.account, figure) for line in lines if line.lacking for figure in line.lacking}
    return [
        finding(findings.FIGURE_UNKNOWN, account=account, figure=figure)
        for account, figure in sorted(lacking)
        if not any(shelf.tree.within(account, outer) for outer in explained)
    ]


def _coverage(column: Column, loose: list[Line]) -> Coverage:
    """`loose` are the lines that stand under no counterparty, or come from a filtered report."""

    def is_unsplit(line: Line) -> bool:
        if line.report.source.filter:
            return True
        if line.leaf and line.leaf.is_empty:
            return False
        # A remainder of the turnover alone leaves the balances fully split.
        holder = None if line.kind is LineKind.ROW else column.holding(line.account)
        is_remainder = holder is not None and holder.is_by_party
        return not (is_remainder and line.sides(column.figure) == NOTHING)

    unsplit = {line.account for line in loose if column.figure not in line.lacking and is_unsplit(line)}
    unsplit |= {part.account for part in column.parts.values() if part.is_void}
    return Coverage(
        sent=[reading.account for reading in column.readings if not reading.filter],
        filtered=[reading.account for reading in column.readings if reading.filter],
        unsplit=sorted(unsplit),
    )


def _by_account_and_date(report: Report) -> tuple[str, date, date]:
    return report.source.account or "", report.end, report.start


def _source_card(report: Report) -> BookSource:
    source = report.source
    return BookSource(
        document_id=source.id,
        stored_file_id=source.stored_file_id,
        file_name=source.file_name,
        account=source.account,
        filter=source.filter,
        period_start=source.opens_on,
        period_end=report.end,
        status=source.status,
    )
