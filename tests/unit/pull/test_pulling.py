"""`pull` against the stand-in base, with the journal as the truth and a fixed list to chase."""

from contextlib import contextmanager
from dataclasses import fields, replace
from datetime import date
from decimal import Decimal
from functools import cache
from io import BytesIO
from unittest.mock import Mock
from uuid import uuid4

import openpyxl
import pytest
from rich.progress import Progress

from cli.generator import Period
from cli.generator.journal import HEAD_OFFICE, Books, Side
from cli.generator.sound import EVERYDAY, sound_group
from cli.generator.sound.branch import BRANCH
from cli.pull.companies import companies_in
from cli.pull.infobase import Infobase
from cli.pull.odata import PullFailed, connected, root_of_interface
from cli.pull.run import pull_companies
from domain.books.completeness.views import MissingReport
from domain.chasing.settings import with_settings
from domain.chasing.views import Grouping, ReportKind, ReportStatus
from domain.directory.model import LegalEntity
from domain.documents.result import RecognitionResult
from domain.kernel.findings import Finding
from recognizer.recognize import recognize
from tests.support.one_c import PASSWORD, USER, Quirks, serving
from tests.support.one_c.ledger import key_of
from tests.support.one_c.server import Refusal

pytestmark = pytest.mark.slow

QUARTER = Period(date(2025, 4, 1), date(2025, 6, 30))
BY_PARTY = [Grouping.COUNTERPARTY, Grouping.CONTRACT]
OTHERWISE = Quirks(
    amounts_as_strings=True,
    debit_as_negative_credit=True,
    quote="'",
    counts_totals=False,
    select_groups=False,
    applies_conditions=False,
    takes_account_for_postings=False,
    missing_account="00000000-0000-0000-0000-000000000000",
    heads_refer_to_themselves=True,
    items_hold_balances=True,
    contract_first=True,
    branch_is_organisation=False,
    errors="xml",
    longest_page=7,
)


@cache
def group():
    return sound_group(1, EVERYDAY | {"branch", "foreign"})


def books_of(number):
    """Up to the quarter's end, which keeps the stand-in quick."""
    whole = group().books(group().companies[number])
    postings = [each for each in whole.postings if each.date <= QUARTER.end]
    return Books(whole.company, postings, whole.inns, list)


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    slept = []
    monkeypatch.setattr("time.sleep", slept.append)
    return slept


@pytest.fixture
def beta():
    books = books_of(1)
    with serving([books]) as base:
        base.books = books
        yield base


@contextmanager
def opened(base, password=PASSWORD, seconds=30):
    with connected(root_of_interface(base.url), USER, password, seconds) as odata:
        yield Infobase(odata)


def pull(base, company, wanted=None, divisions=(), told=(), seconds=30):
    """Whether it went well, and the workbooks by division and account. A card's account is `card 62`."""
    entity = LegalEntity(
        uuid4(), company.name, company.inn, None, [], country=company.country, divisions=[*divisions]
    )
    partner = group().companies[2 if company == group().companies[1] else 1].spelling
    usual = {
        None: (ReportKind.TRIAL_BALANCE, []),
        "62": (ReportKind.TURNOVERS, BY_PARTY),
        "3310": (ReportKind.TRIAL_BALANCE, BY_PARTY),
        "76": (ReportKind.TRIAL_BALANCE, BY_PARTY),
        "91": (ReportKind.TRIAL_BALANCE, [Grouping.ITEM]),
        "68": (ReportKind.TRIAL_BALANCE, []),
        "90": (ReportKind.TURNOVERS, []),
        "51": (ReportKind.TURNOVERS, []),
        "card 62": (ReportKind.CARD, []),
        "card 001": (ReportKind.CARD, []),
    }
    items = []
    for division in divisions or [None]:
        for what in wanted or (None, "62", "91", "card 62"):
            kind, grouping = usual[what]
            report = MissingReport(
                **{"legal_entity_id": entity.id, "name": entity.name, "inn": entity.inn, "branch": None},
                **{"period_start": QUARTER.start, "period_end": QUARTER.end, "files_in_work": 0},
                account=what and what.removeprefix("card "),
                is_card=kind is ReportKind.CARD,
                division=division,
                why=Finding(code="", message=""),
            )
            names = [partner] if what == "card 62" else []
            items.append(with_settings(report, kind, grouping, ReportStatus.MISSING, names))
    client, destination = (
        Mock(**{"whole.return_value": {"items": items}}),
        Mock(**{"settle.return_value": False}),
    )
    with opened(base, seconds=seconds) as infobase:
        companies = companies_in(infobase, [entity])
        is_in = pull_companies(
            client, infobase, companies, QUARTER.end, told, destination, Progress(disable=True)
        )
    pulled = [each for call in destination.put.call_args_list for each in call.args[1]]
    return is_in, {(r.division, f"card {r.account}" if r.is_card else r.account): book for r, book in pulled}


