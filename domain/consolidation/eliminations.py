"""The steps that take out what members owe each other, and their shares in each other at the nominal."""

from collections.abc import Sequence
from decimal import Decimal
from functools import partial
from uuid import UUID

from domain.consolidation.cancelling import Cancelled, cancel
from domain.consolidation.inputs import Inputs
from domain.consolidation.journal import Journal, Working, debit, removing
from domain.consolidation.stakes import capital_held, holders_and_issuers, shares_held
from domain.consolidation.views import EntryInput, EntryKind, GroupFinding
from domain.directory.classes import SettlementClass
from domain.kernel.amounts import ZERO, in_words
from domain.kernel.findings import Finding, Wording
from domain.reconciliation.comparison import Comparison
from domain.reconciliation.resolution import Resolver
from domain.reconciliation.translation import ROUNDING
from domain.reconciliation.views import PairStatus, Resolution, is_unresolved
from domain.statements.units import GroupAccount, Unit

UNRECONCILED = Wording(
    "UNRECONCILED",
    "Debts between the group's companies stay in the balances, because the two sides do not agree: "
    "debit {debit}, credit {credit}. Pairs: {pairs}. Resolve them in the reconciliation.",
    "В своде остались внутригрупповые долги, по которым стороны не сходятся: дебет {debit}, кредит {credit}. "
    "Пар: {pairs}. Разберите их в сверке.",
)
ONLY_EXPLAINED = Wording(
    "EXPLANATION_LEAVES_DEBT",
    "The difference between {a} and {b} is explained, but {amount} of their debts stays in the group's balances.",
    "Расхождение между {a} и {b} объяснено, но в своде остаётся {amount} их взаимных долгов.",
)
ADJUSTED_APART = Wording(
    "ADJUSTMENT_LEAVES_DEBT",
    "The books of {a} and {b} agree, and adjustments that name the two leave {amount} between them. "
    "If the books have been put right, remove the adjustment or give it a last period.",
    "Учёт {a} и {b} сходится, а корректировки с этой парой оставляют между ними {amount}. "
    "Если учёт уже исправлен, удалите корректировку или укажите её последний период.",
)
SHARE_NOT_ELIMINATED = Wording(
    "SHARE_NOT_ELIMINATED",
    "The share of {holder} in {issuer} is named in the books of one of them only, so it stays in both the "
    "investments and the capital. Look among the unlinked counterparties on 58 and 80.",
    "Доля {holder} в {issuer} указана в учёте только одной из них, поэтому осталась и во вложениях, и в "
    "капитале. Проверьте несвязанных контрагентов на счетах 58 и 80.",
)
_DEBTS = Wording(
    "",
    "Debit less credit, {a} shows {a_balance} toward {b}, and {b} shows {b_balance}. {amount} cancels{rest}.",
    "Дебет минус кредит: у {a} с {b} {a_balance}, у {b} {b_balance}. Взаимно погашается {amount}{rest}.",
)
_SHARES = Wording(
    "",
    "{holder} carries its share in {issuer} at {cost}, against capital of {capital} in its name. "
    "The smaller, {amount}, cancels{rest}.",
    "Доля {holder} в {issuer} учтена за {cost}, а капитал на её имя — {capital}. "
    "Погашается меньшая сумма, {amount}{rest}.",
)
_BY_RATES = Wording(
    "",
    "{a} and {b} agree, and their rates leave {amount} between their books. It goes to the translation reserve.",
    "Учёт {a} и {b} сходится, а из-за курсов между ними остаётся {amount}. Это относится на разницы от пересчёта.",
)
_LEFT = Wording("", "What is left, debit less credit", "Остаток, дебет минус кредит")
_STAYS = Wording("", "; {amount} stays", "; остаётся {amount}")
_BALANCE = Wording(
    "", "{company}: debit less credit with {partner}", "{company}: дебет минус кредит с {partner}"
)
_COST = Wording("", "The share's cost", "Стоимость доли")
_CAPITAL = Wording("", "The capital in the holder's name", "Капитал на имя участника")

_SHARE = SettlementClass.INVESTMENT


def eliminate_debts(journal: Journal, inputs: Inputs) -> None:
    resolver, class_of = inputs.reconciliation.resolver, journal.table.of
    in_doubt: list[Unit] = []
    for pair in _pairs_with_debts(journal, resolver):
        ours, theirs = journal.between(pair)
        ours = [unit for unit in ours if class_of(unit.account) is not _SHARE]
        theirs = [unit for unit in theirs if class_of(unit.account) is not _SHARE]
        if not (ours or theirs):
            continue
        cancelled = cancel(ours, theirs, journal.table)
        entry = removing(cancelled.removed)
        journal.post(EntryKind.DEBTS, entry, partial(_working_of_debts, pair, entry, cancelled.left))
        if _is_left_by_rates(pair, cancelled.left):
            _post_rate_difference(journal, pair, cancelled.left)
            continue
        journal.left += cancelled.left
        if cancelled.left and _stays_in_doubt(journal, resolver, pair, cancelled.left):
            in_doubt += cancelled.left
    if in_doubt:
        debits, credits_ = _debit_and_credit(in_doubt)
        pairs = {frozenset((unit.legal_entity_id, unit.partner_id)) for unit in in_doubt}
        finding = UNRECONCILED(debit=in_words(debits), credit=in_words(credits_), pairs=len(pairs))
        accounts = sorted({unit.account for unit in in_doubt})
        journal.block(GroupFinding(**finding.model_dump(), amount=debits + credits_), accounts)


