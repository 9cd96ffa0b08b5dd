"""Part of the quarter close with two workers, beside the same with one."""

from benchmarks.figures import Series, heading, show_rate, show_ratio
from benchmarks.quarter_close import close_quarter, show_cpu
from benchmarks.workload import some_quarter_files


async def run(bench):
    requests = some_quarter_files(bench.size)
    closes = {1: [], 2: []}
    for _ in range(bench.size.closes):
        for count, done in closes.items():
            done.append(await close_quarter(bench, requests, workers=[None] * count))
    rates = {count: Series(close.rows / close.seconds for close in done) for count, done in closes.items()}
    for count, done in closes.items():
        heading(f"{count} worker(s), {done[0].rows:,} rows")
        show_rate("until the books are ready", rates[count])
        show_cpu(done)
    show_ratio("two workers against one", rates[2] / rates[1])
