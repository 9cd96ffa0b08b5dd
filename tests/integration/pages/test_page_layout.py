"""Pages set phrase by phrase, for what a sheet looks like when it is printed without 1C's formatting."""

import pytest

from recognizer.pages.page import Page, Phrase
from recognizer.pages.tables import assemble

TITLE = "Оборотно-сальдовая ведомость по счету 60 за"
GROUPS = "Счет;Название;Сальдо на начало;;Обороты;;Сальдо на конец"
SIDES = ";;Дебет;Кредит;Дебет;Кредит;Дебет;Кредит"
ROW = "60;Расчеты;1,00;;;;1,00;"


def page(*lines):
    """A line is its cells, parted by `;`. A number between lines moves the next one down by so much more."""
    phrases, y = [], 0
    for line in lines:
        if not isinstance(line, str):
            y += line
            continue
        y += 13
        for column, text in enumerate(line.split(";")):
            left = 100 * column + (90 - 5 * len(text) if column > 1 else 0)
            phrases += [Phrase(text, left, left + 5 * len(text), y, 10)] if text else []
    return Page(phrases)


def lines_of(*pages):
    (sheet,) = assemble(pages)
    return [";".join(row) for row in sheet.rows]


def test_a_name_and_a_period_that_wrap_in_the_title_are_whole():
    title = (
        "УЧРЕЖДЕНИЕ ГОРОДА",
        -3,
        "ПРИМЕРСКА",
        -3,
        f"{TITLE} Январь 2025 г. -",
        -3,
        "Май 2025 г.",
        "Контрагенты",
    )
    assert lines_of(page(*title, GROUPS, SIDES, ROW))[:3] == [
        "УЧРЕЖДЕНИЕ ГОРОДА ПРИМЕРСКА",
        f"{TITLE} Январь 2025 г. - Май 2025 г.",
        "Контрагенты",
    ]


def test_a_running_title_close_above_the_table_is_no_row():
    pages = page(";;;TDSheet", TITLE, GROUPS, SIDES, ROW), page(";;;TDSheet", ROW, ROW)
    assert lines_of(*pages)[4:] == [ROW] * 3


@pytest.mark.parametrize("amount", ["20,5", "20"])
def test_a_last_row_that_stands_apart_without_kopecks_is_no_footer(amount):
    last = f"Бета;;{amount};;;;{amount};"
    assert lines_of(page(TITLE, GROUPS, SIDES, ROW, ROW, ROW, 13, last, 30, ";;;;1"))[-1] == last


def test_two_of_the_six_captions_may_be_reworded():
    sides = SIDES.removesuffix("Дебет;Кредит") + "долг на конец;аванс на конец"
    assert lines_of(page(TITLE, GROUPS, sides, ROW))[2:] == [sides, ROW]


def test_a_line_without_a_label_or_an_amount_continues_the_row_above():
    assert lines_of(page(TITLE, GROUPS, SIDES, "60;С;1,00;;;;1,00;", ";нами", ROW))[3:] == [
        "60;С нами;1,00;;;;1,00;",
        ROW,
    ]
