"""Which of two companies' balances toward each other cancel, and which stay."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import NamedTuple

from domain.directory.classes import (
    DEBT_CLASSES,
    ClassTable,
    SettlementClass,
    may_be_interest_payable,
    may_be_interest_receivable,
)
from domain.kernel.accounts import root_of
from domain.kernel.amounts import ZERO
from domain.reconciliation.offsets import likeliest_against_other
from domain.statements.units import Unit
from domain.statements.views import Side

_TWINS = ({"60", "62"}, {"58", "66"}, {"58", "67"})


class Cancelled(NamedTuple):
    """Each unit is split between the two."""

    # Their balances add up to zero.
    removed: list[Unit]
    left: list[Unit]


@dataclass(slots=True)
class _Open:
    """A red (negative) debit acts as a credit."""

    unit: Unit
    kind: SettlementClass
    # Debit less credit.
    left: Decimal


def cancel(ours: list[Unit], theirs: list[Unit], table: ClassTable) -> Cancelled:
    """Two companies' balances toward each other, on accounts that have a class."""
    both = ours + theirs
    classes = {table.of(unit.account) for unit in both}
    if (
        len(classes) == 1
        and SettlementClass.INVESTMENT not in classes
        and not sum(unit.balance for unit in both)
    ):
        return Cancelled(both, [])
    sides = _open_balances(ours, table), _open_balances(theirs, table)
    _cancel_in_turn(*sides)
    cancelled = Cancelled([], [])
    for each in sides[0] + sides[1]:
        left = each.left if each.unit.side is Side.DEBIT else -each.left
        for units, amount in zip(cancelled, (each.unit.amount - left, left), strict=True):
            if amount:
                units.append(each.unit.with_amount(amount))
    return cancelled


def _cancel_in_turn(ours: list[_Open], theirs: list[_Open]) -> None:
    for may_cancel in (_twins, _same_class, _interest):
        _cancel(ours, theirs, may_cancel)
    differences = dict.fromkeys(SettlementClass, ZERO)
    for each in (*ours, *theirs):
        differences[each.kind] += each.left
    for kind in likeliest_against_other(differences):
        _cancel(ours, theirs, partial(_other_against, kind))
    for own in (ours, theirs):
        _cancel(own, own, _same_class_of_debt)
        _cancel(own, own, _both_debts)


def _open_balances(units: list[Unit], table: ClassTable) -> list[_Open]:
    """Interest comes last, so that a loan takes the principal and leaves the interest for 76.03."""
    balances = [_Open(unit, table.of(unit.account) or SettlementClass.OTHER, unit.balance) for unit in units]
    return sorted(
        balances,
        key=lambda each: (
            may_be_interest_payable(each.unit.account) or may_be_interest_receivable(each.unit.account),
            each.unit.account,
            each.unit.contract or "",
            each.unit.row_number or 0,
        ),
    )


# Whether two balances may cancel. It goes by their sub-accounts and signs alone.
_Rule = Callable[[_Open, _Open], bool]


def _cancel(ours: Sequence[_Open], theirs: Sequence[_Open], may_cancel: _Rule) -> None:
    """Debits against credits, up to the smaller, wherever the rule allows."""
    if not any(one.left for one in ours):
        return
    # By sub-account and sign, so that a pair with thousands of rows costs about their number.
    queues: dict[tuple[str, bool], list[_Open]] = {}
    for other in reversed(theirs):
        if other.left:
            queues.setdefault((other.unit.account, other.left > 0), []).append(other)
    for one in ours:
        for (_, is_debit), queue in reversed(queues.items()):
            while one.left and queue and is_debit != (one.left > 0) and may_cancel(one, queue[-1]):
                other = queue[-1]
                amount = min(abs(one.left), abs(other.left)).copy_sign(one.left)
                one.left -= amount
                other.left += amount
                if not other.left:
                    queue.pop()


def _twins(one: _Open, other: _Open) -> bool:
    """These go first, so that a difference stays on the account where it arose."""
    return one.kind is other.kind and {root_of(one.unit.account), root_of(other.unit.account)} in _TWINS


def _same_class(one: _Open, other: _Open) -> bool:
    return one.kind is other.kind


def _interest(one: _Open, other: _Open) -> bool:
    due, owed = (one, other) if one.left > 0 else (other, one)
    return (
        _both_debts(one, other)
        and may_be_interest_receivable(due.unit.account)
        and may_be_interest_payable(owed.unit.account)
    )


def _other_against(kind: SettlementClass, one: _Open, other: _Open) -> bool:
    return {one.kind, other.kind} == {SettlementClass.OTHER, kind}


def _same_class_of_debt(one: _Open, other: _Open) -> bool:
    return _both_debts(one, other) and one.kind is other.kind


def _both_debts(one: _Open, other: _Open) -> bool:
    return one.kind in DEBT_CLASSES and other.kind in DEBT_CLASSES
