"""A replay's files, shared out among processes: mapping is Python's work, and one process has one core."""

import asyncio
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing import get_context
from multiprocessing.connection import Connection
from uuid import UUID

from cli.runtime.collector import spare_the_collector
from cli.runtime.wiring import Wiring
from domain.model.changes import MappingReport
from domain.model.errors import Outage
from domain.usecases.replay import remap_file
from infra.logs import configure_logging
from infra.settings import Settings

# Enough to hide the waits for S3 and Postgres, and few enough to leave them to the live traffic.
_AT_ONCE = 4
_MOST_PROCESSES = 4
# Fewer files would not repay the start of a process.
_FILES_A_PROCESS = 200

Tell = Callable[[MappingReport], None]


@dataclass(frozen=True)
class Remapping:
    file_ids: list[UUID]
    dry_run: bool
    compare_rows: bool

    async def run(self, wiring: Wiring, tell: Tell, processes: int | None) -> None:
        """Calls `tell` once for each file, in this process. Raises Outage."""
        usual = min(os.cpu_count() or 1, _MOST_PROCESSES, len(self.file_ids) // _FILES_A_PROCESS)
        count = max(1, min(processes or usual, len(self.file_ids)))
        # Connected before the shares begin, so that they have one client between them.
        await wiring.objects()
        own, *others = (replace(self, file_ids=self.file_ids[start::count]) for start in range(count))
        await asyncio.gather(
            *(share._run_elsewhere(wiring, tell) for share in others), own._run_here(wiring, tell)
        )

    async def _run_here(self, wiring: Wiring, tell: Tell) -> None:
        objects, remaining = await wiring.objects(), iter(self.file_ids)
        spare_the_collector()

        async def work() -> None:
            for file_id in remaining:
                tell(
                    await remap_file(
                        wiring.uow(), objects, file_id, dry_run=self.dry_run, compare_rows=self.compare_rows
                    )
                )

        await asyncio.gather(*(work() for _ in range(_AT_ONCE)))

    async def _run_elsewhere(self, wiring: Wiring, tell: Tell) -> None:
        """What the other process leaves undone, for whatever reason, is done here."""
        context, undone = get_context("spawn"), dict.fromkeys(self.file_ids)
        reports, far_end = context.Pipe(duplex=False)
        process = context.Process(target=self._serve, args=(wiring.settings, far_end), daemon=True)
        with far_end:
            process.start()
        try:
            while undone and (report := await asyncio.to_thread(_receive, reports)):
                del undone[report.file_id]
                tell(report)
        finally:
            process.kill()
            process.join()
        await replace(self, file_ids=list(undone))._run_here(wiring, tell)

    def _serve(self, settings: Settings, reports: Connection) -> None:
        """Ends by itself at its next report if the command is killed."""
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        configure_logging(settings)

        async def serve() -> None:
            async with Wiring(settings) as wiring:
                await self._run_here(wiring, reports.send)

        with suppress(Outage, BrokenPipeError):
            asyncio.run(serve())


def _receive(reports: Connection) -> MappingReport | None:
    try:
        report: MappingReport = reports.recv()
    except (EOFError, OSError):
        return None
    return report
