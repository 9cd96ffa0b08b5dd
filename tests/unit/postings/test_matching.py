"""Which postings are paired, by what rule, and how sure the pairing is."""

from datetime import date
from decimal import Decimal
from random import Random
from unittest.mock import Mock
from uuid import uuid4

import pytest
from msgspec import structs

from domain.directory.classes import ClassTable
from domain.documents.account_cards.rows import PostingRow
from domain.documents.result import Posting
from domain.kernel.periods import quarter_to
from domain.reconciliation.matching.entries import Movement, sales_in
from domain.reconciliation.matching.items import amount_of
from domain.reconciliation.matching.match import match
from domain.reconciliation.matching.references import Reference, own_reference, quoted_reference
from domain.reconciliation.postings.evidence import DebtGroup, Evidence

CARD = uuid4()


def posted(day, amount, number=None, quotes=None, against="90.01", storno=False):
    """A movement in April. `quotes` is the other side's number and day."""
    text = f"Документ АБ00-{number:06} от {day:02}.04.2026 12:00:00" if number else ""
    text += f"\nОплата по вх.д. {quotes[0]} от {quotes[1]:02}.04.2026" if quotes else ""
    size = Decimal(abs(amount)) * (-1 if storno else 1)
    debit, credit = (size, Decimal(0)) if (amount > 0) != storno else (Decimal(0), size)
    posting = Posting(1, date(2026, 4, day), text, "62.01", against, debit, credit)
    return Movement(CARD, 1, Decimal(amount), "62.01", against), posting


def told(a, b):
    return [(item.status, amount_of(item.a), amount_of(item.b), item.rule, item.note) for item in match(a, b)]


@pytest.mark.parametrize(
    ("text", "own", "quoted"),
    [
        (
            "Реализация (акт, накладная) 0000-000120 от 01.04.2026 16:49:31\nПо договору 5 от 02.02.2025",
            "120",
            None,
        ),
        ("Поступление ТД00000007 от 01.04.26\nПоступление товаров по вх.д. 0015 от 01.04.2026", "7", "15"),
        ("Поступление №7/1 от 1.04.2026 по вх. д. № АБ00-000015 от 01.04.2026", "7/1", "15"),
        ("Поступление по вх.док. 15-а от 01.04.2026", None, "15-а"),
        ("Поступление 7 от 31.04.2026\nпо вх.д. б/н от 01.04.2026", None, None),
        ("Поступление 7 от 01.04.2026\nпо вх.д.  от", "7", None),
        (None, None, None),
    ],
)
def test_number_is_read_without_its_prefix_and_leading_zeros(text, own, quoted):
    assert [own_reference(text), quoted_reference(text)] == [
        each and Reference(date(2026, 4, 1), each) for each in (own, quoted)
    ]


def test_price_and_vat_are_one_document_paired_by_the_quoted_number_however_late():
    ours = [posted(1, 120, 15)]
    theirs = [posted(25, -100, 3, quotes=(15, 1)), posted(25, -20, 3, quotes=(15, 1))]

    assert told(ours, theirs) == [("MATCHED", 120, -120, "DOCUMENT", None)]
    assert told(ours, theirs[:1]) == [("AMOUNT_DIFFERS", 120, -100, "DOCUMENT", None)]


def test_second_booking_of_an_invoice_is_not_paired_with_another_for_the_same_amount():
    ours = [posted(1, 120, 15), posted(2, 120, 16)]
    theirs = [posted(1, -120, 3, quotes=(15, 1)), posted(2, -120, 4, quotes=(15, 1))]

    assert set(told(ours, theirs)) == {
        ("MATCHED", 120, -120, "DOCUMENT", None),
        ("ONLY_A", 120, None, None, None),
        ("ONLY_B", None, -120, None, "BOOKED_TWICE"),
    }


def test_invoice_and_payment_with_one_number_and_date_are_told_apart():
    ours = [posted(1, 120, 15), posted(1, 50, 15, against="51")]
    _, payment = ours[1]
    payment.document = payment.document.replace("Документ", "Списание")

    assert told(ours, [posted(2, -110, 3, quotes=(15, 1))]) == [
        ("AMOUNT_DIFFERS", 120, -110, "DOCUMENT", None),
        ("ONLY_A", 50, None, None, None),
    ]


def test_both_sides_may_quote_one_payment_order_or_bear_one_number():
    assert told([posted(1, 5, 1, quotes=(77, 1))], [posted(9, -5, 2, quotes=(77, 1))])[0][3:] == (
        "DOCUMENT",
        None,
    )
    assert told([posted(1, 5, 8)], [posted(1, -5, 8)]) == [("MATCHED", 5, -5, "DOCUMENT", None)]
    assert told([posted(1, 5, 8)], [posted(1, -4, 8)]) == [("AMOUNT_DIFFERS", 5, -4, "DOCUMENT", "UNLIKE")]


