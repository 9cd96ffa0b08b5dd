"""The two sides' contracts, side by side. Each company names them in its own way."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from domain.books.model import BookLine
from domain.reconciliation.sides import balance_of
from domain.reconciliation.views import AlignedBy

# Letters that look the same in both alphabets are typed in either.
_CYRILLIC = str.maketrans("abcehkmoptxyё", "авсенкмортхуе")
_DATE = re.compile(r"\b(\d{1,2})\.(\d{1,2})\.(?:\d\d)?(\d\d)(?!\d)")
_FROM_DATE = re.compile(r"\sот\s+[«\"]?\d.*", re.IGNORECASE)
_AFTER_NUMBER_SIGN = re.compile(r"(?:№|#|\bNo?\b\.?)\s*(\S*\d\S*)")
_WITH_A_DIGIT = re.compile(r"\S*\d\S*")
_LETTERS_OR_DIGITS = re.compile(r"[^\W\d_]+|\d+")
# What a contract is for. Goods and services are one subject, since a buyer calls both a supply.
_SUBJECTS = re.compile(
    r"(?P<loan>за[её]м|займ|кредит(?!ор))|(?P<lease>аренд|лизинг)|(?P<recharge>возмещ|компенсац)"
    r"|(?P<dividends>дивиденд|участник|акционер)|(?P<supply>поставк|купл|товар|услуг|подряд)"
)


@dataclass(eq=False)
class Contract:
    """One side's lines under one name, on whatever accounts: a loan and its interest are one contract."""

    name: str | None
    lines: list[BookLine] = field(default_factory=list)

    @property
    def balance(self) -> Decimal:
        """Zero if it is not known."""
        return balance_of(self.lines) or Decimal(0)


class _Name(NamedTuple):
    """A contract's name, taken apart. Each part is empty if the name lacks it."""

    words: tuple[str, ...]
    number: tuple[str, ...]
    date: tuple[int, ...]
    subjects: frozenset[str | None]


class Aligned(NamedTuple):
    a: Contract | None
    b: Contract | None
    by: AlignedBy | None


def align(a_lines: list[BookLine], b_lines: list[BookLine]) -> list[Aligned]:
    """Every line is in exactly one row. A name or a number that two contracts of one side share aligns neither."""
    a, b = _contracts(a_lines), _contracts(b_lines)
    rows: list[Aligned] = []

    def pair_off(by: AlignedBy, key: Callable[[Contract, int], Hashable], *, ties: bool = False) -> None:
        if not (a and b):
            return
        ours, theirs = _index(a, lambda each: key(each, 1)), _index(b, lambda each: key(each, -1))
        for value, ones in ours.items():
            others = theirs.get(value, [])
            if ties or len(ones) == len(others) == 1:
                rows.extend(Aligned(one, other, by) for one, other in zip(ones, others, strict=False))
        taken = {side for row in rows for side in (row.a, row.b)}
        a[:], b[:] = ([each for each in side if each not in taken] for side in (a, b))

    pair_off(AlignedBy.NAME, lambda each, _: _read(each.name).words)
    pair_off(AlignedBy.NUMBER, lambda each, _: (name := _read(each.name)).number and (name.number, name.date))
    pair_off(AlignedBy.NUMBER, lambda each, _: _read(each.name).number)
    pair_off(AlignedBy.AMOUNT, lambda each, sign: each.balance * sign, ties=True)
    pair_off(AlignedBy.AMOUNT, _currency_amount, ties=True)
    if a and b and any(len(side) == 1 and side[0].name is None for side in (a, b)):
        return [*rows, Aligned(_together(a), _together(b), AlignedBy.TOTAL)]
    return [*rows, *(Aligned(each, None, None) for each in a), *(Aligned(None, each, None) for each in b)]


def are_unlike(ours: Sequence[str | None], theirs: Sequence[str | None]) -> bool:
    """Whether the names show that none of ours is one of theirs. «Основной договор» may be any contract."""
    a, b = [_read(name) for name in ours], [_read(name) for name in theirs]
    if all(name.subjects for name in (*a, *b)):
        our_subjects, their_subjects = ({each for name in side for each in name.subjects} for side in (a, b))
        if our_subjects.isdisjoint(their_subjects):
            return True
    if not all(name.number for name in (*a, *b)):
        return False
    # A company may number a contract in its own register, and keep its date.
    our_marks, their_marks = (
        {mark for name in side for mark in (name.number, name.date) if mark} for side in (a, b)
    )
    return our_marks.isdisjoint(their_marks)


def _contracts(lines: list[BookLine]) -> list[Contract]:
    by_name: dict[tuple[str, ...], Contract] = {}
    for line in lines:
        words = _read(line.contract).words
        by_name.setdefault(words, Contract(line.contract if words else None)).lines.append(line)
    return [by_name[words] for words in sorted(by_name)]


def _index(contracts: list[Contract], key: Callable[[Contract], Hashable]) -> dict[Hashable, list[Contract]]:
    """Those that have no key are left out."""
    index: defaultdict[Hashable, list[Contract]] = defaultdict(list)
    for contract in contracts:
        if value := key(contract):
            index[value].append(contract)
    return index


def _together(contracts: list[Contract]) -> Contract:
    name = "; ".join(each.name for each in contracts if each.name)
    return Contract(name or None, [line for each in contracts for line in each.lines])


def _words(text: str) -> tuple[str, ...]:
    """Without case, punctuation and leading zeros. «1/23» and «12/3» stay apart."""
    return tuple(
        word.lstrip("0") or "0" for word in _LETTERS_OR_DIGITS.findall(text.casefold().translate(_CYRILLIC))
    )


@lru_cache(maxsize=65536)
def _read(name: str | None) -> _Name:
    name = name or ""
    undated = _DATE.sub(" ", _FROM_DATE.sub("", name))
    numbers = _AFTER_NUMBER_SIGN.findall(undated) or _WITH_A_DIGIT.findall(undated)
    dated = _DATE.search(name)
    return _Name(
        _words(name),
        number=_words(numbers[0]) if numbers else (),
        date=tuple(map(int, dated.groups())) if dated else (),
        subjects=frozenset(found.lastgroup for found in _SUBJECTS.finditer(name.lower())),
    )


def _currency_amount(contract: Contract, sign: int) -> Decimal | None:
    """Only of a contract that is wholly in one currency."""
    in_roubles = any(line.balance and not line.currency_balance for line in contract.lines)
    if in_roubles or len({line.currency for line in contract.lines}) > 1:
        return None
    return sum((line.currency_balance or Decimal(0) for line in contract.lines), Decimal(0)) * sign
