import pytest

from domain.kernel.errors import Refused
from tests.unit.recognizer.sheets import codes, document, outline, places, read, report

PARTIES = ("Счет", "Контрагенты")
CONTRACTS = (*PARTIES, "Договоры")
CHART = "Оборотно-сальдовая ведомость за 2025 г."


def title(account):
    return f"Оборотно-сальдовая ведомость по счету {account} за 2025 г."


@pytest.mark.parametrize(
    ("fields", "body", "tree"),
    [
        (PARTIES, "60=10|А=5|Б=5", "60 >А >Б"),
        (PARTIES, "60=10|А=5|Б=2|В=3", "60 >А >Б >В"),
        (CONTRACTS, "60=10|А=5|а=5|Б=5|б=5", "60 >А >>а >Б >>б"),
        (CONTRACTS, "60=15|А=15|а=5|б=5|в=5", "60 >А >>а >>б >>в"),
        (CONTRACTS, "60=5|А=5|а=8|б=-3", "60 >А >>а >>б"),
        (CONTRACTS, "60=5|А=5|а=5|Б|б;7;;;;7;|в;;7;;;;7", "60 >А >>а >Б >>б >>в"),
        (CONTRACTS, "60=9|А=9|60=4|10=5", "60 >А >>60 >>10"),
        (CONTRACTS, "60=20|Папка=9|А=4|а=4|Б=5|б=2|в=3|В=11|г=11", "60 >Папка >>А >>>а >>Б >>>б >>>в >В >>г"),
        (PARTIES, "60=30|Папка=20|Ещё=7|А=3|Б=4|В=13|Г=5|Д=5", "60 >Папка >>Ещё >>>А >>>Б >>В >Г >Д"),
        (("Субконто",), "А=9|а=4|б=5|Б=1|в=1", "А >а >б Б >в"),
        (
            PARTIES,
            "60=3|А=3|Обороты за 1 квартал 25=3|Обороты за Январь 25=1|Обороты за Март 25;;1;;2;;3",
            None,
        ),
    ],
)
def test_the_sums_give_back_the_tree_that_the_file_lost(fields, body, tree):
    total = "10" if fields == ("Субконто",) else body.split("|")[0].split("=")[1]
    found = document(report(f"{body}|Итого={total}", fields))
    assert found.checks == []
    if tree:
        assert outline(found) == f"{tree} Итого"
    else:
        assert [row.level for row in found.rows] == [0, 1, 2, 3, 3, 0]


def test_a_sub_account_may_use_fewer_fields_than_the_next():
    found = document(report("76=9|76.02=4|А=4|а=4|76.04=5|Б=2|В=3|Итого=9", CONTRACTS, title("76")))
    assert (outline(found), found.checks) == ("76 >76.02 >>А >>>а >76.04 >>Б >>В Итого", [])


def test_two_trees_that_fit_are_a_finding():
    body = "60=5|А=5|а=5|Б=3|б=3|В=-3|в=-3|Итого=5"
    assert codes(document(report(body)).checks) == ["AMBIGUOUS_TREE"]


@pytest.mark.parametrize(
    ("account", "body", "tree"),
    [
        (
            "101.00",
            "101.00=9|101.20=2|101.24=2|101.30=7|101.34=7",
            "101.00 >101.20 >>101.24 >101.30 >>101.34",
        ),
        ("21", "21=9|21.30=9|21.34=4|21.36=5", "21 >21.30 >>21.34 >>21.36"),
        ("10", "10=9|10.10=2|10.11=7|10.11.1=7", "10 >10.10 >10.11 >>10.11.1"),
        ("10", "10=9|10.янв=2|10.окт=7", "10 >10.01 >10.10"),
        ("1200", "1200=9|1210=2|1280=7", "1200 >1210 >1280"),
    ],
)
def test_accounts_nest_by_their_codes(account, body, tree):
    found = document(report(f"{body}|Итого=9", ("Счет",), title(account)))
    assert (outline(found), found.checks) == (f"{tree} Итого", [])
    assert {row.row_type for row in found.rows[:-1]} == {"ACCOUNT"}


def test_a_folder_is_no_counterparty_and_what_it_holds_is_no_contract():
    found = document(report("60=9| Поставщики=4|  А=4|   а=4| Б=5|  б=5|Итого=9"))
    types = ["ACCOUNT", "ANALYTICS", "COUNTERPARTY", "CONTRACT", "COUNTERPARTY", "CONTRACT", "TOTAL"]
    assert [row.row_type for row in found.rows] == types


def test_a_currency_level_shifts_no_field():
    unlisted = document(report("60=4| А=4|  а=4|   USD=4|Итого=4"))
    assert [row.row_type for row in unlisted.rows[1:4]] == ["COUNTERPARTY", "CONTRACT", "ANALYTICS"]
    body = "60=9| 60.01=5|  А=5| 60.21=4|  USD=4|   Б=4|Итого=9"
    listed = document(report(body, ("Счет", "Валюта", "Контрагенты")))
    assert [row.name for row in listed.rows if row.row_type == "COUNTERPARTY"] == ["А", "Б"]


@pytest.mark.parametrize("indent", ["", " "])
def test_a_field_may_stand_above_the_account(indent):
    body = "Цех=9|>60=9|>>А=4|>>Б=5|Офис=1|>60=1|>>А=1|Итого=10".replace(">", indent)
    found = document(report(body, ("Подразделение", *PARTIES)))
    assert [row.row_type for row in found.rows[:3]] == ["ANALYTICS", "ACCOUNT", "COUNTERPARTY"]
    assert (outline(found), found.checks) == ("Цех >60 >>А >>Б Офис >60 >>А Итого", [])


