"""The short runs. `make chaos` is the long one."""

from tests.chaos.run import Options, run_chaos


async def test_nothing_is_lost_or_doubled_under_faults():
    faults = ["kill_api", "kill_services", "freeze_worker", "kill_kafka", "remove_worker", "kill_worker"]

    result = await run_chaos(Options(seed=1, files=60, faults=faults))

    assert result.violations == []
    for figure in (
        "deleted",
        "confirmed",
        "dead letters",
        "of them unanswered",
        "swallowed requests sent again",
    ):
        assert result.figures[figure], f"the run was too gentle: {result.figures}"


async def test_harness_fails_workers_that_commit_before_they_work():
    options = Options(seed=1, files=12, faults=["kill_workers_in_outage"], without="commit-after-work")

    result = await run_chaos(options)

    assert any(violation.startswith("lost message") for violation in result.violations), result
