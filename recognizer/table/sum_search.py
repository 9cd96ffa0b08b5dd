"""Splits a run of rows into trees of one height, in which each parent is the sum of its children.

Every level of such a tree repeats its root's figures, so the rows under a root of height `h` add up
to `h` times the root. A table of running totals therefore tells at once where a tree can end.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, Protocol

Vector = tuple[int, ...]

# A split pays for each oddity; the cheapest one wins, and a tie is a doubt.
ODD, _NEARLY, _CHILDLESS = 1, 900, 1000
_MOST_ENDS = 12
_STEPS_PER_ROW = 60
_WIDEST_ROUNDED_TREE = 5000


class TooTangled(Exception):
    """So many splits fit that the search would not end in reasonable time."""


class Sums(Protocol):
    def ends(self, root: int, height: int) -> Sequence[int]:
        """The positions at which the rows after `root` have added up to `height` times its figures."""


def packed(vector: Vector) -> int:
    """The figures packed into one integer, so that adding two integers adds each figure."""
    key = 0
    for figure in vector:
        key = (key << 128) + figure
    return key


class ExactSums:
    def __init__(self, vectors: Sequence[Vector]) -> None:
        self._keys = [packed(vector) for vector in vectors]
        self._running = [0, *accumulate(self._keys)]
        self._positions: dict[int, list[int]] = defaultdict(list)
        for position, total in enumerate(self._running):
            self._positions[total].append(position)

    def ends(self, root: int, height: int) -> Sequence[int]:
        positions = self._positions.get(self._running[root + 1] + height * self._keys[root], [])
        first = bisect_left(positions, root + 1 + height)
        return positions[first : first + _MOST_ENDS]

    def is_blank(self, root: int) -> bool:
        return not self._keys[root]


class SumsButOne:
    """Three of the four figures add up: someone has retyped the fourth."""

    def __init__(self, vectors: Sequence[Vector]) -> None:
        self._sums = [ExactSums([(*each[:out], *each[out + 1 : 4]) for each in vectors]) for out in range(4)]

    def ends(self, root: int, height: int) -> Sequence[int]:
        return [end for sums in self._sums if not sums.is_blank(root) for end in sums.ends(root, height)]


class RoundedSums:
    """For figures that were rounded to `step` one by one."""

    def __init__(self, vectors: Sequence[Vector], step: int) -> None:
        self._vectors, self._step = vectors, step

    def ends(self, root: int, height: int) -> Sequence[int]:
        rest = [height * figure for figure in self._vectors[root]]
        errors = []
        for end in range(root + 2, min(len(self._vectors), root + _WIDEST_ROUNDED_TREE) + 1):
            rest = [left - figure for left, figure in zip(rest, self._vectors[end - 1], strict=True)]
            error = max(map(abs, rest))
            if end > root + height and 2 * error <= self._step * (end - root - 1 + height):
                errors.append((error, end))
            elif errors:
                break
        return [end for _, end in sorted(errors)[:_MOST_ENDS]]


class Fit(NamedTuple):
    cost: int
    #: The position of a row that another split, as cheap, places differently.
    doubt: int | None = None
    #: Where the last tree of a run starts.
    start: int = 0


class Search:
    """`leaf_costs` and `parent_costs` say how odd it is for each row to be one or the other.

    With `lenient`, a row that heads no tree may stand alone, and `nearly` may offer further ends.
    """

    def __init__(
        self,
        sums: Sums,
        leaf_costs: Sequence[int],
        parent_costs: Sequence[int],
        *,
        lenient: bool = False,
        nearly: Sums | None = None,
    ) -> None:
        self._sums, self._nearly, self._lenient = sums, nearly, lenient
        self._leaves_cost = [0, *accumulate(leaf_costs)]
        self._parent_costs = parent_costs
        self._known: dict[tuple[int, int], dict[int, Fit]] = {}
        self._steps_left = _STEPS_PER_ROW * len(leaf_costs) + 10_000

    def split(self, start: int, stop: int, height: int) -> tuple[list[tuple[int, int]], int | None] | None:
        """The start and end of each tree, and a doubtful position if there is one. Raises TooTangled."""
        if not height:
            return [(at, at + 1) for at in range(start, stop)], None
        best = self._runs(start, stop, height)
        if stop not in best:
            return None
        trees, end = [], stop
        while end > start:
            trees.append((best[end].start, end))
            end = best[end].start
        return trees[::-1], best[stop].doubt

    def _runs(self, start: int, stop: int, height: int) -> dict[int, Fit]:
        """The cheapest run of trees from `start` to each position that one reaches."""
        best = {start: Fit(0)}
        furthest = start
        for at in range(start, stop):
            if at > furthest:
                break
            self._steps_left -= 1
            if not (before := best.get(at)):
                continue
            for end, tree in self._trees(at, height).items():
                cost, rival = before.cost + tree.cost, best.get(end)
                if end > stop or (rival and rival.cost < cost):
                    continue
                if rival and rival.cost == cost:
                    best[end] = rival._replace(doubt=at)
                else:
                    best[end] = Fit(cost, tree.doubt if before.doubt is None else before.doubt, at)
                    furthest = max(furthest, end)
        if self._steps_left < 0:
            raise TooTangled
        return best

    def _trees(self, root: int, height: int) -> dict[int, Fit]:
        if height == 1:
            return dict(self._find_trees(root, height))
        if (root, height) not in self._known:
            self._known[root, height] = dict(self._find_trees(root, height))
        return self._known[root, height]

    def _find_trees(self, root: int, height: int) -> Iterator[tuple[int, Fit]]:
        if self._lenient:
            yield root + 1, Fit(_CHILDLESS)
        ends = dict.fromkeys(self._sums.ends(root, height), self._parent_costs[root])
        if self._nearly and not ends:
            ends = dict.fromkeys(self._nearly.ends(root, height), _NEARLY)
        if height == 1:
            for end, cost in ends.items():
                yield end, Fit(cost + self._leaves_cost[end] - self._leaves_cost[root + 1])
        elif ends:
            below = self._runs(root + 1, max(ends), height - 1)
            for end, cost in ends.items():
                if end in below:
                    yield end, Fit(cost + below[end].cost, below[end].doubt)
