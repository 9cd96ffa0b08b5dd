"""What follows from an outcome."""

from domain.model.messages import Outcome
from domain.ports.records import UnitOfWork


async def follow_up(uow: UnitOfWork, outcome: Outcome) -> None:
    """Pass it on to the people who are watching."""
    async with uow:
        await uow.outbox.announce(outcome)
        await uow.commit()
