from decimal import Decimal

import pytest

from recognizer.table.amounts import Money, Quantities, UnreadableAmount
from tests.unit.recognizer.sheets import TITLE, codes, document, places, read, report


@pytest.mark.parametrize(
    ("cell", "amount"),
    [
        (41670896.380000003, "41670896.38"),
        (-0.001, "0.00"),
        (-1.15, "-1.15"),
        (12345678901234.56, "12345678901234.56"),
        (7, "7.00"),
        (None, "0.00"),
        (" ", "0.00"),
        ("—", "0.00"),
        ("1\u00a0234,50", "1234.50"),
        ("1\u202f234\u202f567", "1234567.00"),
        ("1,318.69", "1318.69"),
        ("1.318,69", "1318.69"),
        ("1,318,690", "1318690.00"),
        ("1'318.69", "1318.69"),
        ("0,7", "0.70"),
        ("(1 234,50)", "-1234.50"),
        ("−1 234,50", "-1234.50"),
        ("1 234,50-", "-1234.50"),
        ("1 234,50 руб.", "1234.50"),
        ("41670896.380000003", "41670896.38"),
        ("1,5E+03", "1500.00"),
    ],
)
def test_money_is_exact_to_the_kopeck(cell, amount):
    assert str(Money(lambda: None)[cell]) == amount


@pytest.mark.parametrize(
    "cell",
    [
        "н/д",
        "#REF!",
        "12 34",
        "1,2,3",
        "1.234.56",
        "01.02.2025",
        "--5",
        "5%",
        "1e99",
        "٣",
        ",",
        1e300,
        float("nan"),
    ],
)
def test_what_is_no_amount_is_never_a_number(cell):
    with pytest.raises(UnreadableAmount):
        Money(lambda: ",")[cell]


@pytest.mark.parametrize(
    ("cell", "amount"),
    [
        (212.0, "212.000"),
        (0.1234567891, "0.1234567891"),
        (0.1 + 0.2, "0.300"),
        ("4 569,750", "4569.750"),
        ("1,250", "1.250"),
    ],
)
def test_a_quantity_keeps_its_decimals(cell, amount):
    assert str(Quantities(lambda: None)[cell]) == amount


def test_a_mark_before_three_digits_is_read_as_the_rest_of_the_sheet_writes_it():
    found = document(report("60=1,234.50|Бета=1,234|Гамма=0.50|Итого=1,234.50"))
    assert (found.rows[1].closing_credit, found.checks) == (1234, [])


def test_a_mark_that_nothing_explains_is_a_finding():
    assert set(codes(document(report("60=1,234|Итого=1,234")).checks)) == {"UNREADABLE_AMOUNT"}


def test_an_unreadable_amount_is_null_and_names_its_cell_without_upsetting_the_sums():
    found = document(report("60=3|Бета=3|Д1;;;;см. акт;;1|Д2=2|Итого=3"))
    assert (found.rows[2].turnover_credit, found.rows[2].level) == (None, 2)
    assert [(check.code, check.cell, check.row_number) for check in found.checks] == [
        ("UNREADABLE_AMOUNT", "E7", 7)
    ]


def test_thousands_become_roubles_and_their_rounding_is_no_finding():
    body = "60=1001|Бета=600|Д1=199|Д2=400|Гамма=400|Д3=400|Итого=1001"
    result = read(report(body, title=f"{TITLE}\nЕдиница измерения: тыс. руб."))
    (found,) = result.documents
    assert [row.level for row in found.rows] == [0, 1, 2, 2, 1, 2, 0]
    assert (found.rows[0].closing_credit, found.checks) == (Decimal("1001000.00"), [])
    assert codes(result.warnings) == ["AMOUNTS_SCALED"]


def test_more_than_rounding_is_a_finding_in_thousands_too():
    text = report("60=1010|Бета=601|Гамма=400|Итого=1010", ("Счет", "Контрагенты"))
    found = document(text.replace("Обороты за период", "Обороты за период, тыс. руб."))
    assert (found.rows[0].closing_credit, places(found.checks)) == (1_010_000, [("CHILDREN_SUM", 4)])
