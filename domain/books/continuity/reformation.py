"""A report made before the reformation closes with the year's result, and the next year opens without it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from uuid import UUID

from domain.books.model import OpeningBreak
from domain.books.reports import Report
from domain.kernel.amounts import ZERO, rounding_error, total
from domain.kernel.periods import is_year_end

# By how the codes begin, in Russia and Belarus and in Kazakhstan: what the reformation empties, and where it
# puts the result. A division hands its own to the head office through 79.
_EMPTIED = {2: ("90", "91", "99"), 4: ("6", "7", "57")}
_FILLED = {2: ("84", "79"), 4: ("55", "56")}


def without_the_reformation(
    breaks: Sequence[OpeningBreak], reports: Mapping[UUID, Report]
) -> list[OpeningBreak]:
    """Those of its breaks go that together make one balanced entry. If they do not, all of them stay."""
    by_year: defaultdict[date, list[OpeningBreak]] = defaultdict(list)
    for each in breaks:
        day = reports[each.join.previous_document_id].end
        if is_year_end(day) and _may_be_of_it(each):
            by_year[day].append(each)

    explained: set[OpeningBreak] = set()
    for own in by_year.values():
        rounding = max(reports[each.join.previous_document_id].source.rounding or ZERO for each in own)
        moved = total([each.difference for each in own])
        empties = any(_is_among(each.account, _EMPTIED) for each in own)
        if empties and moved is not None and abs(moved) <= rounding_error(rounding, 2 * len(own)):
            explained.update(own)
    return [each for each in breaks if each not in explained] if explained else list(breaks)


def _may_be_of_it(each: OpeningBreak) -> bool:
    is_emptied = _is_among(each.account, _EMPTIED) and each.opening == 0
    return is_emptied or _is_among(each.account, _FILLED)


def _is_among(account: str, beginnings: Mapping[int, tuple[str, ...]]) -> bool:
    return account.startswith(beginnings.get(len(account.partition(".")[0]), ()))
