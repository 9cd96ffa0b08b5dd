"""The opening balances that are not the closing ones before them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from datetime import timedelta
from uuid import UUID

from domain.books.continuity.reformation import without_the_reformation
from domain.books.model import CLOSING, OPENING, Join, OpeningBreak, Openings
from domain.books.period_rows import from_day
from domain.books.report_sums import ReportSet, ReportSum, Term, sum_of_leaves, unequal_balances
from domain.books.reports import Leaf, Report
from domain.kernel.accounts import is_within, root_of
from domain.kernel.amounts import total


def check_openings(joins: Sequence[Join], reports: Mapping[UUID, Report]) -> Openings:
    """A join is not compared if one report is on a sub-account and the other has the account in one lump."""
    compared: list[Join] = []
    breaks: list[OpeningBreak] = []
    for join in joins:
        report, previous = reports[join.document_id], reports[join.previous_document_id]
        if report.start <= previous.end:
            if (later_part := from_day(report, previous.end + timedelta(days=1))) is None:
                continue
            report = later_part
        both = ReportSet([previous, report])
        if join.account and not (both.covers(report, join.account) and both.covers(previous, join.account)):
            continue
        compared.append(join)
        opening = ReportSum(both, join.account, (Term(report, OPENING),))
        closing = ReportSum(both, join.account, (Term(previous, CLOSING),))
        for gap, parties in unequal_balances(opening, closing):
            openings, closings = gap.leaves_by_party(report), gap.leaves_by_party(previous)
            for party in parties:
                breaks.append(
                    _break(join, gap.account, party, openings.get(party, []), closings.get(party, []))
                )
    return Openings(compared=compared, breaks=without_the_reformation(_once_each(breaks, reports), reports))


def _break(
    join: Join, account: str, party: Hashable, opening: list[Leaf], closing: list[Leaf]
) -> OpeningBreak:
    # Today's spelling comes first.
    named = (opening or closing)[0].place.party if party else None
    return OpeningBreak(
        join=join,
        account=account,
        counterparty_name=named.name if named else None,
        counterparty_id=UUID(named.entity_id) if named and named.entity_id else None,
        previous_closing=sum_of_leaves(closing, CLOSING).net,
        previous_row_number=_first_row(closing, of_party=named is not None),
        opening=sum_of_leaves(opening, OPENING).net,
        row_number=_first_row(opening, of_party=named is not None),
    )


def _first_row(leaves: list[Leaf], *, of_party: bool) -> int | None:
    """The counterparty's own row, or else the account's."""
    rows = []
    for leaf in leaves:
        party = leaf.place.party
        rows.append(party.row_number if party and of_party else leaf.place.account_row or leaf.row_number)
    return min(rows, default=None)


def _once_each(breaks: Iterable[OpeningBreak], reports: Mapping[UUID, Report]) -> list[OpeningBreak]:
    """Reports that overlap show the same break. It is left out where finer ones from another report add up to it."""

    def finest_first(each: OpeningBreak) -> tuple[bool, int, bool, bool]:
        source = reports[each.join.document_id].source
        return each.counterparty_name is None, -len(each.account), source.account is None, source.needs_check

    kept: list[OpeningBreak] = []
    # By date, account and counterparty; under None for the last, those of every counterparty.
    finer: defaultdict[object, list[OpeningBreak]] = defaultdict(list)
    for each in sorted(breaks, key=finest_first):
        place = reports[each.join.previous_document_id].end, root_of(each.account)
        differences = [
            other.difference
            for other in finer[place, each.counterparty_name]
            if other.join != each.join and is_within(other.account, each.account)
        ]
        if total(differences) != each.difference:
            kept.append(each)
            for name in {each.counterparty_name, None}:
                finer[place, name].append(each)
    return kept
