"""The processor time and the memory of running processes."""

import asyncio
from contextlib import asynccontextmanager, suppress

import psutil

from benchmarks.figures import Series

MB = 10**6
_SAMPLE_SECONDS = 0.02


def cpu_seconds(pid, *, children=True):
    """With its descendants, living or ended."""
    process = psutil.Process(pid)
    if not children:
        return sum(process.cpu_times()[:2])
    total = 0
    for member in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(member.cpu_times()[:4])
    return total


def cpu_by_part(services, system):
    workers = [worker.pid for worker in system.workers if worker.pid]
    own = sum(cpu_seconds(pid, children=False) for pid in workers)
    return {
        "recognisers": sum(map(cpu_seconds, workers)) - own,
        "workers": own,
        "Postgres": cpu_seconds(services.postgres.pid),
        "API": cpu_seconds(system.api.pid),
        "Kafka": sum(cpu_seconds(broker.pid) for broker in services.kafka.brokers),
        "S3": cpu_seconds(services.s3.pid),
        "this client": cpu_seconds(psutil.Process().pid, children=False),
    }


def resident_mb(pids, *, children=True):
    processes = [psutil.Process(pid) for pid in pids]
    if children:
        processes += [child for process in processes for child in process.children(recursive=True)]
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / MB


@asynccontextmanager
async def sampling(measure, seconds=_SAMPLE_SECONDS):
    """A series that grows by `measure()` for as long as the block runs."""
    series = Series()

    async def keep_sampling():
        while True:
            series.append(measure())
            await asyncio.sleep(seconds)

    task = asyncio.create_task(keep_sampling())
    try:
        yield series
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
