"""The statements as the sum that they are: lines down, and companies and kinds of entries across."""

from collections import Counter, defaultdict

from domain.consolidation.presenting import effects_of
from domain.consolidation.steps import Consolidated
from domain.consolidation.views import (
    KIND_NAMES,
    EntryKind,
    Worksheet,
    WorksheetCompany,
    WorksheetKind,
    WorksheetLine,
)
from domain.kernel.amounts import ZERO
from domain.statements.table import LEFT_OVER_LINES, Form
from domain.statements.units import Unit

_LEFT_OVER = {line.code for line in LEFT_OVER_LINES}


def worksheet_of(consolidated: Consolidated) -> Worksheet:
    journal, table = consolidated.journal, consolidated.lines
    companies = [each for each in journal.companies.values() if not each.is_gone]
    posted: defaultdict[EntryKind, list[Unit]] = defaultdict(list)
    for entry in journal.entries:
        posted[entry.kind] += entry.units
    by_company = {each.id: effects_of(each.units, table) for each in companies}
    by_kind = {kind: effects_of(units, table) for kind, units in posted.items()}

    forms: dict[Form, list[WorksheetLine]] = {form: [] for form in Form}
    for code, line in table.lines.items():
        own = {each: figures[code] for each, figures in by_company.items() if code in figures}
        added = {kind: figures[code] for kind, figures in by_kind.items() if code in figures}
        if own or added or code not in _LEFT_OVER:
            combined = sum(own.values(), ZERO)
            shown = WorksheetLine(
                code=code,
                name=line.name,
                name_en=line.name_en or line.name,
                is_total=code in table.totals,
                part_of=line.part_of,
                companies=own,
                combined=combined,
                kinds=added,
                group=sum(added.values(), combined),
            )
            forms[table.form_of(code)].append(shown)
    return Worksheet(
        period_end=journal.day,
        currency=journal.scope.currency,
        companies=[
            WorksheetCompany(legal_entity_id=each.id, name=each.name, currency=each.currency)
            for each in companies
        ],
        kinds=[
            WorksheetKind(kind=kind, name=KIND_NAMES[kind].en, name_ru=KIND_NAMES[kind].ru, entries=count)
            for kind, count in Counter(entry.kind for entry in journal.entries).items()
        ],
        balance_sheet=forms[Form.BALANCE_SHEET],
        profit_and_loss=forms[Form.PROFIT_AND_LOSS],
    )
