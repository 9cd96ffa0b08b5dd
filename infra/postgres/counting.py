"""Whether a document counts in the books, as a condition. A test holds it to `Document.counts`."""

from domain.model.documents import Check, DocumentStatus
from infra.postgres.schema import document

COUNTS = document.c.is_current & (
    (document.c.status == DocumentStatus.CONFIRMED)
    | ((document.c.period_check != Check.MISMATCH) & (document.c.counterparty_check != Check.MISMATCH))
)
