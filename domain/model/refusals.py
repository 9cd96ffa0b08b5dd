"""Conflicts that tell the caller more than a message."""

from uuid import UUID

from domain.model.errors import Conflict
from domain.model.findings import Finding


class Replaced(Conflict):
    """A later version has replaced the document. Names the newest one."""

    def __init__(self, finding: Finding, document_id: UUID, file_id: UUID) -> None:
        super().__init__(finding)
        self.document_id = document_id
        self.file_id = file_id


class Blocker(Finding, frozen=True):
    """Something that must be dealt with before a period is signed, with whatever it concerns."""

    step: str
    legal_entity_id: UUID | None = None
    other_entity_id: UUID | None = None
    account: str | None = None
    file_id: UUID | None = None
    document_id: UUID | None = None


class Blocked(Conflict):
    """The period is not ready to be signed."""

    def __init__(self, finding: Finding, blockers: list[Blocker]) -> None:
        super().__init__(finding)
        self.blockers = blockers