def eliminate_shares(journal: Journal, inputs: Inputs) -> None:
    """Up to the smaller of a share's cost and the capital that names its holder, where no holding is entered."""
    for holder, issuer in holders_and_issuers(journal):
        if inputs.ownership.entered.stakes_in(issuer):
            continue
        shares, capital = shares_held(journal, holder, issuer), capital_held(journal, holder, issuer)
        cancelled = cancel(shares, capital, journal.table)
        names = journal.name_of(holder), journal.name_of(issuer)
        working = partial(_working_of_shares, *names, shares, capital, cancelled)
        journal.post(EntryKind.SHARES, removing(cancelled.removed), working)
        journal.left += cancelled.left
        # Capital that is not split by owner has a finding of its own.
        if issuer in journal.naming_owners and cancelled.left and not cancelled.removed:
            finding = SHARE_NOT_ELIMINATED(holder=names[0], issuer=names[1])
            journal.block(
                _about_pair(finding, issuer, holder, abs(_balance(cancelled.left))), ("58.01", "80")
            )


def _is_left_by_rates(pair: Comparison, left: list[Unit]) -> bool:
    """The two agree in the contract's currency, and have taken it at different rates or rounded it differently."""
    if not left or pair.translated is None or all(_debit_and_credit(left)):
        return False
    return abs(_balance(left) - (pair.translated.rate_difference or ZERO)) <= ROUNDING


def _post_rate_difference(journal: Journal, pair: Comparison, left: list[Unit]) -> None:
    foreign, amount = pair.a if journal.companies[pair.a.id].currency else pair.b, _balance(left)
    words = _BY_RATES(a=pair.a.entity.name, b=pair.b.entity.name, amount=in_words(abs(amount)))
    units = [*removing(left), debit(foreign.id, GroupAccount.TRANSLATION_RESERVE, amount)]
    journal.post(EntryKind.TRANSLATION, units, partial(Working, words, [EntryInput.of(_LEFT(), amount)]))


def _pairs_with_debts(journal: Journal, resolver: Resolver) -> list[Comparison]:
    """An adjustment may name two members whose books do not name each other."""
    pairs, known = journal.pairs(), journal.members.pairs
    for both, entered in resolver.entries.on(resolver.span.end).items():
        sides = [side for side in journal.scope.included if side.id in both] if entered.adjustments else []
        if len(sides) == 2 and (sides[0].id, sides[1].id) not in known:
            pairs.append(Comparison(sides[0], sides[1]))
    return pairs


def _stays_in_doubt(journal: Journal, resolver: Resolver, pair: Comparison, left: Sequence[Unit]) -> bool:
    """Not if the difference is within the tolerance, nor if it gets a finding of its own here."""
    resolved = resolver.resolve(pair)
    is_in_books = (pair.a.id, pair.b.id) in journal.members.pairs
    if is_in_books and is_unresolved(pair.status, resolved.resolution):
        return True
    if pair.status is PairStatus.MATCHED or not is_in_books:
        wording, amount = ADJUSTED_APART, abs(resolved.adjusted)
    else:
        is_explained = resolved.resolution is Resolution.EXPLAINED
        wording, amount = ONLY_EXPLAINED, abs(_balance(left)) if is_explained else ZERO
    if amount > resolver.tolerance_of(pair):
        finding = wording(a=pair.a.entity.name, b=pair.b.entity.name, amount=in_words(amount))
        journal.block(_about_pair(finding, pair.a.id, pair.b.id, amount), sorted(journal.table.debt_roots))
        return False
    return resolver.class_mismatch(pair) is not None


def _about_pair(finding: Finding, one: UUID, other: UUID, amount: Decimal) -> GroupFinding:
    return GroupFinding(**finding.model_dump(), legal_entity_id=one, other_entity_id=other, amount=amount)


def _balance(units: Sequence[Unit]) -> Decimal:
    return sum((unit.balance for unit in units), ZERO)


def _debit_and_credit(units: Sequence[Unit]) -> tuple[Decimal, Decimal]:
    debits = _balance([unit for unit in units if unit.balance > 0])
    return debits, debits - _balance(units)


def _working_of_debts(pair: Comparison, entry: list[Unit], left: list[Unit]) -> Working:
    a, b = pair.a.entity, pair.b.entity
    held = removing(entry) + left
    ours, theirs = (_balance([unit for unit in held if unit.legal_entity_id == each.id]) for each in (a, b))
    words = _DEBTS(
        a=a.name,
        b=b.name,
        a_balance=in_words(ours),
        b_balance=in_words(theirs),
        amount=in_words(_debit_and_credit(entry)[0]),
        rest=_STAYS(amount=in_words(sum(_debit_and_credit(left), ZERO))) if left else "",
    )
    inputs = (
        EntryInput.of(_BALANCE(company=a.name, partner=b.name), ours, a.id),
        EntryInput.of(_BALANCE(company=b.name, partner=a.name), theirs, b.id),
    )
    return Working(words, inputs)


def _working_of_shares(
    holder: str, issuer: str, shares: list[Unit], capital: list[Unit], cancelled: Cancelled
) -> Working:
    cost, nominal = _balance(shares), -_balance(capital)
    words = _SHARES(
        holder=holder,
        issuer=issuer,
        cost=in_words(cost),
        capital=in_words(nominal),
        amount=in_words(_debit_and_credit(cancelled.removed)[0]),
        rest=_STAYS(amount=in_words(abs(cost - nominal))) if cancelled.left else "",
    )
    inputs = (
        EntryInput.of(_COST(), cost, shares[0].legal_entity_id),
        EntryInput.of(_CAPITAL(), nominal, capital[0].legal_entity_id),
    )
    return Working(words, inputs)
