"""Why one side's balance toward another cannot be relied on as it stands."""

from collections.abc import Collection, Iterator
from decimal import Decimal
from uuid import UUID

from domain.books.model import BookSource
from domain.books.russian_chart import account_to_ask_for
from domain.documents.model import DocumentStatus
from domain.kernel.accounts import overlap, root_of
from domain.kernel.findings import Finding, Wording
from domain.reconciliation.sides import Position, Settlements
from domain.reconciliation.views import PairWarning

NEEDS_CHECK = Wording(
    "SOURCE_NEEDS_CHECK",
    "«{file}» needs a check and is not confirmed.",
    "Документ из файла «{file}» требует проверки и не подтверждён.",
)
FILTERED = Wording(
    "SOURCE_FILTERED",
    "«{file}» was made with a filter, so it may show only part of the balance.",
    "Отчёт «{file}» построен с отбором и может показывать только часть сальдо.",
)
NO_BREAKDOWN = Wording(
    "NO_BREAKDOWN",
    "«{file}» does not split account {account} by counterparty. Export it grouped by «Контрагенты».",
    "В отчёте «{file}» счёт {account} не развёрнут по контрагентам. Выгрузите его с группировкой «Контрагенты».",
)
UNREADABLE = Wording(
    "BALANCE_UNREADABLE",
    "A closing balance on account {account} in «{file}» could not be read.",
    "В файле «{file}» не удалось прочитать конечное сальдо по счёту {account}.",
)
DISAGREE = Wording(
    "SOURCES_DISAGREE",
    "«{file}» ends on the same date, but its balance on account {account} is not the one counted.",
    "Отчёт «{file}» на ту же дату показывает по счёту {account} не то сальдо, которое учтено.",
)
VAT_MIXED_IN = Wording(
    "VAT_NOT_SEPARATED",
    "«{file}» shows account 76 without sub-accounts, so VAT on advances could not be left out.",
    "В отчёте «{file}» счёт 76 дан без субсчетов, поэтому НДС с авансов не исключён.",
)
CLASSES_MIXED = Wording(
    "CLASSES_NOT_SEPARATED",
    "«{file}» shows account {account} without sub-accounts, so all of it counts as one kind of debt. "
    "Export it by sub-account.",
    "В отчёте «{file}» счёт {account} дан без субсчетов, поэтому весь отнесён к одному виду расчётов. "
    "Выгрузите его по субсчетам.",
)
NO_REPORT = Wording(
    "NO_MIRROR_REPORT",
    "There is no full report on account {account}.",
    "Нет полного отчёта по счёту {account}.",
)
REPORT_OWED = Wording(
    "REPORT_OWED",
    "Account {account} is not shown in full by counterparty, and it could hold a part of this debt.",
    "Счёт {account} развёрнут по контрагентам не полностью, а на нём может быть часть этой задолженности.",
)


