"""A company's books, and the checks on what the companies have sent."""

from functools import partial
from typing import Annotated
from uuid import UUID

import typer

from cli.remote.client import Client
from cli.remote.reports.printed import (
    Item,
    PrintedReport,
    account_label,
    codes,
    counted,
    day,
    messages,
    money,
    text,
)
from cli.remote.reports.request import (
    PERIOD_OPTIONS,
    SPREADSHEETS,
    AllIndicators,
    Entity,
    Export,
    Reports,
    Request,
    Start,
)
from domain.kernel.amounts import AMOUNT_FIELDS

commands = Reports()

_SIX_AMOUNTS = {field.replace("_", " ").capitalize(): money(field) for field in AMOUNT_FIELDS}


@commands.report(without=PERIOD_OPTIONS)
def periods(asked: Request) -> PrintedReport:
    """The dates for which there are reports."""
    answer = asked.client.whole("/periods")
    columns = {
        "Period end": day("period_end"),
        "Companies": text("entity_count"),
        "Documents": text("document_count"),
    }
    default = answer["default_period_end"]
    return PrintedReport(
        "Periods", answer, columns, [f"Without --period-end, reports are for {default}."] if default else []
    )


@commands.report()
def trial_balance(
    asked: Request,
    entity: Annotated[str, typer.Option(metavar="INN", help="The company.")],
    start: Start = None,
) -> PrintedReport | Export:
    """A company's books, from the start of the quarter unless told, with their findings and sources."""
    path = f"/legal-entities/{asked.company(entity)}/trial-balance"
    query = {"period_start": start and start.date(), "period_end": asked.end}
    if asked.file_format in SPREADSHEETS:
        return Export(f"{path}/export", query)
    answer = asked.client.get(path, **query)

    def remarks(item: Item) -> str:
        flags = {"off balance": item.get("is_off_balance"), "derived": item.get("is_derived")}
        kind = [item["kind"]] if item.get("kind", "ROW") != "ROW" else []
        return ", ".join([*kind, *(name for name, is_set in flags.items() if is_set)])

    total = [{"account": "Total", "name": None, **answer["totals"]}] if answer["totals"] else []
    notes = messages(answer["findings"])
    if not answer["sources"]:
        notes.append("The company has sent no report for this period.")
    elif answer["is_partial"]:
        notes.append("There is no whole chart: these are only the accounts that were sent.")
    notes += [
        f"Source: {account_label(source['account'])} in {source['file_name']} ({source['status']})"
        for source in answer["sources"]
    ]
    return PrintedReport(
        f"Trial balance of {answer['entity_name']}, {answer['period_start']} to {asked.end}{in_currency(answer)}",
        answer,
        {"Account": text("account"), **_SIX_AMOUNTS, "Remarks": remarks, "Name": text("name")},
        notes,
        [*answer["items"], *total, *answer["off_balance"]],
    )


@commands.report()
def statements(
    asked: Request,
    entity: Annotated[
        str | None, typer.Option(metavar="INN", help="One company, in place of the group.")
    ] = None,
) -> PrintedReport | Export:
    """The group's or a company's balance sheet and P&L. As xlsx they are laid out like the forms, in thousands."""
    from cli.remote.reports.statements import printed_statements

    whose = f"/legal-entities/{asked.company(entity)}" if entity else "/consolidation"
    if asked.file_format in SPREADSHEETS:
        return Export(f"{whose}/statements/export", {"period_end": asked.end})
    return printed_statements(
        asked.client.get(f"{whose}/statements", period_end=asked.end), of_group=not entity
    )


def in_currency(answer: Item) -> str:
    return f", in {answer['currency']}" if answer["currency"] else ""


@commands.report()
def completeness(asked: Request) -> PrintedReport:
    """What each company has sent, and what it owes."""
    answer = asked.client.whole("/completeness", period_end=asked.end)

    def status(row: Item, account: str | None) -> str:
        for cell in row["cells"]:
            if cell["account"] == account:
                return str(cell["status"]) + (" (partial)" if cell["is_partial"] or cell["gaps"] else "")
        return (
            "nothing to report"
            if any(each["account"] == account for each in row["nothing_to_report"])
            else ""
        )

    def remarks(row: Item) -> str:
        said = {
            "sent nothing": row["sent_nothing"],
            "not a member": not row["is_member"],
            f"{row['files_in_work']} file(s) in work": row["files_in_work"],
            f"{row['files_in_error']} file(s) in error": row["files_in_error"],
            str(codes("findings")(row)): row["findings"],
        }
        return ", ".join(words for words, holds in said.items() if holds)

    accounts = {account_label(account): partial(status, account=account) for account in answer["accounts"]}
    return PrintedReport(
        f"Completeness on {asked.end}",
        answer,
        {"Company": text("name"), "INN": text("inn"), **accounts, "Remarks": remarks},
        [f"Cells: {counted(answer['counts'])}. Companies that have sent nothing: {answer['sent_nothing']}."],
    )


