"""A company's books as units, with the gaps in what they tell."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from uuid import UUID

from msgspec import structs

from domain.books import findings as of_books
from domain.books.amounts import Sides, add_up
from domain.books.model import CLOSING, BookFinding, BookLine, Books, LineKind, Subtotal
from domain.books.results import RESULT_ACCOUNTS, RETAINED_EARNINGS, Unproved, YearResult, is_result
from domain.books.russian_chart import NO_TABLE, NOT_IN_TABLE, account_to_ask_for
from domain.directory.classes import ClassTable
from domain.kernel.accounts import is_within, root_of
from domain.kernel.amounts import ZERO
from domain.kernel.periods import Span, is_year_end, year_to
from domain.statements import findings
from domain.statements.findings import finding
from domain.statements.inputs import CompanyInputs
from domain.statements.terms import with_terms
from domain.statements.units import Balances, Gap, Unit, Unknown, posted, side_of
from domain.statements.views import ItemKind, Side, StatementFinding

# On these a balance in red is a debt of the other side.
_SETTLEMENTS = ("60", "62", "68", "69", "70", "71", "73", "75", "76")
_CLASSES = ClassTable()


def company_balances(books: Books, result: YearResult, inputs: CompanyInputs) -> Balances:
    """On the books' last day. With a whole chart, the units' balances add up to zero."""
    units = [*_of_outsiders(books), *_of_partners(books)]
    if no_table := books.found(NO_TABLE.code):
        return Balances(units, [replace(_from_books(books, no_table[0]), unknown=Unknown.EVERYTHING)])
    of_result = set(filter(is_result, {unit.account for unit in units}))
    units = [unit for unit in units if unit.account not in of_result]
    units, term_gaps = with_terms(units, books, inputs)
    income_and_costs, item_gaps = _of_the_result(books, result, inputs)
    units += income_and_costs + _taken_back(books.legal_entity_id, units, result.retained)

    if not books.summary.has_whole_chart:
        codes = of_books.NO_WHOLE_CHART.code, of_books.NO_REPORTS.code, of_books.OTHER_CURRENCY.code
        lacking = [_from_books(books, each) for code in codes for each in books.found(code)]
        if any(division.has_whole_chart for division in books.summary.divisions.values()):
            return Balances(units, lacking)
        return Balances(units, [replace(gap, unknown=Unknown.EVERYTHING) for gap in lacking])
    gaps = [
        *_doubted_amounts(books),
        *(_from_books(books, each) for each in books.found(NOT_IN_TABLE.code)),
        *_without_sub_accounts(books, result),
        *_without_counterparties(books),
        *term_gaps,
        *item_gaps,
    ]
    if told := _why_unproved(books, result):
        gaps.append(Gap(told, Unknown.SUB_ACCOUNT, (*RESULT_ACCOUNTS, RETAINED_EARNINGS)))
    return Balances(units, gaps)


def _why_unproved(books: Books, result: YearResult) -> StatementFinding | None:
    entity_id, day = books.legal_entity_id, books.span.end
    match result.unproved:
        case Unproved.DOES_NOT_TIE if is_year_end(day) and books.table:
            return finding(findings.OTHER_CHART_DOES_NOT_TIE, entity_id, "90", result.doubt)
        case Unproved.DOES_NOT_TIE if is_year_end(day):
            last_day = Span(day, day)
            return finding(
                findings.RESULT_DOES_NOT_TIE, entity_id, "90", result.doubt, send_for=last_day, as_card=True
            )
        case Unproved.DOES_NOT_TIE:
            return finding(findings.MONTHS_DO_NOT_TIE, entity_id, "90", result.doubt)
        case Unproved.NO_TURNOVERS:
            return finding(findings.RESULT_WITHOUT_TURNOVERS, entity_id, send_for=year_to(day))
        case Unproved.PARTLY_CLOSED:
            return finding(findings.RESULT_PARTLY_CLOSED, entity_id)
        case Unproved.LAST_YEAR_NOT_CLOSED:
            return finding(findings.RESULT_HOLDS_LAST_YEAR, entity_id)
    return None


def _finest(subtotal: Subtotal) -> str:
    """A report without sub-accounts loses nothing if the whole chart has only one in use."""
    return subtotal.hides[0] if subtotal.hides and len(subtotal.hides) == 1 else subtotal.account


def on_their_sides(
    like: Unit, debit: Decimal, credit: Decimal, *, as_printed: bool = False
) -> Iterator[Unit]:
    """A unit for each side that has a balance."""
    for side, other, amount in ((Side.DEBIT, Side.CREDIT, debit), (Side.CREDIT, Side.DEBIT, credit)):
        if amount < 0 and root_of(like.account) in _SETTLEMENTS and not as_printed:
            yield structs.replace(like, side=other, amount=-amount)
        elif amount:
            yield structs.replace(like, side=side, amount=amount)


def _of_outsiders(books: Books) -> Iterator[Unit]:
    for each in books.summary.subtotals:
        like = Unit(
            books.legal_entity_id,
            _finest(each),
            Side.DEBIT,
            ZERO,
            counterparty_name=each.counterparty_name,
            contract=each.contract,
            document_id=each.document_id,
            row_number=each.row_number,
        )
        yield from on_their_sides(like, each.debit, each.credit, as_printed=each.is_remainder)


def _of_partners(books: Books) -> Iterator[Unit]:
    finest = {each.account: _finest(each) for each in books.summary.subtotals}
    contracts: defaultdict[object, list[BookLine]] = defaultdict(list)
    for at, line in enumerate(books.lines):
        if line.counterparty_id and not line.is_off_balance:
            contracts[line.account, line.counterparty_id, line.contract or at].append(line)
    for lines in contracts.values():
        first, debit, credit = lines[0], ZERO, ZERO
        for line in lines:
            debit += line.closing_debit or ZERO
            credit += line.closing_credit or ZERO
        if first.contract:
            debit, credit = (debit - credit, ZERO) if debit > credit else (ZERO, credit - debit)
        if debit or credit:
            like = Unit(
                books.legal_entity_id,
                finest.get(first.account, first.account),
                Side.DEBIT,
                ZERO,
                first.counterparty_id,
                first.counterparty_name,
                first.contract,
                document_id=first.document_id,
                row_number=first.row_number,
            )
            yield from on_their_sides(like, debit, credit)


def _of_the_result(books: Books, result: YearResult, inputs: CompanyInputs) -> tuple[list[Unit], list[Gap]]:
    entity_id = books.legal_entity_id
    units, gaps = [], []
    rest = dict(result.balances)
    unmapped: defaultdict[str, list[Unit]] = defaultdict(list)
    for item in result.items:
        kind = inputs.kind_of(item.name)
        # An item keeps the side of its sub-account, so that 91 is the same with items and without.
        side = side_of(result.balances[item.account])
        unit = Unit(
            entity_id,
            item.account,
            side,
            item.balance if side is Side.DEBIT else -item.balance,
            item=item.name,
            item_kind=kind or ItemKind.OTHER,
            document_id=item.document_id,
            row_number=item.row_number,
        )
        units.append(unit)
        rest[item.account] -= item.balance
        if kind is None:
            unmapped[item.name].append(unit)
    for account, balance in rest.items():
        if balance:
            place = next((each for each in books.summary.subtotals if is_within(each.account, account)), None)
            document_id, row = (place.document_id, place.row_number) if place else (None, None)
            unit = Unit(
                entity_id, account, side_of(balance), abs(balance), document_id=document_id, row_number=row
            )
            units.append(unit)

    for name, own in unmapped.items():
        amount, documents = sum(abs(unit.amount) for unit in own), [unit.document_id for unit in own]
        told = finding(findings.ITEM_NOT_MAPPED, entity_id, "91", Decimal(amount), documents, item=name)
        gaps.append(Gap(told, Unknown.ITEM, [unit.account for unit in own]))
    if result.without_items:
        amount = sum(abs(result.balances[account]) for account in result.without_items)
        told = finding(
            findings.ITEMS_UNKNOWN, entity_id, "91", Decimal(amount), send_for=year_to(books.span.end)
        )
        gaps.append(Gap(told, Unknown.ITEM, result.without_items))
    return units, gaps


def _taken_back(entity_id: UUID, units: list[Unit], profit: Decimal) -> list[Unit]:
    """The year's profit comes off retained earnings, since it stands on 99 again."""
    held = [unit for unit in units if is_within(unit.account, RETAINED_EARNINGS)]
    return posted(Unit(entity_id, RETAINED_EARNINGS, Side.CREDIT, ZERO), profit, held)


