"""The sheets of the auditor's pack that no other report gives."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from uuid import UUID

from domain.books.exports.lines import STATUS_NAMES
from domain.closes.listed_documents import ListedDocument
from domain.closes.model import Close
from domain.directory.model import LegalEntity
from domain.documents.result import ACCOUNT_CARD
from domain.kernel.tables import Table, Value
from domain.kernel.views import AuditView
from domain.reconciliation.views import ReconciledPair


def documents_table(
    documents: Iterable[ListedDocument], companies: Mapping[UUID, LegalEntity], paths: Mapping[UUID, str]
) -> Table:
    columns = "Организация", "ИНН", "Счет", "Начало периода", "Конец периода", "Статус", "Файл", "SHA-256"
    lines = (
        [
            companies[each.legal_entity_id].name,
            companies[each.legal_entity_id].inn,
            each.account or "Все счета",
            each.period_start,
            each.period_end,
            STATUS_NAMES[each.status],
            paths[each.stored_file_id],
            each.sha256,
            each.document_type and ("Карточка счета" if each.document_type == ACCOUNT_CARD else "ОСВ"),
        ]
        for each in documents
    )
    return Table("Документы", (*columns, "Отчет"), lines)


def points_table(close: Close) -> Table:
    lines: list[list[Value]] = [
        ["Подписано несмотря на это", each.russian, each.amount, waiver.author, waiver.reason]
        for each, waiver in zip(close.blockers, close.waivers, strict=True)
    ]
    lines += [
        ["Несущественно" if each.is_immaterial else "Замечание", each.russian, each.amount, None, None]
        for each in close.remarks
    ]
    return Table("Открытые вопросы", ("Вид", "Описание", "Сумма", "Кто принял", "Основание"), lines)


def explanations_table(pairs: Iterable[ReconciledPair]) -> Table:
    columns = "Организация А", "Организация Б", "Расхождение", "Объяснено", "Причина", "Автор", "Время (UTC)"
    lines = (
        [
            pair.entity_a_name,
            pair.entity_b_name,
            pair.difference,
            each.amount,
            each.russian,
            each.author,
            _moment(each.created_at),
            "Утратило силу" if each.is_lapsed else "Действует",
        ]
        for pair in pairs
        for each in pair.explanations
    )
    return Table("Объяснения", (*columns, "Состояние"), lines)


def audit_table(records: Iterable[AuditView], companies: Mapping[UUID, LegalEntity]) -> Table:
    lines: list[list[Value]] = []
    for each in records:
        ids = each.legal_entity_id, *(each.pair_ids or ())
        names = [companies[one].name for one in ids if one and one in companies]
        deed = [
            _moment(each.created_at),
            each.user_email or "Система",
            " и ".join(names) or None,
            each.description_ru or each.description,
            each.reason,
        ]
        changes = [[change.what_ru, change.before_ru, change.after_ru] for change in each.changes]
        lines += [[*deed, *change] for change in changes or [[]]]
    columns = "Время (UTC)", "Кто", "Организация", "Действие", "Причина", "Что изменено", "Было", "Стало"
    return Table("Журнал", columns, lines, widths=(21, 26, 28, 48, 28, 28, 22, 22))


def _moment(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y-%m-%d %H:%M:%S}"