def read(workbook):
    result = RecognitionResult.model_validate_json(
        recognize(workbook.content("a base"), workbook.name).to_json()
    )
    (document,) = result.documents
    assert document.checks == []
    return document


def figures(rows):
    opening = sum(row.opening_debit - row.opening_credit for row in rows)
    closing = sum(row.closing_debit - row.closing_credit for row in rows)
    return opening, sum(row.turnover_debit for row in rows), sum(row.turnover_credit for row in rows), closing


def truth(amounts):
    return amounts.opening, amounts.turnover_debit, amounts.turnover_credit, amounts.closing


def leaves(workbook):
    rows = [row for row in read(workbook).rows if row.data_type in ("BU", "SUM") and row.row_type != "TOTAL"]
    parents, by_number = {row.parent_row_number for row in rows}, {row.row_number: row for row in rows}
    for row in rows:
        if (above := by_number.get(row.parent_row_number)) and above.counterparty_name:
            row.counterparty_name, row.counterparty_inn = above.counterparty_name, above.counterparty_inn
    return [row for row in rows if row.row_number not in parents]


def test_each_figure_is_the_journals(beta):
    books, partner = beta.books, group().companies[2]
    is_in, pulled = pull(beta, books.company, (None, "62", "76", "91", "68", "51", "90", "card 62"))

    assert is_in
    chart = {row.account_code_raw: figures([row]) for row in leaves(pulled[None, None])}
    assert chart == {code: truth(each) for code, each in books.by(QUARTER, lambda side: side.account).items()}
    for account in ("62", "76"):
        rows = leaves(pulled[None, account])
        parties = {side.counterparty for side in books.leaves(QUARTER) if side.is_under(account)}
        for name in parties:
            own = [row for row in rows if row.counterparty_name == name]
            assert figures(own) == truth(books.amounts(QUARTER, account, name))
            assert {row.counterparty_inn for row in own} == {books.inns.get(name)}
        sides = sum(row.closing_debit + row.closing_credit for row in rows)
        assert sides == sum(books.amounts(QUARTER, account)[4:]), "nothing is netted above a contract"
    in_tenge = [row for row in read(pulled[None, "62"]).rows if row.data_type == "CUR"]
    assert figures(in_tenge) == truth(books.amounts(QUARTER, "62", ledger="CUR")) != (0, 0, 0, 0)
    items = books.by(QUARTER, lambda side: side.item if side.is_under("91.02") else None)
    rows = [row for row in leaves(pulled[None, "91"]) if row.account_code_raw == "91.02"]
    assert {row.name: row.turnover_debit for row in rows} == {k: v.turnover_debit for k, v in items.items()}
    for account in ("68", "51"):
        assert figures(leaves(pulled[None, account])) == truth(books.amounts(QUARTER, account))
    assert figures(read(pulled[None, "90"]).rows[:1]) == truth(books.amounts(QUARTER, "90"))
    card = read(pulled[None, "card 62"])
    sums = card.opening_balance, card.turnover_debit, card.turnover_credit, card.closing_balance
    assert sums == truth(books.amounts(QUARTER, "62", partner))
    assert any("по вх.д." in posting.document for posting in card.postings)
    assert {method for method, _ in beta.requests} == {"GET"}


