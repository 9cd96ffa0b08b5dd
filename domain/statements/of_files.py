"""Statements straight from recognised files, with no database."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from uuid import UUID, uuid4

from domain.books.composition import compose
from domain.books.model import OPENING, Books
from domain.books.opening_balances import opening_after, standing_still
from domain.books.reports import Report, read_report
from domain.books.results import Reformation, year_result
from domain.books.russian_chart import NO_TABLE, on_russian_chart, with_its_table
from domain.books.sources import source_of
from domain.directory.chart_tables import standard_tables
from domain.directory.countries import BELARUSIAN_ROUBLE, RUSSIA, home_of
from domain.directory.model import Directory, LegalEntity
from domain.directory.names import normalize_name
from domain.documents.files import JobStatus, StoredFile
from domain.documents.mapping import map_result
from domain.documents.model import Document
from domain.documents.result import ACCOUNT_CARD
from domain.kernel.accounts import Chart
from domain.kernel.errors import Refused
from domain.kernel.findings import Wording
from domain.kernel.periods import Span, year_to
from domain.statements.company import company_balances
from domain.statements.comparatives import Earlier, with_comparatives
from domain.statements.inputs import CompanyInputs
from domain.statements.sums import statements_of
from domain.statements.table import standard_table
from domain.statements.views import CompanyStatements, Statements

NO_WHOLE_CHART = Wording(
    "NO_WHOLE_CHART",
    "This is {what}, and statements need the whole chart. In 1C open Отчеты > Оборотно-сальдовая ведомость, "
    "tick «По субсчетам», and save it.",
    "Это {what}, а для отчётности нужна ведомость по всем счетам. В 1С откройте «Отчеты» > «Оборотно-сальдовая "
    "ведомость», поставьте флажок «По субсчетам» и сохраните её.",
)
SEVERAL_COMPANIES = Wording(
    "SEVERAL_COMPANIES",
    "The reports are of {names}. Give those of one company.",
    "Это ведомости разных организаций: {names}. Оставьте ведомости одной из них.",
)
_ON_ACCOUNT = Wording("", "a report on account {accounts} alone", "ведомость только по счёту {accounts}")
_NOT_IT = Wording(
    "",
    "no dated, unfiltered trial balance of the accounting ledger",
    "не ведомость по бухгалтерскому учёту с датами и без отбора",
)


def statements_of_files(results: Sequence[tuple[str, bytes]]) -> CompanyStatements:
    """From each file's name and recognition result, at the end of the latest whole chart. Raises Refused."""
    entity = LegalEntity(uuid4(), "", "", None, [])
    reports = []
    owners: dict[str, Document] = {}
    for name, result in results:
        at = datetime.now(UTC)
        file = StoredFile(uuid4(), entity.id, name, 0, "", "", "table", at, None, None, at, uuid4())
        job = replace(file.new_job(1, at), status=JobStatus.DONE)
        for document, entries in map_result(result, file, job, Directory(uuid4(), [entity], [])).documents:
            if document.document_type != ACCOUNT_CARD and document.has_money and document.period_end:
                reports.append(read_report(source_of(document, file, entity), entries))
                if document.organization_name:
                    owners.setdefault(normalize_name(document.organization_name), document)
    if len(owners) > 1:
        raise Refused(
            SEVERAL_COMPANIES(names=", ".join(each.organization_name or "" for each in owners.values()))
        )
    charts = [each for each in reports if each.source.account is None and not each.source.filter]
    if not charts:
        accounts = ", ".join(sorted({each.source.account for each in reports if each.source.account}))
        raise Refused(NO_WHOLE_CHART(what=_ON_ACCOUNT(accounts=accounts) if accounts else _NOT_IT()))

    day = max(each.end for each in charts)
    start = max(year_to(day).start, min(each.start for each in charts if each.end == day))
    books = _books(entity.id, reports, Span(start, day))
    if books.found(NO_TABLE.code):
        raise Refused(NO_TABLE())
    now = _statements(books, _books(entity.id, reports, year_to(day)))
    owner = next(iter(owners.values()), None)
    return CompanyStatements(
        **dict(with_comparatives(now, day, _as_the_year_opened(entity.id, reports, day))),
        legal_entity_id=entity.id,
        entity_name=(owner and owner.organization_name) or results[0][0],
        inn=(owner and owner.organization_inn) or "",
        period_end=day,
        currency=books.summary.currency,
    )


def _books(entity_id: UUID, reports: Sequence[Report], span: Span) -> Books:
    """They need no lines, since no counterparty is a company of the directory."""
    own = Books(entity_id, span, "", compose(reports, *span).summary, [])
    country = (own.summary.currency and home_of(own.summary.currency)) or RUSSIA
    is_foreign = own.summary.chart is not Chart.DOTTED or own.summary.currency == BELARUSIAN_ROUBLE
    entity = LegalEntity(entity_id, "", "", None, [], country=country if is_foreign else RUSSIA)
    books = with_its_table(own, entity, standard_tables())
    return on_russian_chart(books) if books.table else books


def _statements(books: Books, year: Books | None = None) -> Statements:
    result = year_result([books], year, Reformation())
    return statements_of(company_balances(books, result, CompanyInputs()), standard_table())


def _as_the_year_opened(entity_id: UUID, reports: Sequence[Report], day: date) -> dict[date, Earlier]:
    eve = year_to(day).start - timedelta(days=1)
    by_id = {each.source.id: each for each in reports}
    sources = opening_after([each.source for each in reports], eve)
    opened = [standing_still(replace(by_id[each.id], source=each), OPENING) for each in sources]
    statements = _statements(_books(entity_id, opened, Span(eve, eve)))
    return {eve: Earlier(statements.model_copy(update={"profit_and_loss": []}))}
