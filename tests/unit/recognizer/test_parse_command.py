import csv
import json
import subprocess
import sys
from decimal import Decimal
from io import StringIO

import openpyxl
import pytest
import typer
from typer.testing import CliRunner

from cli.commands.parse import parse
from cli.generator import generate, near_miss, spoil, write

REPORT = generate(1)


@pytest.fixture
def run(tmp_path):
    app = typer.Typer()
    app.command()(parse)

    def run(sheet, *options):
        if sheet:
            (tmp_path / "осв.xlsx").write_bytes(write(sheet))
        return CliRunner().invoke(app, [str(tmp_path / "осв.xlsx"), *map(str, options)])

    return run


def test_the_result_goes_to_stdout_and_findings_to_stderr(run):
    ran = run(spoil(REPORT))
    assert ran.exit_code == 0
    assert len(json.loads(ran.stdout)["documents"][0]["rows"]) == len(REPORT.rows)
    assert "ROW_EQUATION [TDSheet]: Row" in ran.stderr


def test_csv_is_the_leaves_and_a_control_total(run):
    _, *leaves, total = csv.reader(StringIO(run(REPORT, "--format", "csv").stdout))
    assert len(leaves) == len(REPORT.leaves())
    assert tuple(map(Decimal, total[-6:])) == REPORT.leaf_totals()


def test_the_outputs_extension_chooses_the_format(run, tmp_path):
    assert run(REPORT, "--output", tmp_path / "flat.xlsx").exit_code == 0
    assert openpyxl.load_workbook(tmp_path / "flat.xlsx").worksheets[0].max_row == len(REPORT.leaves()) + 1


def test_a_refusal_exits_1_names_the_cause_and_writes_nothing(run, tmp_path):
    ran = run(near_miss("account_analysis"), "--output", tmp_path / "out.json")
    assert (ran.exit_code, ran.stdout, (tmp_path / "out.json").exists()) == (1, "", False)
    assert "account analysis" in ran.stderr


def test_a_missing_file_is_named(run):
    ran = run(None)
    assert ran.exit_code == 1
    assert "осв.xlsx: No such file" in ran.stderr


def test_the_source_is_never_overwritten(run, tmp_path):
    assert run(REPORT, "--output", tmp_path / "осв.xlsx").exit_code == 2
    assert (tmp_path / "осв.xlsx").read_bytes() == write(REPORT)


def test_a_card_is_a_flat_table_of_postings_with_a_control_total(run):
    ran = run(near_miss("account_card", rows=5), "--format", "csv")
    *postings, total = csv.DictReader(StringIO(ran.stdout))
    assert [(line["Счет Дт"], line["Счет Кт"], line["Кредит"]) for line in postings] == [
        ("60.01", "51", "0.00")
    ] * 5
    assert Decimal(total["Дебет"]) == 1_000_000 + Decimal(postings[-1]["Текущее сальдо, Дт минус Кт"]) > 0


def test_a_flat_table_never_mixes_balances_with_postings(run):
    both = [near_miss("account_card", rows=5), REPORT]
    balances, postings = run(both, "--format", "csv"), run(both, "--format", "csv", "--table", "postings")
    assert len(balances.stdout.splitlines()) == len(REPORT.leaves()) + 2
    assert "--table postings" in balances.stderr
    assert len(postings.stdout.splitlines()) == 5 + 2
    absent = run(REPORT, "--format", "csv", "--table", "postings")
    assert (absent.exit_code, absent.stdout) == (1, "")


def test_running_out_of_memory_is_said_plainly(run, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr("recognizer.readers.xlsx.scan_marks", exhausted)
    ran = run(REPORT)
    assert (ran.exit_code, type(ran.exception)) == (1, SystemExit)
    assert "MEMORY_LIMIT" in ran.stderr


def test_the_flat_table_keeps_the_balance_of_an_account_whose_analytics_have_none(run):
    report = generate(1, account="90.01")
    *_, total = csv.reader(StringIO(run(report, "--format", "csv").stdout))
    assert Decimal(total[-1]) - Decimal(total[-2]) == report.rows[-1].closing_credit > 0


def test_a_usual_workbook_loads_nothing_that_only_other_files_need(tmp_path):
    (tmp_path / "осв.xlsx").write_bytes(write(REPORT))
    script = "import sys, cli.main; cli.main.app(standalone_mode=False); print(*sys.modules)"
    command = [sys.executable, "-c", script, "parse", tmp_path / "осв.xlsx", "-o", tmp_path / "out.json"]
    loaded = set(subprocess.check_output(command, text=True).split())
    assert "recognizer.readers.xlsx" in loaded
    unused = {"cards.card", "readers.xlsx_scattered", "readers.xls", "table.sum_tree"}
    assert not loaded & {"stdnum", "ssl", "numpy", *(f"recognizer.{name}" for name in unused)}