@pytest.mark.parametrize(("day", "statuses"), [(6, ["MATCHED"]), (7, ["ONLY_A", "ONLY_B"])])
def test_equal_amounts_are_paired_within_five_days(day, statuses):
    assert [item[0] for item in told([posted(1, 5)], [posted(day, -5)])] == statuses


def test_equally_good_pairings_are_said_to_be_so_and_the_nearest_is_shown():
    items = match([posted(1, 5), posted(3, 5)], [posted(3, -5)])

    assert [(item.status, item.a[0].day.day, item.note) for item in items] == [
        ("ONLY_A", 1, "AMBIGUOUS"),
        ("MATCHED", 3, "AMBIGUOUS"),
    ]


def test_nearest_date_does_not_leave_over_what_could_be_paired():
    assert {item[0] for item in told([posted(1, 5), posted(5, 5)], [posted(5, -5), posted(10, -5)])} == {
        "MATCHED"
    }


def test_payment_is_not_certainly_an_invoice_for_the_same_amount():
    assert told([posted(1, 5)], [posted(1, -5, against="51")]) == [("MATCHED", 5, -5, "AMOUNT", "UNLIKE")]


def test_one_payment_is_paired_with_several_that_add_up():
    parts = [posted(2, -60, against="51"), posted(3, -41, against="51"), posted(3, -7, against="51")]
    whole = [posted(1, 101, against="51")]

    assert told(whole, parts) == [("ONLY_B", None, -7, None, None), ("MATCHED", 101, -101, "SUM", None)]
    assert {item[4] for item in told(whole, [*parts, posted(4, -94, against="51")])} == {"AMBIGUOUS"}


def test_entry_that_its_own_side_reversed_explains_nothing():
    theirs = [posted(1, -50), posted(2, 50, storno=True), posted(2, -5)]

    assert set(told([posted(1, 5)], theirs)) == {
        ("MATCHED", None, 0, "REVERSED", None),
        ("MATCHED", 5, -5, "AMOUNT", None),
    }


def test_unreadable_amount_is_never_paired_or_taken_for_zero():
    movement, posting = posted(1, 5, 8)
    assert told([(structs.replace(movement, amount=None), posting)], [posted(1, -5, 3, quotes=(8, 1))]) == [
        ("ONLY_A", None, None, None, "UNREADABLE"),
        ("ONLY_B", None, -5, None, None),
    ]


def test_posting_is_left_out_only_if_both_its_sides_count_in_the_pairs_balance():
    def posting(debit, credit, amount, names=("Бета", "Бета")):
        amounts = (Decimal(amount if account.startswith(card) else 0) for account in (debit, credit))
        analytics, no_links = (["Отдел", names[0]], [names[1], "Договор"]), [[None, None]] * 2
        return PostingRow(
            1, date(2026, 4, 1), "", debit, credit, *analytics, *no_links, *amounts, *[None] * 4
        )

    card = "76"
    postings = [
        posting("76.06", "76.05", 1),
        posting("76.05", "62.02", 2),
        posting("76.07.1", "76.07.2", 3),
        posting("76.05", "76.05", 4, ("Бета", "Гамма")),
        posting("76.АВ", "68.02", 5),
        posting("76.06", "90.01.1", 6, ("Гамма", "Бета")),
        posting("76.06", "90.01.1", 7),
    ]

    span, line = quarter_to(date(2026, 6, 30)), Mock(account="76.06", counterparty_name="Бета")
    stored = Mock(span=span, is_partial=False, is_on=lambda account: account.startswith(card))
    books = Mock(table=ClassTable(), **{"books.summary.sources": []})

    movements = Evidence(Mock(), Mock(), span, [line], {stored: postings}, books).movements[DebtGroup.TRADE]

    assert ([each.amount for each in movements], sales_in(movements)) == ([-3, 4, 7], 7)


@pytest.mark.parametrize("seed", range(30))
def test_every_posting_is_in_one_item_and_the_open_items_give_the_difference(seed):
    rng = Random(seed)

    def any_posting():
        day, amount = rng.randint(1, 12), rng.choice((1, 2, 3, 5)) * rng.choice((1, -1))
        quotes = rng.choice((None, (rng.randint(1, 3), rng.randint(1, 12))))
        return posted(day, amount, rng.randint(0, 3), quotes, rng.choice(("51", "41")), rng.random() < 0.2)

    a, b = ([any_posting() for _ in range(rng.randint(0, 40))] for _ in "ab")

    items = match(a, b)

    for side, own in (("a", a), ("b", b)):
        used = [id(each) for item in items for entry in getattr(item, side) for each in entry.movements]
        assert sorted(used) == sorted(id(each) for each, _ in own)
    left = sum(amount_of([*item.a, *item.b]) for item in items if item.status != "MATCHED")
    assert left == sum(each.amount for each, _ in (*a, *b))