def test_a_stray_space_is_no_level():
    assert outline(document(report("60=9|А=4|а=4| Б=5|б=5|Итого=9"))) == "60 >А >>а >Б >>б Итого"


def test_marked_levels_stand_when_a_row_was_deleted():
    found = document(report("60=9| А=4|  а=4|  б=2|  в=3|Итого=9"))
    assert outline(found) == "60 >А >>а >>б >>в Итого"
    assert places(found.checks) == [("CHILDREN_SUM", 5), ("CHILDREN_SUM", 6)]


def test_a_finding_prints_amounts_as_its_language_does():
    (check,) = document(report("60=9000|А=9000|Итого=1500")).checks[-1:]
    assert "9,000.00" in check.message and "9\xa0000,00" in check.message_ru


def test_a_lower_level_may_keep_turnovers_only():
    body = (
        """51;15;;7;4;18;|Банк А;10;;7;4;13;|Выручка;;;7;;;|Налоги;;;;4;;|Банк Б;5;;;;5;|Итого;15;;7;4;18;"""
    )
    found = document(report(body, ("Счет", "Банковские счета", "Статьи ДДС"), title("51")))
    assert (outline(found), found.checks) == ("51 >Банк А >>Выручка >>Налоги >Банк Б Итого", [])


def test_a_contract_whose_balance_was_erased_is_found():
    assert ("ROW_EQUATION", 7) in places(document(report("60=5|А=5|а;;;;5;;|Итого=5")).checks)


def test_a_period_must_open_where_the_one_before_closed():
    body = "60=6|А=6|Обороты за Май 25=1|Обороты за Июнь 25;;2;;2;;4|Обороты за Июль 25;;3;;3;;6|Итого=6"
    checks = document(report(body, PARTIES)).checks
    assert places(checks) == [("PERIOD_CHAIN", 7), ("PERIOD_CHAIN", 8)]
    assert {check.figure for check in checks} == {"opening"}


def test_periods_may_be_labelled_by_their_bare_names():
    found = document(report("60=3|А=3|Май 2025=1|Июнь 2025;;1;;2;;3|Итого=3", (*PARTIES, "Период")))
    assert ([row.row_type for row in found.rows[2:4]], found.checks) == (["PERIOD"] * 2, [])


def test_analytics_under_periods_are_a_finding():
    found = document(report("60=1| Обороты за Май 25=1|  А=1|Итого=1", ("Счет", "Период", "Контрагенты")))
    assert codes(found.checks) == ["PERIOD_NOT_INNERMOST"]


@pytest.mark.parametrize("total", ["Итого", "Total", "ВСЕГО:", ""])
@pytest.mark.parametrize("order", ["{total}|Забалансовые счета|{off}", "{off}|{total}"])
def test_off_balance_accounts_stay_outside_the_total(total, order):
    end = order.format(total=f"{total};7;7;;;7;7", off="001;3;;;;3;|МЦ.04;2;;;;2;")
    found = document(report(f"51;7;;;;7;|60;;7;;;;7|60.01;;7;;;;7|{end}", ("Счет",), CHART))
    assert found.checks == []
    assert sorted(row.row_type for row in found.rows) == ["ACCOUNT"] * 5 + ["TOTAL"]


def test_subtotals_and_a_total_on_top_are_totals():
    assert (
        document(report("60.01=4|Итого по счету 60.01=4|60.02=5|Итого по счету 60.02=5|Итого=9")).checks == []
    )
    on_top = document(report("Итого=9|А=4|Б=5", PARTIES))
    assert (outline(on_top), on_top.checks) == ("Итого А Б", [])


def test_the_expanded_total_may_show_balances_only():
    body = "А;7;;1;;8;|Б;;2;;;;2|Итого развернутое;7;2;;;{};2|Итого;5;;1;;6;"
    assert document(report(body.format(8), PARTIES)).checks == []
    assert {check.row_number for check in document(report(body.format(9), PARTIES)).checks} == {6}


def test_account_62_is_no_child_of_60_whatever_their_sums():
    assert outline(document(report("60=2|62=2|Итого=4", ("Счет",), CHART))) == "60 62 Итого"


def test_a_firm_may_be_named_like_a_total():
    assert outline(document(report("60=9|Итого ООО=4|Total Oil=5|Итого=9", PARTIES))).count(">") == 2


@pytest.mark.parametrize(
    ("body", "fields"),
    [
        ("А=9|а=4|б=5|Б=1|в=1", ("Субконто",)),
        ("60.01=9|А=9|а=9|60.02=1|Б=1|б=1", CONTRACTS),
        ("60=10|А=9|а=4|б=5|Б=1|в=1", CONTRACTS),
    ],
)
def test_text_cut_short_never_passes_for_whole(body, fields):
    rows = body.split("|")
    for kept in range(len(rows)):
        assert document(report("|".join(rows[:kept]), fields)).checks


def test_a_missing_total_is_only_a_note_when_the_accounts_row_adds_up():
    result = read(report("60=9|А=4|Б=5|Главный бухгалтер;;(подпись)", PARTIES))
    (found,) = result.documents
    assert (outline(found), found.checks, codes(result.warnings)) == ("60 >А >Б", [], ["NO_TOTAL"])


def test_checks_are_bounded_and_say_how_many_more_there_are():
    rows = "|".join(f"А{number};;1;;1;;1" for number in range(150))
    checks = document(report(f"60;;150;;150;;150|{rows}|Итого;;150;;150;;150", PARTIES)).checks
    assert (len(checks), checks[-1].code) == (101, "MORE_CHECKS")
    assert checks[-1].message.startswith("52 more")


def test_endless_nesting_is_refused():
    with pytest.raises(Refused, match="levels deep"):
        read(report("|".join(f"{' ' * depth}А=1" for depth in range(70))))
