"""What the account cards tell: which posting two companies differ by, and what they sold to each other."""

from typing import Annotated
from uuid import UUID

import typer

from cli.remote.reports.group import expected_items
from cli.remote.reports.printed import Item, PrintedReport, counted, day, messages, money, text
from cli.remote.reports.request import (
    PERIOD_OPTIONS,
    SPREADSHEETS,
    Export,
    Inn,
    Reports,
    Request,
    Start,
)
from domain.kernel.tables import Value

commands = Reports()


@commands.report()
def postings(
    asked: Request,
    a: Inn,
    b: Inn,
    start: Start = None,
    unmatched: Annotated[bool, typer.Option("--unmatched", help="Leave out what matches.")] = False,
) -> PrintedReport | Export:
    """Two companies' account cards, posting by posting. As a spreadsheet, it is their акт сверки."""
    pair = {"entity_a_id": asked.company(a), "entity_b_id": asked.company(b)}
    query = {**pair, "period_start": start and start.date(), "period_end": asked.end}
    if asked.file_format in SPREADSHEETS:
        return Export("/reconciliation/postings/export", query)
    answer = asked.client.whole("/reconciliation/postings", unmatched=unmatched, **query)

    def amount(side: str, item: Item) -> Value:
        """A side with no posting has no amount, which is not the same as one that could not be read."""
        return money(f"{side}_amount")(item) if item[f"{side}_postings"] else ""

    def figure(field: str) -> str:
        return answer[field] or "not known"

    return PrintedReport(
        f"A: {answer['entity_a_name']}, B: {answer['entity_b_name']}, {answer['period_start']} to {answer['period_end']}",
        answer,
        {
            "Status": lambda item: item["status"] + ("" if item["is_certain"] else " (not certain)"),
            "A's amount": lambda item: amount("a", item),
            "B's amount": lambda item: amount("b", item),
            "Difference": money("difference"),
            "What": lambda item: " ".join(
                filter(None, (item["reason"], item["note"] and item["note"]["message"]))
            ),
        },
        [
            f"Items: {counted(answer['counts'])}.",
            f"The pair's difference: {figure('difference')}. At the start: {figure('opening_difference')}; "
            f"in unmatched items: {figure('unmatched_amount')}; not traced: {figure('unexplained')}.",
            *(
                f"Needed: the card of account {card['account']} from {card['legal_entity_name']}, "
                f"{card['period_start']} to {card['period_end']}, for {card['counterparty_name']}."
                for card in answer["needed_cards"]
            ),
            *expected_items(answer),
            *messages(answer["findings"]),
        ],
    )


@commands.report()
def sales(asked: Request) -> PrintedReport:
    """What the group's companies sold to each other, as far as their account cards tell."""
    answer = asked.client.whole("/consolidation/sales", period_end=asked.end)
    extent = (
        ""
        if answer["is_complete"]
        else " It is not complete: the cards do not cover every pair from 1 January."
    )
    return PrintedReport(
        f"Sales within the group, to {asked.end}",
        answer,
        {
            "Seller": text("seller_name"),
            "Buyer": text("buyer_name"),
            "From": day("period_start"),
            "Amount": money("amount"),
        },
        [f"Total of the known amounts in roubles: {answer['amount']}.{extent}"],
    )


@commands.report(formats=SPREADSHEETS, without=PERIOD_OPTIONS)
def card(_: Request, id: UUID) -> Export:
    """One account card's postings as a flat table."""
    return Export(f"/documents/{id}/postings/export")
