"""A report as a table, and the columns that reports share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

Item = Mapping[str, Any]
Cell = str | int | Decimal | date | None
"""None is an amount that is not known. Absent text is empty."""
Columns = Mapping[str, Callable[[Item], Cell]]


@dataclass(frozen=True)
class Sheet:
    title: str
    answer: Item
    """As the API gave it, with the items of every page."""
    columns: Columns
    notes: Sequence[str] = ()
    """What must be read with the figures: findings, and what was not checked."""
    items: Sequence[Item] | None = None
    """One for each line, where those are not the answer's own `items`."""

    def lines(self) -> list[list[Cell]]:
        items = self.answer["items"] if self.items is None else self.items
        return [[cell(item) for cell in self.columns.values()] for item in items]


def text(field: str) -> Callable[[Item], Cell]:
    return lambda item: "" if item[field] is None else item[field]


def day(field: str) -> Callable[[Item], Cell]:
    return lambda item: date.fromisoformat(item[field][:10]) if item[field] else ""


def money(*path: str) -> Callable[[Item], Cell]:
    def amount(item: Any) -> Cell:
        for field in path:
            item = item[field]
        return None if item is None else Decimal(item)

    return amount


def codes(field: str) -> Callable[[Item], Cell]:
    return lambda item: ", ".join(dict.fromkeys(finding["code"] for finding in item[field]))


def told(findings: Iterable[Item]) -> list[str]:
    return [f"{finding['code']}: {finding['message']}" for finding in findings]


def counted(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items() if count) or "none"


def account_label(account: str | None) -> str:
    return account or "whole chart"
