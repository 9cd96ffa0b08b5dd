import pytest

from tests.support.order_model import Run


@pytest.mark.parametrize("seed", range(6))
async def test_what_is_current_depends_on_upload_order_and_decisions_alone(office, seed):
    run = Run(office, seed, at_once=1)

    await run.complete(150)

    assert max(map(run.model.version, run.model.mapped())) > 2
    assert all(office.audit(f"DOCUMENT_{verb}") for verb in ("CONFIRM", "WITHDRAW"))