def test_a_base_that_differs_in_every_reported_way_gives_the_same_workbooks():
    books, divisions, pulled = books_of(0), (HEAD_OFFICE, BRANCH), []
    for quirks in (Quirks(), OTHERWISE):
        with serving([books, books_of(2)], quirks) as base:
            is_in, workbooks = pull(base, books.company, (None, "62", "91", "card 62", "card 001"), divisions)
        assert is_in
        pulled.append(workbooks)

    same = {"totals_take_inactive", "publishes_documents"}
    assert {each.name for each in fields(Quirks) if getattr(OTHERWISE, each.name) == each.default} == same
    for key, workbook in pulled[0].items():
        # A card lists the analytics in the account's own order.
        rows = [[row.cells[:2], row.cells[4:]] for each in pulled for row in each[key].rows]
        assert rows[: len(rows) // 2] == rows[len(rows) // 2 :]
        assert key[1] == "card 62" or workbook.name == pulled[1][key].name
    for division in divisions:
        document, own = read(pulled[1][division, None]), books.leaves(QUARTER, "BU", division)
        assert document.header.division == division
        cash = sum(amounts.closing for side, amounts in own.items() if side.account == "51")
        assert next(row.closing_debit for row in document.rows if row.name == "51") == cash


def test_a_kazakh_base_is_read_by_its_own_names():
    books = books_of(3)
    with serving([books]) as base:
        _, pulled = pull(base, books.company, (None, "3310"))

    header, rows = read(pulled[None, None]).header, leaves(pulled[None, "3310"])
    assert (header.organization_inn, header.currency) == (books.company.inn, "KZT")
    assert figures(rows) == truth(books.amounts(QUARTER, "3310"))
    assert group().companies[1].inn in {row.counterparty_inn for row in rows}


def on(*words):
    return lambda change: (
        lambda target, rows: change(rows) if all(w in target for w in words) and rows else rows
    )


def without_the_largest(rows):
    return sorted(rows, key=lambda row: abs(row.get("СуммаTurnoverDr") or row.get("Сумма") or 0))[:-1]


def with_a_wrong_balance(rows):
    return [rows[0] | {"СуммаClosingBalanceDr": rows[0]["СуммаClosingBalanceDr"] + 1}, *rows[1:]]


def with_another_counterparty(rows):
    return [row | {"ExtDimensionDr1": key_of("nobody")} for row in rows]


CHART, ANALYTICS = ("BalanceAndTurnovers", "$select"), ("BalanceAndTurnovers", "AccountCondition")


@pytest.mark.parametrize(
    ("tamper", "reason"),
    [
        (on(*CHART)(without_the_largest), "debit and credit differ"),
        (on(*CHART)(with_a_wrong_balance), "miss its closing balance by 1.00"),
        (on(*CHART, "05-01T", "05-31T")(without_the_largest), "by a month"),
        (on(*CHART)(lambda rows: []), "no balances and no postings"),
        (on(*ANALYTICS)(without_the_largest), "by its analytics"),
        (on(*ANALYTICS)(lambda rows: rows + rows[:1]), "by its analytics"),
        (on(*ANALYTICS)(with_a_wrong_balance), "miss its closing balance"),
        (on(*ANALYTICS)(lambda rows: [{"Счет": 1}]), "a form that is not known"),
        (on("/Turnovers")(without_the_largest), "by its corresponding accounts"),
        (on("Records")(without_the_largest), "by its postings"),
        (on("Records")(with_another_counterparty), "by its postings"),
        (on("Records")(lambda rows: rows + rows), "came 2 times"),
        (on("ChartOfAccounts", "skip=0")(lambda rows: rows[1:]), "repeat rows"),
    ],
)
def test_a_lost_or_wrong_row_stops_all_of_the_company(beta, capsys, tamper, reason):
    beta.tamper = tamper

    assert pull(beta, beta.books.company) == (False, {})
    assert reason in capsys.readouterr().out


def test_lost_rows_that_cancel_are_found_by_their_count(beta, capsys):
    beta.tamper = on(*ANALYTICS)(lambda rows: [*rows, rows[0], rows[0]])
    beta.lose = on(*ANALYTICS)(lambda rows: rows[:-2])

    assert pull(beta, beta.books.company) == (False, {})
    assert "1C counts" in capsys.readouterr().out


def test_a_posting_made_meanwhile_stops_the_company(beta, capsys):
    def post_while_91_is_read(target, rows):
        if key_of("account", "91.02") in target:
            beta.ledger.post(
                beta.books, next(p for p in beta.books.postings[::-1] if p.debit.account == "26")
            )
        return rows

    beta.tamper = post_while_91_is_read

    assert pull(beta, beta.books.company, (None, "91")) == (False, {})
    assert "Someone has posted meanwhile" in capsys.readouterr().out


def test_totals_that_take_in_inactive_postings_do_not_pass_for_a_card(capsys):
    books = books_of(1)
    with serving([books], Quirks(totals_take_inactive=True)) as base:
        base.ledger.post(
            books, next(p for p in books.postings[::-1] if p.debit.account == "62.01"), active=False
        )
        assert pull(base, books.company) == (False, {})
    assert "by its postings" in capsys.readouterr().out


@pytest.mark.parametrize("errors", ["odata", "exception", "xml"])
def test_rows_that_the_users_rights_hide_are_never_left_out(beta, capsys, errors):
    beta.quirks = replace(beta.quirks, errors=errors)
    beta.hidden = {key_of("Catalog_Контрагенты", group().companies[2].spelling)}

    assert pull(beta, beta.books.company) == (False, {})
    assert "rights hide some rows" in capsys.readouterr().out


def test_a_name_that_a_list_loses_is_asked_for_alone_and_stays_text(beta):
    party = beta.ledger.objects["Catalog_Контрагенты"][
        key_of("Catalog_Контрагенты", group().companies[2].spelling)
    ]
    party["Description"] = "=1+1"
    beta.tamper = on("Catalog_Контрагенты")(
        lambda rows: [row for row in rows if row["Description"] != "=1+1"]
    )

    _, pulled = pull(beta, beta.books.company, ["62"])

    sheet = openpyxl.load_workbook(BytesIO(pulled[None, "62"].content("a base"))).active
    assert {(row[0].data_type, row[1].value) for row in sheet.rows if row[0].value == "=1+1"} == {
        ("s", party["ИНН"])
    }


def test_debtors_and_creditors_that_cancel_are_still_in_the_report(beta):
    first = beta.books.postings[0]
    debt = first._replace(
        debit=Side("76.09", "Должник"), credit=Side("76.09", "Кредитор"), amount=Decimal(100)
    )
    capital = first._replace(debit=Side("51"), credit=Side("80.09"))
    books = Books(beta.books.company, [debt, capital], {}, list)
    with serving([books]) as base:
        _, pulled = pull(base, books.company, ["76"])

    rows = leaves(pulled[None, "76"])
    assert [(row.counterparty_name, row.closing_debit, row.closing_credit) for row in rows] == [
        ("Должник", 100, 0),
        ("Кредитор", 0, 100),
    ]


def test_untidy_books_are_read_back_as_they_are(beta):
    first, names = beta.books.postings[0]._replace(date=QUARTER.end), ("001", "БУ", "Вал.", "=A1")
    postings = [
        first._replace(debit=Side("62.01", name, name), credit=Side("51"), amount=Decimal(7))
        for name in names
    ]
    postings += [
        first._replace(debit=Side("62", "Старый"), credit=Side("62.01"), amount=Decimal("12345678901.23")),
        first._replace(debit=Side("МЦ.04"), credit=Side(""), amount=Decimal(5)),
    ]
    books = Books(beta.books.company, postings, {}, list)
    with serving([books]) as base:
        _, pulled = pull(base, books.company, [None, "62"])

    chart = {
        row.account_code_raw: (row.closing_debit, row.closing_credit) for row in leaves(pulled[None, None])
    }
    big = Decimal("12345678901.23")
    assert chart == {"51": (-28, 0), "62": (big, 0), "62.01": (28 - big, 0), "МЦ.04": (5, 0)}
    debts = {
        row.counterparty_name: row.closing_debit for row in leaves(pulled[None, "62"]) if row.turnover_debit
    }
    assert debts == {"Старый": big, **dict.fromkeys(names, 7)}


def test_without_published_documents_a_card_still_tells_them_apart():
    books = books_of(1)
    with serving([books], Quirks(publishes_documents=False)) as base:
        _, pulled = pull(base, books.company, ["card 62"])

    partner = group().companies[2].spelling
    own = [p for p in books.postings if p.date >= QUARTER.start]
    documents = {
        p.document for p in own for s in (p.debit, p.credit) if s.is_under("62") and s.counterparty == partner
    }
    headings = {posting.document.partition("\n")[0] for posting in read(pulled[None, "card 62"]).postings}
    assert len(headings) == len(documents) > 1


def test_a_slow_or_busy_base_is_waited_for_but_not_for_ever(beta, pauses):
    beta.troubles = ["silence", 503, 429, None, "cut", 504]
    assert pull(beta, beta.books.company, [None], seconds=1)[0]
    assert pauses == [2, 10, 30, 2, 10]

    beta.troubles = [503] * 5
    with pytest.raises(PullFailed, match="it answers 503"):
        pull(beta, beta.books.company)


def test_books_whose_division_is_not_sure_are_not_guessed_at(capsys):
    books, divisions = books_of(0), ("Москва", BRANCH, "Тверь")
    with serving([books]) as base:
        assert pull(base, books.company, [None], divisions) == (False, {})
        assert "say it with --division" in capsys.readouterr().out

        _, pulled = pull(base, books.company, [None], divisions, told=["москва"])
        assert set(pulled) == {("Москва", None), (BRANCH, None)}, "Тверь has a base of its own"

        organisations = base.ledger.objects["Catalog_Организации"]
        branch = next(each for each in organisations.values() if each["ОбособленноеПодразделение"])
        branch |= {
            "ОбособленноеПодразделение": False,
            "ГоловнаяОрганизация_Key": None,
            "ИНН": books.company.inn,
        }
        assert pull(base, books.company, [None]) == (False, {})
        assert "may count the books twice" in capsys.readouterr().out

        branch["ОбособленноеПодразделение"] = True
        del organisations[key_of("Catalog_Организации", books.company.name)]
        assert pull(base, books.company, [None]) == (False, {})
        assert "only the books of a branch" in capsys.readouterr().out


def test_a_refusal_says_what_to_switch_on_and_never_shows_the_password(beta):
    def refusal(**options):
        with pytest.raises(PullFailed) as failure, opened(beta, **options):
            pass
        return str(failure.value)

    assert "УдаленныйДоступOData" in refusal(password="другой")
    beta.published -= {"Catalog_Валюты", beta.ledger.chart}
    assert "«Состав», and tick: ChartOfAccounts_Хозрасчетный, Catalog_Валюты." in refusal()
    beta.url += "x"
    assert "Публикация на веб-сервере" in refusal()

    def quoting_the_request(target, authorization):
        raise Refusal(500, None, f"{authorization} {PASSWORD}")

    beta.answer = quoting_the_request
    assert "Basic *** ***" in refusal()


@pytest.mark.parametrize("after", ["", "/", "/ru_RU/", "/odata", "/odata/standard.odata/$metadata", "/?x=1"])
def test_the_address_is_taken_as_people_copy_it(after):
    assert (
        root_of_interface(f" https://1c.example/a/7{after}") == "https://1c.example/a/7/odata/standard.odata/"
    )


@pytest.mark.parametrize(
    "url", ["1c.example/buh", "ftp://1c.example", "https://u:secret@1c.example", "http://h:x"]
)
def test_another_address_is_refused_without_being_quoted(url):
    with pytest.raises(ValueError, match=r"^(write it as|give the user)"):
        root_of_interface(url)
