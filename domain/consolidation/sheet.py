"""The consolidated trial balance. Every column balances, because every company and every entry in it does."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from uuid import UUID
from weakref import WeakKeyDictionary

from domain.books.findings import in_words
from domain.books.model import Detail
from domain.consolidation.cards import (
    Adjustment,
    AdjustmentLine,
    Columns,
    CompanyShare,
    ConsolidatedAccount,
    Consolidation,
    ConsolidationRecord,
    DebitCredit,
    GroupFinding,
    GroupLine,
    Member,
)
from domain.consolidation.eliminations import Eliminated, Part, eliminate
from domain.consolidation.limits import NOT_COMPUTED
from domain.consolidation.posting import adjusted, sum_of
from domain.consolidation.scope import scope_of, top_accounts
from domain.model.findings import Wording
from domain.reconciliation.classes import SettlementClass
from domain.reconciliation.comparison import Comparison
from domain.reconciliation.members import Members
from domain.reports.books import root_of

UNRECONCILED = Wording(
    "UNRECONCILED",
    "Debts between the group's companies stay in the balances, because the two sides do not agree: "
    "debit {debit}, credit {credit}. Pairs: {pairs}.",
    "В своде остались внутригрупповые долги, по которым стороны не сходятся: дебет {debit}, кредит {credit}. "
    "Пар: {pairs}.",
)
SHARE_NOT_ELIMINATED = Wording(
    "SHARE_NOT_ELIMINATED",
    "The share of {holder} in {issuer} is named in the books of one of them only, so it stays in both the "
    "investments and the capital. Look among the unlinked counterparties on 58 and 80.",
    "Доля {holder} в {issuer} указана в учёте только одной из них, поэтому осталась и во вложениях, и в "
    "капитале. Проверьте несвязанных контрагентов на счетах 58 и 80.",
)
NO_COMPANIES = Wording(
    "NO_COMPANIES",
    "No company is included, so there is nothing to consolidate.",
    "В свод не вошла ни одна организация.",
)

_ZERO = Decimal(0)
# Neither key ever changes, and each result goes when its key does.
_OF_PAIRS: WeakKeyDictionary[Comparison, Eliminated] = WeakKeyDictionary()
_OF_GROUPS: "WeakKeyDictionary[Members, Combination]" = WeakKeyDictionary()


def combination_of(members: Members) -> "Combination":
    if members not in _OF_GROUPS:
        _OF_GROUPS[members] = Combination(members)
    return _OF_GROUPS[members]


def _eliminated(pair: Comparison) -> Eliminated:
    if pair not in _OF_PAIRS:
        a, b = pair.a, pair.b
        _OF_PAIRS[pair] = eliminate(a.id, a.quarter.toward(b.id), b.id, b.quarter.toward(a.id))
    return _OF_PAIRS[pair]


class Combination:
    """The companies added up, less their debts to each other: all but the adjustments, which cost nothing to apply."""

    def __init__(self, members: Members) -> None:
        self._span = members.span
        self._names = {side.id: side.entity.name for side in members.sides.values()}
        self._scope = scope_of(list(members.sides.values()))
        included = set(self._scope.included)
        pairs = [
            _eliminated(pair) for pair in members.pairs.values() if pair.a in included and pair.b in included
        ]
        self.removed = [part for pair in pairs for part in pair.removed]
        self.left = [part for pair in pairs for part in pair.left]
        debts = [part for part in self.left if part.kind is not SettlementClass.INVESTMENT]
        self._unreconciled = DebitCredit(
            debit=sum((part.debit for part in debts), _ZERO),
            credit=sum((part.credit for part in debts), _ZERO),
        )
        self._unreconciled_pairs = len({frozenset((part.entity_id, part.party_id)) for part in debts})
        met = set(_holdings(self.removed))
        # Capital that is not split by owner has a finding of its own.
        self._lone_shares = [
            (holder, issuer)
            for holder, issuer in dict.fromkeys(_holdings(self.left))
            if (holder, issuer) not in met
            and members.sides[issuer].quarter.books.detail("80") is Detail.BY_COUNTERPARTY
        ]
        self._printed_names: dict[str, str | None] = {}
        self._shares = self._by_account()
        self._sums = {
            account: (_sum(each.combined for each in shares), _sum(each.eliminations for each in shares))
            for account, shares in self._shares.items()
        }

    @property
    def accounts(self) -> set[str]:
        return set(self._printed_names)

    def _by_account(self) -> dict[str, list[CompanyShare]]:
        entries: defaultdict[tuple[UUID, str], list[Decimal]] = defaultdict(lambda: [_ZERO, _ZERO])
        for part in self.removed:
            entry = entries[part.entity_id, root_of(part.line.account)]
            entry[0] += part.credit
            entry[1] += part.debit
        shares: defaultdict[str, list[CompanyShare]] = defaultdict(list)
        for side in self._scope.included:
            balances: defaultdict[str, DebitCredit] = defaultdict(DebitCredit)
            for item in top_accounts(side.quarter.books):
                account = root_of(item.account)
                balances[account] += DebitCredit(
                    debit=item.closing_debit or _ZERO, credit=item.closing_credit or _ZERO
                )
                self._printed_names[account] = self._printed_names.get(account) or item.name
            for account, combined in balances.items():
                debit, credit = entries.get((side.id, account), (_ZERO, _ZERO))
                if combined.debit or combined.credit or debit or credit:
                    eliminations = DebitCredit(debit=debit, credit=credit)
                    shares[account].append(
                        CompanyShare(legal_entity_id=side.id, combined=combined, eliminations=eliminations)
                    )
        return dict(shares)

    def sheet(self, adjustments: Sequence[Adjustment], account_names: Mapping[str, str]) -> Consolidation:
        lines: defaultdict[str, list[AdjustmentLine]] = defaultdict(list)
        for adjustment in adjustments:
            for line in adjustment.lines:
                lines[root_of(line.account)].append(line)
        items = [
            self._item(
                account, account_names.get(account) or self._printed_names.get(account), lines[account]
            )
            for account in sorted({*self._shares, *lines})
        ]
        included = {side.id for side in self._scope.included}
        return Consolidation(
            period_start=self._span.start,
            period_end=self._span.end,
            currency=self._scope.currency,
            companies=[
                Member(legal_entity_id=each, name=name, is_included=each in included)
                for each, name in self._names.items()
            ],
            items=items,
            total=len(items),
            totals=Columns(
                **{name: _sum(getattr(item, name) for item in items) for name in Columns.model_fields}
            ),
            findings=[*self._scope.findings, *self._findings()],
            unreconciled=self._unreconciled,
            not_computed=[limit() for limit in NOT_COMPUTED],
        )

    def _item(self, account: str, name: str | None, lines: list[AdjustmentLine]) -> ConsolidatedAccount:
        combined, eliminations = self._sums.get(account, (DebitCredit(), DebitCredit()))
        rest = DebitCredit(
            debit=combined.debit - eliminations.credit, credit=combined.credit - eliminations.debit
        )
        return ConsolidatedAccount(
            account=account,
            name=name,
            combined=combined,
            eliminations=eliminations,
            adjustments=sum_of(lines),
            consolidated=adjusted(rest, lines),
            companies=self._shares.get(account, []),
        )

    def _findings(self) -> Iterator[GroupFinding]:
        if not self._scope.included:
            yield GroupFinding(**NO_COMPANIES().model_dump())
        for holder, issuer in self._lone_shares:
            finding = SHARE_NOT_ELIMINATED(holder=self._names[holder], issuer=self._names[issuer])
            yield GroupFinding(**finding.model_dump(), legal_entity_id=issuer)
        if self._unreconciled_pairs:
            left = self._unreconciled
            finding = UNRECONCILED(
                debit=in_words(left.debit), credit=in_words(left.credit), pairs=self._unreconciled_pairs
            )
            yield GroupFinding(**finding.model_dump())

    def entry(self, part: Part) -> GroupLine:
        """The entry that removes the part: a credit for a debit balance."""
        return self.balance(part._replace(debit=part.credit, credit=part.debit))

    def balance(self, part: Part) -> GroupLine:
        return GroupLine(
            legal_entity_id=part.entity_id,
            entity_name=self._names[part.entity_id],
            counterparty_id=part.party_id,
            counterparty_name=self._names[part.party_id],
            kind=part.kind,
            account=root_of(part.line.account),
            account_code=part.line.account,
            contract=part.line.contract,
            debit=part.debit,
            credit=part.credit,
            document_id=part.line.document_id,
            row_number=part.line.row_number,
        )

    def record(
        self, adjustments: Sequence[Adjustment], account_names: Mapping[str, str]
    ) -> ConsolidationRecord:
        return ConsolidationRecord(
            sheet=self.sheet(adjustments, account_names),
            eliminations=list(map(self.entry, self.removed)),
            unreconciled=list(map(self.balance, self.left)),
            adjustments=list(adjustments),
        )


def _holdings(parts: Iterable[Part]) -> Iterator[tuple[UUID, UUID]]:
    """Who holds a share in whom, by the holder's row or by the row of the capital."""
    for part in parts:
        if part.kind is SettlementClass.INVESTMENT:
            is_share = root_of(part.line.account) != "80"
            yield (part.entity_id, part.party_id) if is_share else (part.party_id, part.entity_id)


def _sum(amounts: Iterable[DebitCredit]) -> DebitCredit:
    return sum(amounts, DebitCredit())
