"""What the console saves, opened as a Russian accountant's spreadsheet program opens it."""

import asyncio
import io
import os
import shutil
import subprocess

import openpyxl
from playwright.async_api import expect

from cli.generator import Line
from tests.e2e.console.driving import button, download, go, report_of
from tests.support.installation import ADMIN_TOKEN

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

    await button(page, "Другие форматы").click()
    async with page.expect_download() as saved:
        await page.get_by_role("button", name="с количеством").click()
    assert "all_indicators=true" in (await saved.value).url

    await go(page, "completeness?period=2020-03-31")
    await expect(page.get_by_label("Период")).to_have_value("2020-03-31")
    await button(page, "Excel").click()
    await expect(page.locator(".toast")).to_contain_text("нет")
    page = await console(ADMIN_TOKEN)
    for path, heading in {
        "reconciliation": "No intercompany balances",
        f"companies/{company['id']}/books": "No report counts",
        f"companies/{company['id']}/statements": "No statements",
        "consolidation": "Nothing to consolidate",
    }.items():
        await go(page, f"{path}?period=2020-03-31")
        await expect(page.get_by_role("heading", name=heading)).to_be_visible()
        await button(page, "Excel").click()
        await expect(page.locator(".toast")).to_contain_text("nothing to export")


async def test_an_export_has_what_the_screen_shows(console, demo, group_token):
    async def rows_saved(label):
        return list(
            openpyxl.load_workbook(io.BytesIO((await download(button(page, label)))[1])).active.values
        )

    (gamma,) = (await demo.rest.read("/legal-entities", search="трейд гамма"))["items"]
    page = await console(group_token, "reconciliation?period=2026-06-30&status=MATCHED")
    await page.get_by_label("Find a company").fill(gamma["inn"][-6:])
    await expect(page.get_by_role("rowheader")).to_have_text(["Гамма Трейд"])
    squares = page.locator(".board a")
    _, *pairs = await rows_saved("Excel")
    assert len(pairs) == await squares.count() > 0

    await squares.first.click()
    assert "Сальдо сторон совпадает." in [row[0] for row in await rows_saved("Reconciliation act")]

    await go(page, f"companies/{gamma['id']}/books?period=2026-06-30&tops=1")
    accounts = page.get_by_role("table", name="Trial balance").locator(".code")
    await expect(accounts.first).to_be_visible()
    assert [row[0] for row in (await rows_saved("Excel"))[1:]] == await accounts.all_inner_texts()
