"""The one place where a process keeps results between requests.

A key holds everything that its value is computed from, as versions or digests. So nothing is ever invalidated:
a change gives another key, and the old value is dropped when room is needed.
"""

import asyncio
from collections import ChainMap
from collections.abc import Awaitable, Callable, Hashable, Mapping
from typing import Any, TypeVar

from cachetools import LRUCache

Name = TypeVar("Name", bound=Hashable)
Value = TypeVar("Value")

_ENTRY_BYTES = 500


class Cache:
    """Bounded in bytes. A value is computed once, however many ask for it, and is shared: never change one.

    `weigh` estimates the bytes that a value keeps alive. `compute` must not wait for a database connection or
    lock, since those who wait for the value hold theirs. If it fails or is cancelled, the next caller computes.
    """

    def __init__(self, max_bytes: int) -> None:
        self._kept: LRUCache[Hashable, tuple[Any, int]] = LRUCache(max_bytes, lambda entry: entry[1])
        # Its own, and those of the caches that it is a view of.
        self._found = ChainMap(self._kept)
        self._in_work: dict[Hashable, asyncio.Future[Any]] = {}

    @property
    def bytes_used(self) -> int:
        return int(self._kept.currsize)

    def private_view(self) -> "Cache":
        """One that finds what this one holds, and holds what it computes for itself alone.

        It is for a transaction that is no snapshot, where the data may change between a key and its value, and for
        work whose steps nobody will ask for again.
        """
        reader = Cache(int(self._kept.maxsize))
        reader._found = self._found.new_child(reader._kept)
        return reader

    def put(self, key: Hashable, value: object, weight: int) -> None:
        """For a value that is at hand before anyone asks for it."""
        if (size := _ENTRY_BYTES + weight) <= self._kept.maxsize:
            self._kept[key] = value, size

    def take(self, key: Hashable) -> Any:
        """For a value that is asked for once. None if it is not kept."""
        return self._kept.pop(key, (None, 0))[0]

    async def get(
        self, key: Hashable, compute: Callable[[], Awaitable[Value]], weigh: Callable[[Value], int]
    ) -> Value:
        async def compute_one(_: list[Hashable]) -> dict[Hashable, Value]:
            return {key: await compute()}

        return (await self.get_many({key: key}, compute_one, weigh))[key]

    async def get_many(
        self,
        keys: Mapping[Name, Hashable],
        compute: Callable[[list[Name]], Awaitable[Mapping[Name, Value]]],
        weigh: Callable[[Value], int],
    ) -> dict[Name, Value]:
        """A value for each name, in their order. `compute` gets the names whose keys are not kept."""
        values: dict[Name, Value] = {}
        while len(values) < len(keys):
            missing, awaited = [], {}
            for name, key in keys.items():
                if name in values:
                    continue
                if kept := self._found.get(key):
                    values[name] = kept[0]
                elif key in self._in_work:
                    awaited[name] = self._in_work[key]
                else:
                    missing.append(name)
            if missing:
                values.update(await self._compute({name: keys[name] for name in missing}, compute, weigh))
            for name, future in awaited.items():
                await asyncio.wait([future])
                if not future.cancelled():
                    values[name] = future.result()
        return {name: values[name] for name in keys}

    async def _compute(
        self,
        keys: Mapping[Name, Hashable],
        compute: Callable[[list[Name]], Awaitable[Mapping[Name, Value]]],
        weigh: Callable[[Value], int],
    ) -> Mapping[Name, Value]:
        futures = {key: asyncio.get_running_loop().create_future() for key in keys.values()}
        self._in_work.update(futures)
        try:
            values = await compute(list(keys))
            for name, key in keys.items():
                futures[key].set_result(values[name])
                self.put(key, values[name], weigh(values[name]))
            return values
        finally:
            for key, future in futures.items():
                future.cancel()
                del self._in_work[key]
