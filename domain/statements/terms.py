"""Which loans, deposits and reserves are long-term."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import structs

from domain.books.model import Books
from domain.books.russian_chart import account_to_ask_for
from domain.directory.classes import may_be_interest_payable
from domain.kernel.accounts import is_within, root_of
from domain.kernel.amounts import ZERO
from domain.statements import findings
from domain.statements.findings import finding
from domain.statements.inputs import CompanyInputs, loan_key
from domain.statements.units import Gap, Unit, Unknown
from domain.statements.views import Term

DATED_ACCOUNTS = ("55", "58", "67")
_BORROWED, _RESERVE, _SHARES = "67", "59", "58.01"
_INVESTMENTS = ("58", "55.03", "55.23")


def key_of(unit: Unit) -> tuple[str, str, str]:
    return loan_key(unit.account, unit.counterparty_name, unit.contract)


def with_terms(units: Sequence[Unit], books: Books, inputs: CompanyInputs) -> tuple[list[Unit], list[Gap]]:
    """What is lent is short unless its contract has a later date. What is borrowed on 67 waits for its date."""
    terms = {each.key: each.term_on(books.span.end) for each in inputs.due_dates}
    # Most units are debts of trade, so each account is looked at once.
    accounts = {
        each for each in {unit.account for unit in units} if root_of(each) in (*DATED_ACCOUNTS, _RESERVE)
    }
    dated, places = list(units), [at for at, unit in enumerate(units) if unit.account in accounts]
    investments = []
    for at in places:
        if root_of(units[at].account) != _RESERVE and (term := terms.get(key_of(units[at]))):
            dated[at] = structs.replace(units[at], term=term)
        if any(is_within(units[at].account, each) for each in _INVESTMENTS):
            investments.append(dated[at])

    lent_for_long = {key[0] for key, term in terms.items() if term is Term.LONG}
    unsplit = {each.account for each in books.summary.subtotals if not each.is_by_counterparty}
    unknown: defaultdict[tuple[str, str | None, str | None], list[Unit]] = defaultdict(list)
    for at in places:
        unit, root = dated[at], root_of(dated[at].account)
        if unit.account != root and may_be_interest_payable(unit.account):
            continue
        if root == _RESERVE:
            dated[at] = structs.replace(unit, term=_term_of_reserve(unit, investments))
            if dated[at].term is None:
                unknown[root, None, None].append(unit)
        elif unit.term is None and root == _BORROWED and unit.account not in unsplit:
            unknown[root, unit.counterparty_name or "", unit.contract].append(unit)
        elif unit.term is None and unit.account in unsplit and root in (_BORROWED, *lent_for_long):
            unknown[root, None, None].append(unit)
    return dated, [_gap(*place, own, books) for place, own in unknown.items()]


def _term_of_reserve(reserve: Unit, investments: list[Unit]) -> Term | None:
    """That of its contract, else of its counterparty's investments, else of all. None if those differ."""
    _, name, contract = key_of(reserve)
    of_counterparty = [unit for unit in investments if name and key_of(unit)[1] == name]
    of_contract = [unit for unit in of_counterparty if key_of(unit)[2] == contract]
    terms = set()
    for unit in of_contract or of_counterparty or investments:
        terms.add(Term.LONG if is_within(unit.account, _SHARES) else unit.term or Term.SHORT)
    return None if len(terms) > 1 else next(iter(terms), Term.SHORT)


def _gap(root: str, counterparty: str | None, contract: str | None, units: list[Unit], books: Books) -> Gap:
    entity_id, documents = units[0].legal_entity_id, [unit.document_id for unit in units]
    amount = sum((abs(unit.amount) for unit in units), ZERO)
    if counterparty is None:
        asked = account_to_ask_for(books, root)
        told = finding(findings.CONTRACTS_UNKNOWN, entity_id, asked, amount, documents, send_for=books.span)
    else:
        loan = ", ".join(filter(None, (counterparty, contract))) or "—"
        told = finding(findings.DUE_DATE_UNKNOWN, entity_id, root, amount, documents, loan=loan)
    return Gap(told, Unknown.TERM, [unit.account for unit in units])
