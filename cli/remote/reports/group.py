"""The reconciliation and the consolidation: as they stand, or as a close has recorded them."""

from collections import Counter
from decimal import Decimal
from typing import Annotated

import typer

from cli.remote.reports.books import in_currency
from cli.remote.reports.printed import Columns, Item, PrintedReport, codes, counted, messages, money, text
from cli.remote.reports.request import (
    SPREADSHEETS,
    Entity,
    Export,
    Inn,
    Reports,
    Request,
)

commands = Reports()

_BALANCES: Columns = {
    "A's balance": money("a_balance"),
    "B's balance": money("b_balance"),
    "Difference": money("difference"),
}


@commands.report()
def reconciliation(
    asked: Request,
    entity: Entity = None,
    unresolved: Annotated[
        bool, typer.Option("--unresolved", help="Only the pairs that block sign-off.")
    ] = False,
) -> PrintedReport | Export:
    """Each pair of the group's companies."""
    query = {"period_end": asked.end, "entity_id": asked.company(entity), "unresolved": unresolved or None}
    if asked.file_format in SPREADSHEETS:
        return Export("/reconciliation/export", query)
    answer = asked.client.whole("/reconciliation", brief=asked.file_format == "table", **query)
    pairs = answer["items"]
    warned = sum(pair["needs_check"] for pair in pairs)
    return PrintedReport(
        f"Reconciliation on {asked.end}",
        answer,
        {
            "A": text("entity_a_name"),
            "B": text("entity_b_name"),
            **_BALANCES,
            "Status": text("status"),
            "Resolution": text("resolution"),
            "Turnovers": text("turnover_check"),
            "Warnings": codes("warnings"),
        },
        [f"Pairs: {counted(Counter(pair['status'] for pair in pairs))}. With a warning: {warned}."],
    )


def expected_items(answer: Item) -> list[str]:
    """Of a pair or of its postings."""
    states = {
        True: "cleared",
        False: "not cleared",
        None: "only account cards can tell whether it has cleared",
    }
    return [
        f"Expected from {each['period_end']}: {each['amount']}, {each['reason']} ({states[each['is_cleared']]})."
        for each in answer["expected"]
    ]


@commands.report()
def pair(asked: Request, a: Inn, b: Inn) -> PrintedReport:
    """Two companies' balances by class and by contract, with the warnings and explanations."""
    answer = asked.client.get(
        "/reconciliation/pair",
        period_end=asked.end,
        entity_a_id=asked.company(a),
        entity_b_id=asked.company(b),
    )

    def contracts(item: Item) -> str:
        return f"{item['a_contract'] or '—'} / {item['b_contract'] or '—'}"

    lines = [
        {**answer, "line": "Pair", "name": ", ".join(filter(None, (answer["status"], answer["resolution"])))},
        *({**item, "line": "Class", "name": item["class"]} for item in answer["classes"]),
        *({**item, "line": "Contract", "name": contracts(item)} for item in answer["contracts"]),
        *(
            {**item, "line": "In currency", "name": item["currency"] or item["contract"]}
            for item in answer["currencies"]
        ),
    ]
    explanations = [
        f"{'Lapsed explanation' if each['is_lapsed'] else 'Explanation'} of {each['amount']} "
        f"by {each['author']}: {each['reason']}" + (f" ({each['kind']})" if each["kind"] else "")
        for each in answer["explanations"]
    ]
    if Decimal(answer["adjusted"]):
        explanations.append(f"Adjustments add {answer['adjusted']} to the difference.")
    explanations += expected_items(answer)
    return PrintedReport(
        f"A: {answer['entity_a_name']}, B: {answer['entity_b_name']}, on {asked.end}",
        answer,
        {"Line": text("line"), "Name": text("name"), **_BALANCES},
        [f"Turnovers: {answer['turnover_check']}.", *messages(answer["warnings"]), *explanations],
        lines,
    )


@commands.report()
def consolidation(asked: Request) -> PrintedReport | Export:
    """The consolidated trial balance."""
    if asked.file_format == "xlsx":
        return Export("/consolidation/export", {"period_end": asked.end})
    answer = asked.client.get("/consolidation", period_end=asked.end)
    figures = {
        f"{column.capitalize()} {side}": money(column, side)
        for column in ("combined", "eliminations", "adjustments", "consolidated")
        for side in ("debit", "credit")
    }
    included = sum(company["is_included"] for company in answer["companies"])
    return PrintedReport(
        f"Consolidation on {asked.end}{in_currency(answer)}",
        answer,
        {"Account": text("account"), **figures, "Name": text("name")},
        [
            f"Companies included: {included} of {len(answer['companies'])}.",
            "Unreconciled: debit {debit}, credit {credit}.".format_map(answer["unreconciled"]),
            *messages(answer["findings"]),
            *(f"Not computed: {finding['message']}" for finding in answer["not_computed"]),
        ],
        [*answer["items"], {"account": "Total", "name": None, **answer["totals"]}],
    )


@commands.report()
def entries(asked: Request) -> PrintedReport:
    """The consolidation's journal: each entry with its lines and its working."""
    answer = asked.client.whole("/consolidation/entries", period_end=asked.end)
    lines = []
    for entry in answer["items"]:
        lines += [
            {**entry, **line, "working": None if at else entry["working"]}
            for at, line in enumerate(entry["lines"])
        ]
    return PrintedReport(
        f"The consolidation's entries on {asked.end}",
        answer,
        {
            "Entry": lambda line: str(line["number"]),
            "Kind": text("kind"),
            "Company": text("entity_name"),
            "Counterparty": text("counterparty_name"),
            "Account": text("account"),
            "Debit": money("debit"),
            "Credit": money("credit"),
            "Working": text("working"),
        },
        items=lines,
    )


@commands.report()
def eliminations(asked: Request) -> PrintedReport:
    """The rows that the consolidation eliminates."""
    return _group_lines(asked, "eliminations")


@commands.report()
def unreconciled(asked: Request) -> PrintedReport:
    """The debts inside the group that stay in the consolidation."""
    return _group_lines(asked, "unreconciled")


def _group_lines(asked: Request, kind: str) -> PrintedReport:
    return PrintedReport(
        f"{kind.capitalize()} on {asked.end}",
        asked.client.whole(f"/consolidation/{kind}", period_end=asked.end),
        {
            "Company": text("entity_name"),
            "Counterparty": text("counterparty_name"),
            "Class": text("class"),
            "Account": text("account_code"),
            "Debit": money("debit"),
            "Credit": money("credit"),
            "Contract": text("contract"),
        },
    )


@commands.report()
def adjustments(asked: Request) -> PrintedReport:
    """The manual entries of the consolidation, with those carried from earlier periods."""

    def remarks(line: Item) -> str:
        carried = line["is_carried"] and f"carried from {line['period_end']}"
        return ", ".join(
            filter(
                None, (line["increase"] and "increase", line["counterparty_id"] and "with a partner", carried)
            )
        )

    answer = asked.client.whole("/adjustments", period_end=asked.end)
    return PrintedReport(
        f"Adjustments on {asked.end}",
        answer,
        {
            "Account": text("account"),
            "Debit": money("debit"),
            "Credit": money("credit"),
            "Kind": text("kind"),
            "Remarks": remarks,
            "Author": text("author"),
            "Description": text("description"),
        },
        items=[{**entry, **line} for entry in answer["items"] for line in entry["lines"]],
    )
