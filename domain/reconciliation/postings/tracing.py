"""Tracing a pair's difference to postings: which cards that takes, and whether those at hand account for it all."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from uuid import UUID

from domain.directory.countries import ROUBLE
from domain.documents.account_cards.stored import StoredCard
from domain.documents.model import DocumentStatus
from domain.kernel.amounts import ZERO, in_words, total
from domain.kernel.findings import Finding, Wording, joined
from domain.reconciliation.comparison import Comparison
from domain.reconciliation.matching.entries import Movement, sales_in
from domain.reconciliation.matching.items import Item
from domain.reconciliation.matching.match import match
from domain.reconciliation.postings.arrivals import Arrivals
from domain.reconciliation.postings.evidence import DebtGroup, Evidence, change_of
from domain.reconciliation.postings.packed_rows import PackedRows, postings_of
from domain.reconciliation.postings.views import NeededCard
from domain.reconciliation.turnovers import opening_of, turnover_beyond
from domain.reconciliation.views import ExpectedItem

OTHER_CURRENCY = Wording(
    "OTHER_CURRENCY",
    "{a} keeps its books in {a_currency} and {b} in {b_currency}, so their postings cannot be compared.",
    "{a} ведёт учёт в {a_currency}, а {b} в {b_currency}, поэтому их проводки нельзя сравнить.",
)
CARDS_NEEDED = Wording(
    "CARDS_NEEDED",
    "To trace the difference, upload these account cards: {cards}.",
    "Чтобы найти причину расхождения, загрузите карточки счетов: {cards}.",
)
_ONE_CARD = Wording(
    CARDS_NEEDED.code,
    "account {account} of {legal_entity_name} for {period_start} to {period_end}",
    "счёт {account} {legal_entity_name} за {period_start:%d.%m.%Y} – {period_end:%d.%m.%Y}",
)
CARDS_DISAGREE = Wording(
    "CARDS_DISAGREE",
    "On account {account} of {company}, the debt changes by {by_cards} in the cards and by {by_books} in the trial "
    "balance. Export both again, and check that the cards name {partner} as the trial balance does.",
    "По счёту {account} {company} долг изменился на {by_cards} по карточкам и на {by_books} по ОСВ. Выгрузите "
    "оба отчёта заново и проверьте, что {partner} в них названа одинаково.",
)
CARD_NEEDS_CHECK = Wording(
    "CARD_NEEDS_CHECK",
    "The card of account {account} in «{file}» needs a check.",
    "Карточка счёта {account} из файла «{file}» требует проверки.",
)
NO_BALANCE = Wording(
    "BALANCE_UNKNOWN",
    "The trial balances do not give the pair's difference, so it is not known whether the cards are all there.",
    "По ОСВ расхождение этой пары не определено, поэтому неизвестно, все ли карточки загружены.",
)
NO_OPENING = Wording(
    "OPENING_DERIVED",
    "No trial balance gives the balances on {start}. They are worked back from the cards, and so prove nothing.",
    "Сальдо на {start:%d.%m.%Y} нет ни в одной ОСВ. Оно вычислено по карточкам и ничем не подтверждено.",
)
EARLIER = Wording(
    "OPENING_DIFFERS",
    "A difference of {amount} stood on {start} already, and no posting here clears it. Look in an earlier period.",
    "На {start:%d.%m.%Y} сальдо уже расходилось на {amount}, и эти проводки расхождения не закрывают. "
    "Ищите его в прошлых периодах.",
)
NOT_COMPARED = {
    DebtGroup.TRADE: Wording(
        "NOT_COMPARED",
        "The postings of trade and other settlements were not compared, as their cards are not all there.",
        "Проводки по торговым и прочим расчётам не сверялись: загружены не все карточки.",
    ),
    DebtGroup.FINANCE: Wording(
        "NOT_COMPARED",
        "The postings of loans and dividends were not compared, as their cards are not all there.",
        "Проводки по займам и дивидендам не сверялись: загружены не все карточки.",
    ),
}


class Trace:
    """A group of debts is compared only if both companies' cards cover it: one side alone would all look unmatched."""

    def __init__(
        self, pair: Comparison, a: Evidence, b: Evidence, expected: Sequence[ExpectedItem] = ()
    ) -> None:
        self.sides, self.span, self._expected = (a, b), a.span, expected
        self.closings = [pair.balances.a_balance, pair.balances.b_balance]
        self.difference, self._currencies = pair.balances.difference, pair.currencies
        self._is_one_currency = len(set(self._currencies)) == 1
        self._missing = {group: [*a.missing(group), *b.missing(group)] for group in DebtGroup}
        self.items: list[Item] = []
        self.compared = [group for group in DebtGroup if self._can_compare(group)]

    def _can_compare(self, group: DebtGroup) -> bool:
        # Without its trial balance nothing tells which cards a company must send, but it must have sent some.
        silent = (
            balance is None and not any(side.used.values())
            for side, balance in zip(self.sides, self.closings, strict=True)
        )
        return self._is_one_currency and not self._missing[group] and not any(silent)

    def movements(self, side: Evidence) -> list[Movement]:
        return [each for group in self.compared for each in side.movements[group]]

    def match(self, rows: Mapping[UUID, PackedRows]) -> None:
        """Fills `items`. It is the slow part, and all else is known without it."""
        movements = [*map(self.movements, self.sides), *map(self._transfers, self.sides)]
        self.items = match(*(zip(each, postings_of(each, rows), strict=True) for each in movements))

    def _transfers(self, side: Evidence) -> list[Movement]:
        compared, group_of = set(self.compared), side.group_of
        return [
            each for each in side.transfers if {group_of(each.account), group_of(each.against)} <= compared
        ]

    @cached_property
    def arrivals(self) -> Arrivals:
        return Arrivals(self.items, self.span.start, self.opening_difference or ZERO, self._expected)

    @property
    def expected(self) -> list[ExpectedItem]:
        """One that was not found may be in a card that is not there."""
        if self.opening_difference is None or not self.cards:
            return list(self._expected)
        not_found = None if self.may_lack_postings else False
        return [
            each.model_copy(update={"is_cleared": self.arrivals.has_cleared(each) or not_found})
            for each in self._expected
        ]

    @cached_property
    def cards(self) -> list[StoredCard]:
        return [
            card
            for side in self.sides
            for card in side.cards
            if any(card.document_id in side.used[group] for group in self.compared)
        ]

    @cached_property
    def unmatched_amount(self) -> Decimal | None:
        """A matched item adds up to zero, so this is also the sum of all the postings."""
        return total([each.amount for side in self.sides for each in self.movements(side)])

    @property
    def knows_opening(self) -> bool:
        return self.difference is not None and all(opening_of(side.lines) is not None for side in self.sides)

    @cached_property
    def openings(self) -> list[Decimal | None]:
        """A's and B's. Where the books do not give one, it is the closing balance less the postings."""
        return list(map(self._opening, self.sides, self.closings))

    def _opening(self, side: Evidence, closing: Decimal | None) -> Decimal | None:
        if closing is None:
            return None
        if (in_books := opening_of(side.lines)) is not None:
            return in_books
        moved = total([each.amount for each in self.movements(side)])
        return None if moved is None or len(self.compared) < len(DebtGroup) else closing - moved

    @property
    def opening_difference(self) -> Decimal | None:
        return total(self.openings) if self._is_one_currency else None

    @property
    def unexplained(self) -> Decimal | None:
        traced = total([self.opening_difference, self.unmatched_amount])
        return None if traced is None or self.difference is None else self.difference - traced

    @cached_property
    def needed(self) -> list[NeededCard]:
        """Of the groups in which the difference arose. If it arose in none, of trade whose turnovers differ."""
        wanted = [group for group in DebtGroup if self._differs_in(group)]
        if not wanted and any(
            turnover_beyond(*(side.lines_of(DebtGroup.TRADE) for side in self.sides)) or ()
        ):
            wanted = [DebtGroup.TRADE]
        if self.unexplained and not self._disagreements and not any(map(self._missing.get, wanted)):
            wanted = list(DebtGroup)
        if not self._is_one_currency:
            return []
        return list(dict.fromkeys(card for group in wanted for card in self._missing[group]))

    def _differs_in(self, group: DebtGroup) -> bool:
        lines = [line for side in self.sides for line in side.lines_of(group)]
        change = change_of(lines)
        return (total([line.balance for line in lines]) if change is None else change) != 0

    @cached_property
    def _disagreements(self) -> list[Finding]:
        return [
            CARDS_DISAGREE(
                account=each.account,
                company=side.owner.name,
                partner=side.partner.name,
                by_cards=in_words(each.by_cards),
                by_books=in_words(each.by_books),
            )
            for side, balance in zip(self.sides, self.closings, strict=True)
            for group in self.compared
            for each in side.disagreements(group)
            if balance is not None
        ]

    @property
    def may_lack_postings(self) -> bool:
        return bool(self.needed or self._disagreements) or self.difference is None

    @property
    def is_complete(self) -> bool:
        return self.knows_opening and self.unexplained == 0 and not self.may_lack_postings

    def sales(self, side: Evidence) -> Decimal | None:
        return sales_in(self.movements(side)) if DebtGroup.TRADE in self.compared else None

    def findings(self) -> Iterator[Finding]:
        (a, b), start = self.sides, self.span.start
        if not self._is_one_currency:
            ours, theirs = (each or ROUBLE for each in self._currencies)
            yield OTHER_CURRENCY(a=a.owner.name, b=b.owner.name, a_currency=ours, b_currency=theirs)
            return
        if self.needed:
            yield request_for(self.needed)
        yield from self._disagreements
        if self.difference is None:
            yield NO_BALANCE()
        elif not self.knows_opening and self.opening_difference is not None:
            yield NO_OPENING(start=start)
        if self.opening_difference and self.arrivals.left:
            yield EARLIER(start=start, amount=in_words(abs(self.arrivals.left)))
        yield from self._doubts_about_cards()

    def _doubts_about_cards(self) -> Iterator[Finding]:
        for group in DebtGroup:
            has_postings = self._missing[group] or any(side.used[group] for side in self.sides)
            if group not in self.compared and has_postings:
                yield NOT_COMPARED[group]()
        for card in self.cards:
            if card.status is DocumentStatus.NEEDS_CHECK:
                yield CARD_NEEDS_CHECK(account=card.account, file=card.file_name)


def request_for(needed: Sequence[NeededCard]) -> Finding:
    return CARDS_NEEDED(cards=joined([_ONE_CARD(**card.model_dump()) for card in needed]))
