"""The journal as its routes give it, and as a close records it."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from uuid import UUID

from domain.consolidation.journal import Entry, Journal, as_posted
from domain.consolidation.steps import Consolidated
from domain.consolidation.views import OF_PAIRS, ConsolidationRecord, EntryLine, GroupEntry, GroupLine
from domain.directory.classes import SettlementClass
from domain.kernel.accounts import root_of
from domain.kernel.amounts import ZERO
from domain.statements.sums import figures_of
from domain.statements.table import LineTable
from domain.statements.units import Unit
from domain.statements.views import Side

_NO_DOCUMENT = UUID(int=0)


def record_of(consolidated: Consolidated, account_names: Mapping[str, str]) -> ConsolidationRecord:
    journal = consolidated.journal
    return ConsolidationRecord(
        trial_balance=consolidated.sums.trial_balance(account_names),
        eliminations=[removal_shown(journal, unit) for unit in removals(journal)],
        unreconciled=[balance_shown(journal, unit) for unit in journal.left],
        adjustments=consolidated.adjustments,
        other_entries=[
            entry_shown(consolidated, number, entry)
            for number, entry in enumerate(journal.entries, 1)
            if entry.kind not in OF_PAIRS
        ],
    )


def entry_shown(consolidated: Consolidated, number: int, entry: Entry) -> GroupEntry:
    journal = consolidated.journal
    working, lines = entry.working(), [_line(journal, unit) for unit in entry.units]
    return GroupEntry(
        number=number,
        kind=entry.kind,
        amount=sum((line.debit for line in lines), ZERO),
        working=working.words.message,
        working_ru=working.words.russian,
        inputs=working.inputs,
        adjustment_id=entry.adjustment_id,
        explanation_id=entry.explanation_id,
        lines=lines,
        effects=effects_of(entry.units, consolidated.lines),
    )


def effects_of(units: Sequence[Unit], table: LineTable) -> dict[str, Decimal]:
    return {code: amount for code, amount in figures_of(units, table).items() if amount}


def removals(journal: Journal) -> list[Unit]:
    """The lines of the entries that eliminate balances between two members."""
    return [unit for entry in journal.entries if entry.kind in OF_PAIRS for unit in entry.units]


def removal_shown(journal: Journal, unit: Unit) -> GroupLine:
    """A credit for a debit balance."""
    return _group_line(journal, unit, *as_posted(unit))


def balance_shown(journal: Journal, unit: Unit) -> GroupLine:
    amounts = (unit.amount, ZERO) if unit.side is Side.DEBIT else (ZERO, unit.amount)
    return _group_line(journal, unit, *amounts)


def _line(journal: Journal, unit: Unit) -> EntryLine:
    """A company that left the group before this year has no name here."""
    own, partner = (
        (journal.members.sides.get(each) or journal.companies.get(each)) if each else None
        for each in (unit.legal_entity_id, unit.partner_id)
    )
    debit, credit = as_posted(unit)
    return EntryLine(
        account=unit.account,
        debit=debit,
        credit=credit,
        side=unit.side,
        legal_entity_id=unit.legal_entity_id,
        entity_name=own.entity.name if own else None,
        counterparty_id=unit.partner_id,
        counterparty_name=partner.entity.name if partner else None,
        contract=unit.contract,
        document_id=unit.document_id,
        row_number=unit.row_number,
    )


def _group_line(journal: Journal, unit: Unit, debit: Decimal, credit: Decimal) -> GroupLine:
    assert unit.legal_entity_id and unit.partner_id
    return GroupLine(
        legal_entity_id=unit.legal_entity_id,
        entity_name=journal.name_of(unit.legal_entity_id),
        counterparty_id=unit.partner_id,
        counterparty_name=journal.name_of(unit.partner_id),
        kind=journal.table.of(unit.account) or SettlementClass.OTHER,
        account=root_of(unit.account),
        account_code=unit.account,
        contract=unit.contract,
        debit=debit,
        credit=credit,
        document_id=unit.document_id or _NO_DOCUMENT,
        row_number=unit.row_number,
    )