def _from_books(books: Books, told: BookFinding) -> Gap:
    """The books' own finding, so that one cause has one name everywhere."""
    same = StatementFinding.model_validate(told.model_dump() | {"legal_entity_id": books.legal_entity_id})
    return Gap(same, Unknown.AMOUNT, [told.account] if told.account else None)


def _doubted_amounts(books: Books) -> Iterator[Gap]:
    """Closing balances that could not be read, or on which the reports contradict each other."""
    on_balance = [item for item in books.summary.items if not item.is_off_balance]
    unreadable = [item.account for item in on_balance if None in item.sides(CLOSING)]
    mismatched = [
        item.account
        for item in on_balance
        if item.kind is LineKind.MISMATCH and item.closing_debit != item.closing_credit
    ]
    for code, accounts in (
        (of_books.UNREADABLE.code, unreadable),
        (of_books.CHART_MISMATCH.code, mismatched),
        (of_books.REPORTS_DISAGREE.code, [item.account for item in on_balance]),
    ):
        told = {each.account: each for each in books.found(code) if each.account in accounts}
        yield from (_from_books(books, each) for each in told.values())
    leaves = [Sides(*item.sides(CLOSING)) for item in on_balance if item.is_leaf]
    if add_up(leaves).net:
        yield from (_from_books(books, each) for each in books.found(of_books.UNBALANCED.code)[-1:])


