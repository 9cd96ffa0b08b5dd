"""The companies' books, as the reports read them."""

from collections.abc import Collection
from typing import Literal, Protocol
from uuid import UUID

from domain.books.model import Books, Span

# "group" is the lines that are linked to a company of the directory, each as its report has it.
# With "all" come the others too, added up by account and counterparty, debits and credits apart.
WhichLines = Literal["none", "group", "all"]


class Ledger(Protocol):
    """Never lacks a file that was `PROCESSED` before the call. Applies no access policy. Raises Outage.

    Do not hold a database connection while calling it: it takes its own.
    """

    async def versions(self, entity_ids: Collection[UUID], span: Span) -> dict[UUID, str]:
        """The `version` that each company's books have now. Cheap: it composes nothing."""

    async def books(
        self, entity_ids: Collection[UUID], span: Span, lines: WhichLines = "none"
    ) -> dict[UUID, Books]:
        """Of every company asked for. Those of one that sent nothing are empty."""
