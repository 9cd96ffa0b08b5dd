"""A long list, packed so that it takes little room and a page unpacks only itself."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Generic, Self, TypeVar

from domain.kernel.shapes import Shape

T = TypeVar("T")

# Closes store blocks of this length.
BLOCK_ITEMS = 200


@dataclass(frozen=True)
class Blocks(Generic[T]):
    """Each reading gives new objects."""

    packed: Sequence[bytes]
    shape: Shape[list[T]]

    @classmethod
    def of(cls, items: Iterable[T], shape: Shape[list[T]]) -> Self:
        packed, rest = [], iter(items)
        while block := list(islice(rest, BLOCK_ITEMS)):
            packed.append(zlib.compress(shape.dump_json(block), level=1))
        return cls(packed, shape)

    @property
    def size(self) -> int:
        """In bytes, with room for the objects around the blocks."""
        return 1024 + sum(len(block) + 64 for block in self.packed)

    def between(self, start: int, stop: int) -> Iterator[T]:
        """As a slice gives them."""
        for first in range(
            start - start % BLOCK_ITEMS, min(stop, len(self.packed) * BLOCK_ITEMS), BLOCK_ITEMS
        ):
            block = self.shape.validate_json(zlib.decompress(self.packed[first // BLOCK_ITEMS]))
            yield from block[max(start - first, 0) : stop - first]
