"""`oborotka report`, against the API behind a real socket."""

import csv
import json
from decimal import Decimal
from zipfile import ZipFile

import openpyxl
import pytest
import typer

from cli.commands.report import report
from cli.demo import books as demo
from cli.demo.group import card_files, demo_group
from cli.generator import Line, from_lines, quarter
from cli.generator.journal import report_pack
from tests.integration.operations.driving import command, served
from tests.support.desk import open_desk

ALPHA, BETA, END = 'ООО "Альфа"', 'ООО "Бета"', "2026-03-31"
STRANGER = "=1+1 [red]ООО"
# Альфа says that Бета owes it 1,234,567.89. Бета says 500 less.
BOOKS = {
    ALPHA: [
        Line("62.01", BETA, "Договор 1", opening="1234567.89"),
        Line("62.01", STRANGER, "Договор 2", opening="10.00"),
        Line("80", opening="-1234577.89"),
    ],
    BETA: [Line("60.01", ALPHA, "Договор 1", opening="-1234067.89"), Line("51", opening="1234067.89")],
}


class Run:
    def __init__(self, desk, url):
        self.desk, self.url, self.inn = desk, url, {}

    async def __call__(self, *arguments, code=0, **settings):
        result = await command(self.desk.installation, "report", *arguments, url=self.url, **settings)
        assert result.exit_code == code, result.output
        return result

    async def lines(self, *arguments):
        return [" ".join(line.split()) for line in (await self(*arguments)).stdout.splitlines()]


@pytest.fixture(scope="module")
async def run(services):
    """Signed twice, with an adjustment in between. Гамма has sent only a file that failed."""
    async with open_desk(services) as desk, served(desk.app) as port:
        run, rest = Run(desk, f"http://127.0.0.1:{port}"), desk.rest
        desk.installation.services = None  # No command here needs Kafka.
        entities = {name: await rest.add_entity(name) for name in (*BOOKS, "Гамма")}
        run.inn = {name: entity["inn"] for name, entity in entities.items()}
        for name, lines in BOOKS.items():
            await desk.load(entities[name], from_lines(lines, organization=name, account=None, fields=()))
            debts = from_lines([line for line in lines if line.counterparty], organization=name)
            run.document = await rest.document(await desk.load(entities[name], debts))
        await desk.load(entities["Гамма"], b"a;b\n1;2\n", "список.csv")
        await rest.json("PUT", "/required-pack", json={"accounts": [None], "exceptions": []})
        signing = {"period_end": END, "force": True, "reason": "Срок"}
        first = await rest.json("POST", "/closes", 201, json=signing)
        await rest.json("POST", f"/closes/{first['id']}/reopen", json={"reason": "Товар в пути"})
        lines = [
            {"account": "41", "debit": "500", "credit": "0"},
            {"account": "62", "debit": "0", "credit": "500"},
        ]
        await rest.json(
            "POST", "/adjustments", 201, json={"period_end": END, "description": "В пути", "lines": lines}
        )
        await rest.json("POST", "/closes", 201, json=signing)
        yield run


def printed(inn):
    """For each command, its arguments and the start of a line that it must print."""
    return {
        "periods": ([], "2026-03-31 2 4"),
        "trial-balance": (["--entity", inn[ALPHA]], "Total 1,234,577.89 1,234,577.89 0.00 0.00 1,234,577.89"),
        "statements": (["--entity", inn[ALPHA]], "1230 Receivables 1,234,577.89"),
        "completeness": ([], f"Гамма {inn['Гамма']} MISSING"),
        "missing": (["--entity", inn["Гамма"]], f"Гамма {inn['Гамма']} whole chart 2026-01-01 2026-03-31"),
        "pending": ([], "Гамма список.csv ERROR"),
        "continuity": ([], "Documents compared: 0; not compared: 4."),
        "unlinked": ([], f"{STRANGER} 10.00 0.00 1"),
        "reconciliation": (["--unresolved"], f"{ALPHA} {BETA} 1,234,567.89 -1,234,067.89 500.00 DIFFERENT"),
        "pair": ([inn[BETA], inn[ALPHA]], "Class TRADE -1,234,067.89 1,234,567.89 500.00"),
        "consolidation": ([], "62 1,234,577.89 0.00 0.00 1,234,067.89 0.00 500.00 10.00 0.00"),
        "entries": ([], f"1 DEBTS {BETA} {ALPHA} 60.01 1,234,067.89 0.00"),
        "eliminations": ([], f"{BETA} {ALPHA} TRADE 60.01 1,234,067.89 0.00"),
        "unreconciled": ([], f"{ALPHA} {BETA} TRADE 62.01 500.00 0.00"),
        "adjustments": ([], "41 500.00 0.00"),
        "checklist": ([], "Waived by admin@localhost (Срок): PAIR_UNRESOLVED"),
        "closes": ([], "2026-03-31 1 REOPENED"),
        "changes": ([], "62 510.00 0.00 10.00 0.00"),
    }


async def test_statements_are_the_groups_unless_a_company_is_named(run):
    lines = await run.lines("statements")

    assert lines[0] == "The group"
    assert any(line.startswith("1210 Inventories") and "500.00" in line for line in lines)


