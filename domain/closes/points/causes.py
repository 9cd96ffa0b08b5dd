"""One cause, one blocker: points with one id are joined, and a consequence goes under its cause."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from uuid import UUID

from domain.closes.blockers import Blocker
from domain.closes.codes import Effect, rule_of
from domain.closes.points.raw import Point
from domain.closes.views import Step
from domain.directory.countries import ROUBLE
from domain.directory.rates import at_rate
from domain.kernel.accounts import root_of
from domain.kernel.amounts import ZERO
from domain.kernel.findings import Finding, Wording

_ABOUT = Wording("", "{who}: {finding}", "{who}: {finding}")
_AND_MORE = Wording("", "{finding} And {count} more of this kind.", "{finding} И ещё подобных: {count}.")
_CONSEQUENCES_SHOWN = 20
_STEPS = list(Step)


def with_causes(
    points: Iterable[Point],
    names: Mapping[UUID, str],
    currencies: Mapping[UUID, str | None],
    rates: Mapping[str, Decimal],
) -> tuple[list[Blocker], dict[UUID, UUID]]:
    """The blockers, and for each point's id that of the blocker that it has gone into.

    `currencies` are those of the companies' books, and `rates` the roubles for one unit of each.
    """
    alike: defaultdict[UUID, list[Point]] = defaultdict(list)
    for point in points:
        alike[point.id].append(point)
    joined = [_joined(own, names, currencies, rates) for own in alike.values()]

    causes: defaultdict[tuple[str, UUID | None], list[Blocker]] = defaultdict(list)
    for each in joined:
        if rule_of(each.code).effect is not Effect.REMARK:
            for entity_id in {each.legal_entity_id, None}:
                causes[each.code, entity_id].append(each)
    cause_of = {each.id: _direct_cause(each, causes) for each in joined}

    consequences: defaultdict[UUID, list[Blocker]] = defaultdict(list)
    blocker_of = {}
    for each in joined:
        root = each
        while cause := cause_of[root.id]:
            root = cause
        blocker_of[each.id] = root.id
        if root is not each:
            consequences[root.id].append(each)
    roots = [each for each in joined if not cause_of[each.id]]
    return [_with_consequences(each, consequences[each.id]) for each in roots], blocker_of


def _joined(
    own: Sequence[Point],
    names: Mapping[UUID, str],
    currencies: Mapping[UUID, str | None],
    rates: Mapping[str, Decimal],
) -> Blocker:
    """It is worded, and points to its rows, as the largest of them."""
    messages = sorted({f"{each.finding.message} {each.evidence}" for each in own})
    first = max(reversed(own), key=lambda each: each.amount or ZERO)
    told = _AND_MORE(finding=first.finding, count=len(messages) - 1) if len(messages) > 1 else first.finding
    name, other_name = (
        names.get(each) if each else None for each in (first.legal_entity_id, first.other_entity_id)
    )
    unnamed = [each for each in (name, other_name) if each and each not in told.message]
    if unnamed:
        told = _ABOUT(who=" — ".join(unnamed), finding=told)
    rule, amount = rule_of(first.finding.code), _amount(own)
    accounts = {each.account for each in own}
    currency = first.currency or (currencies.get(first.legal_entity_id) if first.legal_entity_id else None)
    currency = currency if amount and currency != ROUBLE else None
    return Blocker(
        id=first.id,
        step=first.step,
        code=first.finding.code,
        message=told.message,
        message_ru=told.message_ru,
        legal_entity_id=first.legal_entity_id,
        entity_name=name,
        other_entity_id=first.other_entity_id,
        other_entity_name=other_name,
        counterparty_name=first.counterparty_name,
        estimate=first.estimate,
        account=first.account if len(accounts) == 1 else root_of(first.account or "") or None,
        file_id=first.file_id,
        document_id=first.document_id,
        row_number=first.finding.row_number,
        amount=amount,
        currency=currency,
        amount_in_roubles=at_rate(amount, rates[currency])
        if amount and currency and currency in rates
        else None,
        advice=rule.advice,
        advice_ru=rule.advice_ru,
        cause=_digest([*messages, f"{amount:.2f}" if amount else ""]),
    )


def _amount(own: Sequence[Point]) -> Decimal | None:
    """Findings on one account tell of the same money, as a closing balance and a turnover that are both off."""
    by_account: dict[str | None, Decimal] = {}
    for each in own:
        if each.amount is None:
            return None
        by_account[each.account] = max(each.amount, by_account.get(each.account, ZERO))
    return sum(by_account.values(), ZERO)


def _direct_cause(point: Blocker, causes: Mapping[tuple[str, UUID | None], list[Blocker]]) -> Blocker | None:
    companies = [each for each in (point.legal_entity_id, point.other_entity_id) if each]
    whose: Sequence[UUID | None] = companies or (None,)
    for code in rule_of(point.code).follows_from:
        for entity_id in whose:
            for cause in causes.get((code, entity_id), ()):
                if _explains(cause, point, companies):
                    return cause
    return None


def _explains(cause: Blocker, point: Blocker, companies: list[UUID]) -> bool:
    """A cause concerns no other company or account, and is not smaller. With one code, it is at an earlier step."""
    if cause.code == point.code and _STEPS.index(Step(cause.step)) >= _STEPS.index(Step(point.step)):
        return False
    if companies and cause.other_entity_id not in (None, *companies):
        return False
    if cause.account and point.account and root_of(cause.account) != root_of(point.account):
        return False
    if point.amount is None:
        return True
    # A difference that was found is not put down to a missing report: it may stay when that has come.
    if cause.amount is None:
        return cause.other_entity_id is not None
    if cause.currency == point.currency:
        return point.amount <= cause.amount
    return point.weight is not None and cause.weight is not None and point.weight <= cause.weight


def _with_consequences(cause: Blocker, consequences: list[Blocker]) -> Blocker:
    if not consequences:
        return cause
    shown = [
        Finding(code=each.code, message=each.message, message_ru=each.message_ru)
        for each in consequences[:_CONSEQUENCES_SHOWN]
    ]
    digest = _digest([cause.cause, *sorted(each.cause for each in consequences)])
    steps = [step.value for step in Step if any(each.step == step for each in consequences)]
    return cause.model_copy(update={"consequences": shown, "steps_affected": steps, "cause": digest})


def _digest(facts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(facts).encode()).hexdigest()[:32]
