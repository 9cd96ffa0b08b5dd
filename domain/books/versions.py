"""Which documents a set of books depends on, and the version that they give it."""

import hashlib
from collections.abc import Iterable
from datetime import date, timedelta

from domain.books.model import Span
from domain.books.periods import quarter_of
from domain.reports.books import Source

# Raise it with any change to what `compose` gives: every stored set of books then goes stale.
_RULES = 2


def relevant(sources: Iterable[Source], span: Span) -> list[Source]:
    """Those that the books for the span depend on. Earlier ones matter only if some report starts elsewhere."""
    dated = [(each, each.opens_on or date.min, each.period_end or date.min) for each in sources]
    dated = [(each, start, end) for each, start, end in dated if each.tells_of_money and start <= span.end]
    if all(start == span.start for _, start, end in dated if end >= span.start):
        return [each for each, _, end in dated if end >= span.start]
    return [
        each for each, _, end in dated if end.year >= span.start.year or span.start - end == timedelta(days=1)
    ]


def version_of(sources: Iterable[Source]) -> str:
    """Of the relevant documents. Their rows, state and dates are all in it."""
    facts = sorted(
        f"{s.id} {s.entries_digest} {s.status} {s.opens_on} {s.period_end} {s.account} {s.currency} {s.filter}"
        for s in sources
    )
    return hashlib.sha256("\n".join((str(_RULES), *facts)).encode()).hexdigest()[:32]


def quarter_versions(sources: list[Source]) -> dict[Span, str]:
    """What the books must be of each calendar quarter in which some report of the company ends."""
    spans = {quarter_of(each.period_end) for each in sources if each.period_end and each.tells_of_money}
    return {span: version_of(relevant(sources, span)) for span in sorted(spans)}
