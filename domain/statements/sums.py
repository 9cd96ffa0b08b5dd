"""Any units as a balance sheet and a P&L."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from uuid import UUID

from domain.kernel.accounts import UNMAPPED, root_of
from domain.kernel.amounts import ZERO
from domain.statements import findings
from domain.statements.table import (
    GROUP_LINES,
    LEFT_OVER_LINES,
    NET_PROFIT,
    PROFIT_OWNERS,
    RESULT_UNALLOCATED,
    UNALLOCATED,
    Form,
    LineTable,
)
from domain.statements.units import Balances, Gap, GroupAccount, Unit, Unknown
from domain.statements.views import StatementFinding, StatementLine, Statements

IsWaived = Callable[[StatementFinding], bool]


def nothing_is_waived(_: StatementFinding) -> bool:
    return False


def statements_of(
    balances: Balances, table: LineTable, is_waived: IsWaived = nothing_is_waived, *, of_group: bool = False
) -> Statements:
    """Without comparatives. A gap that could change no line gives no finding."""
    figures = figures_of(balances.units, table)
    shown = _shown(table, figures, of_group)
    # A group has figures without one of its members. A company without books has none that a waiver could accept.
    has_figures = of_group or all(gap.unknown is not Unknown.EVERYTHING for gap in balances.gaps)
    found: list[StatementFinding] = []
    waits_for: defaultdict[str, list[int]] = defaultdict(list)
    for told, doubted in _doubts(balances.gaps, table):
        if codes := [code for code in shown if code in doubted]:
            waived = is_waived(told)
            for code in () if waived and has_figures else codes:
                waits_for[code].append(len(found))
            found.append(told.model_copy(update={"lines": codes, "is_waived": waived}))
    if UNALLOCATED in figures or RESULT_UNALLOCATED in figures:
        for each in _unallocated(balances, table):
            found.append(each.model_copy(update={"is_waived": is_waived(each)}))

    forms: dict[Form, list[StatementLine]] = {form: [] for form in Form}
    for code in shown:
        line, figure = table.lines[code], figures.get(code, ZERO)
        shown_line = StatementLine(
            code=code,
            name=line.name,
            name_en=line.name_en or line.name,
            amount=None if waits_for[code] else figure,
            provisional=figure if waits_for[code] and has_figures else None,
            waits_for=waits_for[code],
            is_total=code in table.totals,
            part_of=line.part_of,
        )
        forms[table.form_of(code)].append(shown_line)
    return Statements(
        balance_sheet=forms[Form.BALANCE_SHEET], profit_and_loss=forms[Form.PROFIT_AND_LOSS], findings=found
    )


def units_on(code: str, units: Sequence[Unit], table: LineTable) -> list[tuple[str, Unit, Decimal]]:
    """What a line or a total is the sum of: each unit with its own line, and what it adds."""
    if code == PROFIT_OWNERS:
        outsiders = units_on(GroupAccount.PROFIT_NCI, units, table)
        return units_on(NET_PROFIT, units, table) + [(line, unit, -added) for line, unit, added in outsiders]
    form, sign = table.form_of(code), table.sign_of(code)
    taken = []
    for unit in units:
        line = table.line_of(unit, form)
        if line and code in table.lineage(line):
            taken.append((line, unit, sign * unit.balance))
    return taken


def _doubts(gaps: Sequence[Gap], table: LineTable) -> Iterable[tuple[StatementFinding, set[str]]]:
    """Each finding once, with the lines that its gaps could change."""
    doubts: dict[object, tuple[StatementFinding, set[str]]] = {}
    for gap in gaps:
        told = gap.finding
        _, doubted = doubts.setdefault((told.legal_entity_id, told.message), (told, set()))
        doubted |= table.lines_in_doubt(gap)
    return doubts.values()


def figures_of(units: Sequence[Unit], table: LineTable) -> dict[str, Decimal]:
    """By line and total. Those that no unit reaches are absent."""
    # A group has units by the ten thousand, in a few hundred places.
    places: defaultdict[object, list[Unit]] = defaultdict(list)
    for unit in units:
        places[unit.account, unit.side, unit.term, unit.item_kind].append(unit)
    balances: defaultdict[str, Decimal] = defaultdict(lambda: ZERO)
    for alike in places.values():
        whole = alike[0].with_amount(sum([unit.amount for unit in alike], ZERO))
        for form in Form:
            if line := table.line_of(whole, form):
                balances[line] += whole.balance
    figures: defaultdict[str, Decimal] = defaultdict(lambda: ZERO)
    for line, balance in balances.items():
        added = table.sign_of(line) * balance
        for code in table.lineage(line):
            figures[code] += added
    figures[PROFIT_OWNERS] = figures[NET_PROFIT] - figures[GroupAccount.PROFIT_NCI]
    return dict(figures)


def _shown(table: LineTable, figures: dict[str, Decimal], of_group: bool) -> list[str]:
    hidden = {line.code for line in LEFT_OVER_LINES if not figures.get(line.code)}
    if not of_group:
        hidden |= {line.code for line in GROUP_LINES} - {line.code for line in table.own_lines}
    return [code for code in table.lines if code not in hidden]


def _unallocated(balances: Balances, table: LineTable) -> list[StatementFinding]:
    """One for each company and top-level account. Divisions' balances on 79 cancel, and give none."""
    left: defaultdict[tuple[UUID | None, str, str], list[Unit]] = defaultdict(list)
    wholly_in_doubt = {gap.finding.legal_entity_id for gap in balances.gaps if gap.accounts is None}
    for unit in balances.units:
        if unit.legal_entity_id in wholly_in_doubt:
            continue
        for form, code in ((Form.BALANCE_SHEET, UNALLOCATED), (Form.PROFIT_AND_LOSS, RESULT_UNALLOCATED)):
            # An account that no table maps has a finding of its own, and so has 90 without sub-accounts.
            is_told = root_of(unit.account) == UNMAPPED or (code != UNALLOCATED and "." not in unit.account)
            if table.line_of(unit, form) == code and not is_told:
                left[unit.legal_entity_id, root_of(unit.account), code].append(unit)
    found = []
    for (entity_id, root, code), units in left.items():
        if balance := sum(unit.balance for unit in units):
            account = units[0].account if all(unit.account == units[0].account for unit in units) else root
            documents = [unit.document_id for unit in units]
            told = findings.finding(findings.UNALLOCATED, entity_id, account, balance, documents)
            found.append(told.model_copy(update={"lines": [code]}))
    return found