TESTED_APART = {"export", "document", "pack", "postings", "sales", "card"}
NAMES = list(typer.main.get_group(report).commands)


@pytest.mark.parametrize("name", [name for name in NAMES if name not in TESTED_APART])
async def test_each_report_prints_its_figures_and_saves_as_a_workbook(run, name, tmp_path):
    arguments, expected = printed(run.inn)[name]

    lines = await run.lines(name, *arguments)
    await run(name, *arguments, "-o", tmp_path / "saved.xlsx")

    assert any(line.startswith(expected) for line in lines), "\n".join(lines)
    sheets = [list(sheet.values) for sheet in openpyxl.load_workbook(tmp_path / "saved.xlsx")]
    if name == "continuity":
        assert expected in [line[0] for line in sheets[1]]
    else:
        assert len(sheets[0]) > 1


async def test_an_earlier_version_is_given_as_it_was_signed(run):
    lines = await run.lines("consolidation", "--period-end", "31.03.2026", "--version", 1)
    signed = json.loads((await run("reconciliation", "--version", 1, "--format", "json")).stdout)

    assert lines[0] == "Consolidation on 2026-03-31, version 1 (REOPENED, with open points)"
    assert (await run.lines("adjustments", "--version", 1)).count("0 line(s).") == 1
    assert (await run.lines("adjustments", "--live"))[0].endswith(", today's figures")
    assert any(line.startswith("62 1,234,577.89 0.00 0.00 1,234,067.89 0.00 0.00 510.00") for line in lines)
    assert [pair["difference"] for pair in signed["items"]] == ["500.00"]


async def test_exports_and_the_pack_are_saved_whole(run, tmp_path):
    exported = (await run("export", "--entity", run.inn[BETA])).stdout
    await run("document", run.document["id"], "--format", "csv-ru", "-o", tmp_path / "60.csv")
    await run("pack", "-o", tmp_path / "pack.zip")

    assert "1234067.89" in exported and "1234567.89" not in exported
    assert ";1234067,89;" in (tmp_path / "60.csv").read_text("utf-8-sig")
    with ZipFile(tmp_path / "pack.zip") as pack:
        assert pack.testzip() is None
        assert sum(name.endswith("ОСВ.xlsx") for name in pack.namelist()) == 4


async def test_a_name_stays_text_in_a_spreadsheet_and_the_notes_stay_out_of_its_rows(run):
    result = await run("unlinked", "--format", "csv")

    _captions, (name, _inn, balance, *_) = csv.reader(result.stdout.splitlines())
    assert (name, Decimal(balance)) == (f"'{STRANGER}", 10)
    assert "The period ends on 2026-03-31" in result.stderr


async def test_a_refusal_names_its_cause_and_leaves_the_earlier_file_as_it_was(run, tmp_path):
    (earlier := tmp_path / "earlier.xlsx").write_bytes(b"earlier")

    for arguments, code, cause in [
        (["export", "--period-end", "2020-03-31", "-o", earlier], 1, "NOTHING_TO_EXPORT"),
        (["trial-balance", "--entity", "1", "-o", earlier], 1, "UNKNOWN_LEGAL_ENTITY"),
        (["consolidation", "--version", 3, "-o", earlier], 1, "no close of version 3"),
        (["pack", "--period-end", "2026-06-30"], 1, "is not signed"),
        (["pack", "-o", earlier], 2, "comes as zip"),
        (["periods", "-o", tmp_path / "a.xls"], 2, "comes as table"),
        (["periods", "-o", tmp_path / "absent/a.csv"], 1, "No such file or directory"),
    ]:
        assert cause in (await run(*arguments, code=code)).stderr

    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("earlier.xlsx", b"earlier")]


async def test_postings_ask_for_the_cards_and_then_name_the_invoice_that_one_side_never_booked(
    services, tmp_path
):
    async with open_desk(services) as desk, served(desk.app) as port:
        desk.installation.services = None
        run, pair = Run(desk, f"http://127.0.0.1:{port}"), (demo.ALPHA, demo.GAMMA)
        entities = {company: await desk.rest.add_entity(company.name, company.inn) for company in pair}
        for company, entity in entities.items():
            await desk.load(entity, report_pack(demo_group().books(company), quarter(2026, 2)))
        postings = ["postings", *(company.inn for company in pair), "--unmatched"]

        without_cards = await run.lines(*postings)
        for file in card_files():
            file_id = await desk.load(entities[file.company], file.versions[-1], file.name)
        with_cards, sales = await run.lines(*postings), await run.lines("sales")
        await run(*postings, "-o", tmp_path / "act.xlsx")
        card = await run("card", (await desk.rest.card(file_id))["documents"][0]["id"])

    assert any(
        line.startswith(f"Needed: the card of account 62 from {demo.ALPHA.name}") for line in without_cards
    )
    (invoice,) = [line for line in with_cards if line.startswith(("ONLY_", "AMOUNT_"))]
    assert invoice.startswith("ONLY_A 184,500.00 184,500.00")
    assert any(line.startswith(f"{demo.ALPHA.name} {demo.GAMMA.name} 2026-") for line in sales)
    assert openpyxl.load_workbook(tmp_path / "act.xlsx").worksheets[0].max_row > 1
    assert card.stdout.count("\n") > 2