def _without_sub_accounts(books: Books, result: YearResult) -> Iterator[Gap]:
    entity_id = books.legal_entity_id
    lumps = {each.account: each for each in books.summary.subtotals if each.hides}
    flat = [account for account, each in lumps.items() if each.hides == [account]]
    flat += [
        each.account for each in books.summary.subtotals if each.account in ("90", "91") and not each.hides
    ]
    told = finding(findings.NO_SUB_ACCOUNTS, entity_id, send_for=books.span)
    for account in flat:
        if not is_result(account):
            yield Gap(told, Unknown.SUB_ACCOUNT, [account])
            yield Gap(told, Unknown.SIDE, [account])
    # 90 is zero after each month, so a chart without sub-accounts may not even list it.
    if result.unproved is Unproved.NO_SUB_ACCOUNTS:
        yield Gap(told, Unknown.SUB_ACCOUNT, (*RESULT_ACCOUNTS, RETAINED_EARNINGS))
    elif any(is_result(account) and account in (*lumps, *result.balances) for account in flat):
        yield Gap(told, Unknown.SUB_ACCOUNT, RESULT_ACCOUNTS)
    for account, each in lumps.items():
        if each.hides and account not in flat and (len(each.hides) > 1 or is_result(account)):
            hidden = ", ".join(each.hides)
            told = finding(
                findings.SUB_ACCOUNTS_HIDDEN,
                entity_id,
                account_to_ask_for(books, account),
                None,
                [each.document_id],
                send_for=books.span,
                sub_accounts=hidden,
            )
            yield Gap(
                told, Unknown.SUB_ACCOUNT, RESULT_ACCOUNTS if is_result(account) else each.hides, account
            )
            if any(is_within(account, mixed.account or "") for mixed in books.found(told.code)):
                yield Gap(told, Unknown.SIDE, each.hides)


def _without_counterparties(books: Books) -> Iterator[Gap]:
    """Taxes and wages have no counterparties, so their sides are taken as the reports print them."""
    unsplit: defaultdict[str, list[str]] = defaultdict(list)
    for each in books.summary.subtotals:
        root = root_of(each.account)
        if root in _SETTLEMENTS and not each.is_by_counterparty and _CLASSES.may_hold_debts(each.account):
            unsplit[root].append(each.account)
    for root, accounts in unsplit.items():
        told = finding(
            findings.SIDES_UNKNOWN,
            books.legal_entity_id,
            account_to_ask_for(books, root),
            send_for=books.span,
        )
        yield Gap(told, Unknown.SIDE, accounts)
