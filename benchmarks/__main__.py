"""`python -m benchmarks [--short | --quick] [PART ...]`. Exits 1 on wrong work; a missed target is only printed."""

import argparse
import asyncio
import os
import platform
import tempfile
import time
from contextlib import ExitStack
from functools import cached_property
from importlib import import_module
from pathlib import Path

import psutil

from benchmarks.workload import FULL, QUICK, SHORT
from cli.runtime.collector import spare_the_collector
from cli.stack.services import Services

PARTS = (
    "recognition",
    "formats",
    "pages",
    "mapping",
    "quarter_close",
    "round_trips",
    "replay",
    "latency",
    "contention",
    "growth",
    "memory",
    "workers",
    "paging",
    "crowd",
    "group_reports",
    "group_growth",
    "console_pages",
    "export",
    "planted_mistakes",
    "postings",
)


class Bench(ExitStack):
    """What a part is given. The services start when first asked for, and their data goes with them."""

    def __init__(self, size, workbooks=(), services=None):
        super().__init__()
        self.size, self.workbooks = size, workbooks
        self._services = services

    @cached_property
    def services(self):
        if self._services:
            return self._services
        services = Services(Path(self.enter_context(tempfile.TemporaryDirectory(prefix="oborotka-bench-"))))
        services.start()
        self.callback(services.kill)
        return services


async def run_parts(bench, names):
    for name in names:
        part, start, stolen = import_module(f"benchmarks.{name}"), time.monotonic(), _stolen_seconds()
        print(f"\n{name}: {part.__doc__}\n  Load average {os.getloadavg()[0]:.2f}", flush=True)
        await part.run(bench)
        seconds = time.monotonic() - start
        share = (_stolen_seconds() - stolen) / seconds / os.cpu_count()
        print(
            f"  Took {seconds:.0f} s, and the host kept back {share:.0%} of the processors' time", flush=True
        )


def _stolen_seconds():
    """What a virtual machine lost to its neighbours."""
    return getattr(psutil.cpu_times(), "steal", 0)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of: {', '.join(PARTS)}; all by default")
    for flag, size, about in (
        ("--short", SHORT, "fewer rounds, quarters and stored rows"),
        ("--quick", QUICK, "tiny sizes, whose figures mean nothing"),
    ):
        parser.add_argument(flag, dest="size", action="store_const", const=size, default=FULL, help=about)
    parser.add_argument(
        "--workbook", type=Path, action="append", default=[], help="a real xlsx export to recognise too"
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no part {', '.join(unknown)}; there are {', '.join(PARTS)}")
    print(
        f"{os.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()} "
        f"{platform.machine()}, Python {platform.python_version()}. A figure is a median, then its range."
    )
    # As in a worker. The references run in this process too, and gain alike.
    for name in options.parts or PARTS:
        import_module(f"benchmarks.{name}")
    spare_the_collector()
    with Bench(options.size, options.workbook) as bench:
        asyncio.run(run_parts(bench, options.parts or PARTS))


if __name__ == "__main__":
    main()
