"""What the console saves, opened as a Russian accountant's spreadsheet program opens it."""

import asyncio
import os
import shutil
import subprocess

import openpyxl
from playwright.async_api import expect

from cli.generator import Line
from tests.e2e.console.driving import button, download, go, report_of

# What Russian Excel assumes: semicolons, double quotes, UTF-8 by its mark, from line 1, the locale ru-RU.
RUSSIAN_CSV = "Text - txt - csv (StarCalc):59,34,76,1,,1049"
NAMES = ['ООО "Икс; Игрек"', "=1+1"]


def opened_in_libreoffice(path):
    """The first sheet's rows, as LibreOffice holds them: a cell is a number only if it took it for one."""
    assert shutil.which("soffice"), (
        "This test needs LibreOffice (on Debian: apt-get install libreoffice-calc)."
    )
    folder = path.parent
    command = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    command += [f"--infilter={RUSSIAN_CSV}"] if path.suffix == ".csv" else []
    command += ["--convert-to", "xlsx", "--outdir", folder / "opened", path]
    subprocess.run(
        command, env={**os.environ, "LC_ALL": "ru_RU.UTF-8"}, check=True, capture_output=True, timeout=180
    )
    return list(
        openpyxl.load_workbook(folder / "opened" / f"{path.stem}.xlsx", data_only=True).worksheets[0].values
    )


async def test_exports_open_under_a_russian_locale_and_an_empty_one_is_refused(console, branch, tmp_path):
    company = await branch.company()
    lines = [Line("60.01", NAMES[0], credit="1234567.89"), Line("60.02", NAMES[1], debit="1.05")]
    card = await branch.processed(company, report_of(company, *lines))
    page = await console(
        await branch.token("viewer"), f"documents/{card['documents'][0]['id']}", locale="ru-RU"
    )

    (tmp_path / "book.xlsx").write_bytes((await download(button(page, "Excel")))[1])
    await button(page, "Другие форматы").click()
    (tmp_path / "text.csv").write_bytes(
        (await download(page.get_by_role("button", name="русского Excel")))[1]
    )

    for name in ("book.xlsx", "text.csv"):
        rows = await asyncio.to_thread(opened_in_libreoffice, tmp_path / name)
        credit, debit = (next(row for row in rows if amount in row) for amount in (1234567.89, 1.05))
        assert NAMES[0] in credit, name
        assert any(str(cell).endswith(NAMES[1]) for cell in debit), name
        assert "BU" not in credit and "SUM" not in credit, name

    await go(page, "completeness?period=2020-03-31")
    await expect(page.get_by_label("Период")).to_have_value("2020-03-31")
    await button(page, "Excel").click()
    await expect(page.locator(".toast")).to_contain_text("нет")
