"""Two companies of a desk that trade for a quarter, and send their trial balances and cards."""

from cli.generator import quarter
from cli.generator.cards import pair_cards
from cli.generator.journal import FEATURES, Company, invent_group, report_pack

TRADED = quarter(2023, 1)
UNBOOKED = 313131


def trading_group(companies, year, invoices=1):
    """The journal of the year's first quarter. Its `companies` are in the order of these."""
    members = [Company(each["name"], each["inn"], each["name"]) for each in companies]
    return invent_group(1, members, year=year, quarters=1, invoices=invoices, outsiders=0, without=FEATURES)


async def load_trade(desk, seller, buyer):
    """The buyer has not booked one invoice. Returns the id of a card of the seller's."""
    group = trading_group([seller, buyer], TRADED.end.year)
    group = group.plant("not_booked", *group.companies, amount=UNBOOKED)
    files = []
    for entity, own, other in zip((seller, buyer), group.companies, reversed(group.companies), strict=True):
        books = group.books(own)
        files.append(
            await desk.load(entity, [*report_pack(books, TRADED), *pair_cards(books, other, TRADED)])
        )
    documents = (await desk.rest.card(files[0]))["documents"]
    return next(each["id"] for each in documents if each["document_type"] == "accountCard")
