"""The steps that take out what members owe each other, and their shares in each other at the nominal."""

from collections.abc import Sequence
from decimal import Decimal
from functools import partial

from domain.consolidation.cancelling import cancel
from domain.consolidation.companies import balance_of
from domain.consolidation.inputs import Inputs
from domain.consolidation.journal import Journal, debit, removing
from domain.consolidation.stakes import capital_held, holders_and_issuers, shares_held
from domain.consolidation.views import EntryKind
from domain.consolidation.working import Working, worded, working
from domain.directory.classes import SettlementClass
from domain.kernel.amounts import ZERO
from domain.kernel.findings import Wording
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
_STAYS = Wording("", "; {left} stays", "; остаётся {left}")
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
        ours = [unit for unit in journal.toward(pair.a.id, pair.b.id) if class_of(unit.account) is not _SHARE]
        theirs = [
            unit for unit in journal.toward(pair.b.id, pair.a.id) if class_of(unit.account) is not _SHARE
        ]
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
        told = worded(UNRECONCILED, debit=debits, credit=credits_, pairs=len(pairs))
        journal.block(told, sorted({unit.account for unit in in_doubt}), amount=debits + credits_)


def eliminate_shares(journal: Journal, inputs: Inputs) -> None:
    """Up to the smaller of a share's cost and the capital that names its holder, where no holding is entered."""
    for holder, issuer in holders_and_issuers(journal):
        if inputs.ownership.entered.stakes_in(issuer):
            continue
        shares, capital = shares_held(journal, holder, issuer), capital_held(journal, holder, issuer)
        cancelled = cancel(shares, capital, journal.table)
        names = {"holder": journal.name_of(holder), "issuer": journal.name_of(issuer)}
        cost, nominal = balance_of(shares), -balance_of(capital)
        how = working(
            _SHARES,
            [(_COST, cost, holder), (_CAPITAL, nominal, issuer)],
            **names,
            cost=cost,
            capital=nominal,
            amount=_debit_and_credit(cancelled.removed)[0],
            rest=_STAYS if cancelled.left else "",
            left=abs(cost - nominal),
        )
        journal.post(EntryKind.SHARES, removing(cancelled.removed), how)
        journal.left += cancelled.left
        # Capital that is not split by owner has a finding of its own.
        if issuer in journal.naming_owners and cancelled.left and not cancelled.removed:
            told, amount = worded(SHARE_NOT_ELIMINATED, **names), abs(balance_of(cancelled.left))
            journal.block(
                told, ("58.01", "80"), legal_entity_id=issuer, other_entity_id=holder, amount=amount
            )


def _is_left_by_rates(pair: Comparison, left: list[Unit]) -> bool:
    """The two agree in the contract's currency, and have taken it at different rates or rounded it differently."""
    if not left or pair.translated is None or all(_debit_and_credit(left)):
        return False
    return abs(balance_of(left) - (pair.translated.rate_difference or ZERO)) <= ROUNDING


def _post_rate_difference(journal: Journal, pair: Comparison, left: list[Unit]) -> None:
    foreign, amount = pair.a if journal.companies[pair.a.id].currency else pair.b, balance_of(left)
    how = working(
        _BY_RATES, [(_LEFT, amount, None)], a=pair.a.entity.name, b=pair.b.entity.name, amount=abs(amount)
    )
    units = [*removing(left), debit(foreign.id, GroupAccount.TRANSLATION_RESERVE, amount)]
    journal.post(EntryKind.TRANSLATION, units, how)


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
        wording, amount = ONLY_EXPLAINED, abs(balance_of(left)) if is_explained else ZERO
    if amount > resolver.tolerance_of(pair):
        a, b, reach = pair.a.entity, pair.b.entity, sorted(journal.table.debt_roots)
        told = worded(wording, a=a.name, b=b.name, amount=amount)
        journal.block(told, reach, legal_entity_id=a.id, other_entity_id=b.id, amount=amount)
        return False
    return resolver.class_mismatch(pair) is not None


def _debit_and_credit(units: Sequence[Unit]) -> tuple[Decimal, Decimal]:
    debits = balance_of([unit for unit in units if unit.balance > 0])
    return debits, debits - balance_of(units)


def _working_of_debts(pair: Comparison, entry: list[Unit], left: list[Unit]) -> Working:
    a, b = pair.a.entity, pair.b.entity
    held = removing(entry) + left
    ours, theirs = (balance_of([unit for unit in held if unit.legal_entity_id == each.id]) for each in (a, b))
    inputs = [
        (_BALANCE(company=a.name, partner=b.name), ours, a.id),
        (_BALANCE(company=b.name, partner=a.name), theirs, b.id),
    ]
    amounts = {"amount": _debit_and_credit(entry)[0], "left": sum(_debit_and_credit(left), ZERO)}
    rest = _STAYS if left else ""
    return working(
        _DEBTS, inputs, a=a.name, b=b.name, a_balance=ours, b_balance=theirs, rest=rest, **amounts
    )()
