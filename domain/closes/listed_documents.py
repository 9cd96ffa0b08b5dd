"""A close's documents as people read them. A close does not record what tells a card from a trial balance."""

from collections.abc import Sequence
from dataclasses import dataclass

from domain.closes.model import SignedDocument
from domain.closes.ports import UnitOfWork


@dataclass(frozen=True)
class ListedDocument(SignedDocument):
    """A document as it was when the period was signed. Its type and filter are null if its file no longer gives it."""

    document_type: str | None
    filter: str | None


async def listed(uow: UnitOfWork, signed: Sequence[SignedDocument]) -> list[ListedDocument]:
    documents = await uow.documents.of_entities({each.legal_entity_id for each in signed})
    types = {each.id: each.document_type for each in documents}
    filters = {each.id: each.filter for each in documents}
    return [
        ListedDocument(
            **vars(each), document_type=types.get(each.document_id), filter=filters.get(each.document_id)
        )
        for each in signed
    ]