class Doubts:
    """About one company's books. It reads nothing of any other company's."""

    def __init__(self, settlements: Settlements) -> None:
        self._own, self._books = settlements, settlements.books
        self._sources = {source.document_id: source for source in self._books.summary.sources}
        self._closing = [each for each in self._sources.values() if each.period_end == self._books.span.end]
        self._unsplit = settlements.unsplit()
        self._mismatches = [
            finding
            for finding in self._books.found("CHART_MISMATCH")
            if finding.account and settlements.table.may_hold_debts(finding.account)
        ]
        self._mismatched = {root_of(finding.account or "") for finding in self._mismatches}
        # Top-level accounts. One that disagrees with the whole chart was sent, and has its own warning.
        self.owed = sorted(set(map(root_of, settlements.owed)) - self._mismatched)
        self._has_weak_sources = any(
            each.status is DocumentStatus.NEEDS_CHECK or each.filter for each in self._sources.values()
        )
        self._is_sound = settlements.knows_balances and not (
            self._has_weak_sources or self._unsplit or self._mismatches or self.owed
        )
        # Most warnings are the same in each of the company's pairs.
        self._worded: dict[tuple[Wording, UUID | None, str | None], PairWarning] = {}

    def are_none_about(self, position: Position) -> bool:
        """True if no report is owed, and `about` finds nothing unless it is given `lacking` accounts."""
        return self._is_sound and not (position.disputed or position.accounts_used.mixed)

    def about(
        self, party_id: UUID, expected: Collection[str] = (), *, lacking: Collection[str] = ()
    ) -> list[PairWarning]:
        """The side's rows count, and so does their absence on the `expected` top-level accounts.

        `lacking` are the accounts that have no full report, and that may explain a difference.
        """
        position = self._own.toward(party_id)
        roots = {*expected, *position.accounts_used.roots}
        unsplit = [each for each in self._unsplit if root_of(each) in roots - self._mismatched]
        told = {*self._mismatched, *map(root_of, unsplit), *lacking}
        warnings = [
            *(self._of_sources(position, roots) if self._has_weak_sources else ()),
            *(
                self._of_source(source, NO_BREAKDOWN, each)
                for each in unsplit
                for source in self._on(each)[:1]
                if not source.filter
            ),
            *self._of_lines(position),
            *self._of_disagreements(party_id, position),
            *self._of_the_chart(roots),
            *(self._of_source(None, NO_REPORT, account) for account in sorted(lacking)),
            *(self._of_source(None, REPORT_OWED, root) for root in self.owed if root not in told),
        ]
        return list(dict.fromkeys(warnings))

    def _on(self, account: str) -> list[BookSource]:
        """The account's reports: unfiltered ones first, and those by account before the whole chart."""
        touching = [source for source in self._closing if overlap(source.account, account)]
        full = [source for source in touching if not source.filter] or touching
        return [source for source in full if source.account] or full

    def _of_sources(self, position: Position, roots: set[str]) -> Iterator[PairWarning]:
        relied_on = [self._sources[line.document_id] for line in position.debts]
        for source in [*relied_on, *(source for root in sorted(roots) for source in self._on(root))]:
            if source.status is DocumentStatus.NEEDS_CHECK:
                yield self._of_source(source, NEEDS_CHECK)
            if source.filter:
                yield self._of_source(source, FILTERED)

    def _of_lines(self, position: Position) -> Iterator[PairWarning]:
        for line in position.debts:
            if line.balance is None:
                yield self._of_source(self._sources[line.document_id], UNREADABLE, line.account)
            if line.account in position.accounts_used.mixed:
                wording = VAT_MIXED_IN if line.account == "76" else CLASSES_MIXED
                yield self._of_source(self._sources[line.document_id], wording, line.account)

    def _of_disagreements(self, party_id: UUID, position: Position) -> Iterator[PairWarning]:
        for finding in self._books.found("REPORTS_DISAGREE") if position.disputed else ():
            if party_id in finding.counterparty_ids and finding.account in position.disputed:
                counted = {line.document_id for line in position.debts}
                passed_over = min(reversed(finding.document_ids), key=counted.__contains__)
                yield self._of_source(self._sources[passed_over], DISAGREE, finding.account)

    def _of_the_chart(self, roots: set[str]) -> Iterator[PairWarning]:
        """Where the whole chart exceeds a report by account, the excess has no name, so it may be any pair's."""
        for finding in self._mismatches:
            if any(overlap(finding.account, each) for each in (*roots, *self._unsplit)):
                yield self._warning(finding, next(iter(finding.document_ids), None), finding.account)

    def _of_source(
        self, source: BookSource | None, wording: Wording, account: str | None = None
    ) -> PairWarning:
        document_id, file = (source.document_id, source.file_name) if source else (None, None)
        if (key := (wording, document_id, account)) not in self._worded:
            told = wording(file=file, account=account and account_to_ask_for(self._books, account))
            self._worded[key] = self._warning(told, document_id, account)
        return self._worded[key]

    def _warning(self, finding: Finding, document_id: UUID | None, account: str | None) -> PairWarning:
        account = account and account_to_ask_for(self._books, account)
        about = {"document_id": document_id, "account": account, "is_company_fault": True}
        return warning_about(self._books.legal_entity_id, finding).model_copy(update=about)


def warning_about(entity_id: UUID, finding: Finding, amount: Decimal | None = None) -> PairWarning:
    words = finding.model_dump(include={"code", "message", "message_ru"})
    return PairWarning(**words, legal_entity_id=entity_id, amount=amount)