@commands.report()
def missing(asked: Request, entity: Entity = None) -> PrintedReport | Export:
    """The list of reports to chase."""
    query = {"period_end": asked.end, "entity_id": asked.company(entity)}
    if asked.file_format in SPREADSHEETS:
        return Export("/missing-reports/export", query)
    return PrintedReport(
        f"Reports to chase for {asked.end}",
        asked.client.whole("/missing-reports", **query),
        {
            "Company": lambda item: ", ".join(filter(None, (item["name"], item.get("division")))),
            "INN": text("inn"),
            "Account": lambda item: account_label(item["account"]),
            "From": day("period_start"),
            "To": day("period_end"),
            "Files in work": text("files_in_work"),
            "Why": lambda item: item["why"]["message"],
        },
    )


@commands.report(without=PERIOD_OPTIONS)
def pending(asked: Request, entity: Entity = None) -> PrintedReport:
    """Files that no report counts: in work, failed or waiting."""
    names = company_names(asked.client)

    def why(file: Item) -> str:
        warnings = (warning["message"] for document in file["documents"] for warning in document["warnings"])
        return file["error_message"] or " ".join(warnings)

    return PrintedReport(
        "Files that no report counts",
        asked.client.whole("/pending-files", entity_id=asked.company(entity)),
        {
            "Company": lambda file: names.get(file["legal_entity_id"], ""),
            "File": text("name"),
            "Status": text("status"),
            "Id": text("id"),
            "Why": why,
        },
    )


@commands.report()
def continuity(asked: Request, entity: Entity = None) -> PrintedReport:
    """Opening balances that are not the previous closing ones, and what could not be compared."""
    answer = asked.client.whole("/continuity", period_end=asked.end, entity_id=asked.company(entity))
    return PrintedReport(
        f"Opening balances that are not the previous closing ones, for {asked.end}",
        answer,
        {
            "Company": text("entity_name"),
            "Account": text("account_code"),
            "Counterparty": text("counterparty_name"),
            "Previous period": day("previous_period_end"),
            "Previous closing": money("previous_closing"),
            "Opening": money("opening"),
            "Difference": money("difference"),
            "Remarks": lambda item: "needs a check" if item["needs_check"] else "",
        },
        [
            f"Documents compared: {answer['documents_compared']}; not compared: {answer['documents_not_compared']}.",
            *(
                f"Not compared: {each['entity_name']}, {each['file_name']}. {each['needs']['message']}"
                for each in answer["not_compared"]
            ),
        ],
    )


@commands.report()
def unlinked(asked: Request, entity: Entity = None) -> PrintedReport:
    """Counterparties that are linked to no company of the group."""
    names = company_names(asked.client)
    return PrintedReport(
        f"Counterparties that are linked to no company of the group, on {asked.end}",
        asked.client.whole("/unlinked-counterparties", period_end=asked.end, entity_id=asked.company(entity)),
        {
            "Counterparty": text("name"),
            "INN": text("inn"),
            "Balance": money("balance"),
            "Turnover": money("turnover"),
            "Companies": text("entity_count"),
            "May be": lambda item: names.get(item["suggested_entity_id"], ""),
            "Remarks": lambda item: (
                "some amounts could not be read" if item["has_unreadable_amounts"] else ""
            ),
        },
    )


@commands.report(formats=SPREADSHEETS)
def export(
    asked: Request, start: Start = None, entity: Entity = None, all_indicators: AllIndicators = False
) -> Export:
    """The period's rows as one flat table, with control totals."""
    query = {
        "period_start": start and start.date(),
        "period_end": asked.end,
        "entity_id": asked.company(entity),
    }
    return Export("/export", {**query, "all_indicators": all_indicators, "allow_empty": False})


@commands.report(formats=SPREADSHEETS, without=PERIOD_OPTIONS)
def document(_: Request, id: UUID, all_indicators: AllIndicators = False) -> Export:
    """One document's rows as a flat table, with its control total."""
    return Export(f"/documents/{id}/export", {"all_indicators": all_indicators})


def company_names(client: Client) -> dict[str, str]:
    return {str(entity.id): entity.name for entity in client.entities()}
