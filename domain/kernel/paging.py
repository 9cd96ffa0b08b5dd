"""Lists, a page at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, TypeVar
from uuid import UUID

from pydantic import BaseModel, Field

T = TypeVar("T")
Shown = TypeVar("Shown")


@dataclass(frozen=True)
class Window:
    limit: int = 100
    offset: int = 0
    updated_since: datetime | None = None
    """In place of `offset`, for the lists that give `Updates`."""


EVERYTHING = Window(limit=2**31)


class Page(BaseModel, Generic[T]):
    items: list[T]
    total: int


def _is_none(value: object) -> bool:
    return value is None


class Updates(Page[T], Generic[T]):
    """A page of a list that takes `updated_since`. With that, `total` counts the changes, `removed` too."""

    removed: list[UUID] | None = Field(
        default=None,
        exclude_if=_is_none,
        description="With `updated_since`: those that changed and are not in this list now, such as deleted ones.",
    )
    next_updated_since: datetime | None = Field(
        default=None, exclude_if=_is_none, description="With `updated_since`: give it in the next request."
    )


def windowed(items: Sequence[T], window: Window) -> list[T]:
    return list(items[window.offset : window.offset + window.limit])


def page_of(items: Sequence[T], window: Window) -> Page[T]:
    return Page[T](items=windowed(items, window), total=len(items))


def page_shown(items: Sequence[T], window: Window, show: Callable[[T], Shown]) -> Page[Shown]:
    """Only the window's items are passed to `show`."""
    return Page[Shown](items=list(map(show, windowed(items, window))), total=len(items))
