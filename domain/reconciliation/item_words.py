"""A document that two companies have not booked alike, in words."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from domain.kernel.amounts import in_words
from domain.kernel.findings import Finding, Wording, joined
from domain.reconciliation.views import ItemFacts

ONLY = Wording(
    "", "{document}: {amount} in the books of {company} only", "{document}: {amount} только в учёте {company}"
)
BOTH = Wording(
    "",
    "{document}: {a_amount} in the books of {a}, {b_amount} in those of {b}",
    "{document}: {a_amount} в учёте {a}, {b_amount} в учёте {b}",
)


def in_both_languages(items: Sequence[ItemFacts], names: Mapping[UUID, str]) -> Finding:
    """A line for each. `names` are those of the pair's two companies."""
    lines = []
    for item in items:
        company, amount = names[item.legal_entity_id], in_words(abs(item.amount))
        if item.other_amount is None:
            lines.append(ONLY(document=item.document, company=company, amount=amount))
        else:
            (other,) = (name for each, name in names.items() if each != item.legal_entity_id)
            theirs = in_words(abs(item.other_amount))
            lines.append(BOTH(document=item.document, a=company, b=other, a_amount=amount, b_amount=theirs))
    return joined(lines, "\n")
