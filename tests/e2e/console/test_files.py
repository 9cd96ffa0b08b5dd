"""A file's card, and the decisions about its documents with their ways back."""

import re

from playwright.async_api import expect

from cli.generator import Line, quarter, spoil, write
from tests.e2e.console.driving import answer, button, download, report_of, row_of


def owing(company, amount, **options):
    return report_of(company, Line("60.01", "Икс", "Договор 1", credit=amount), **options)


async def test_an_expected_date_that_was_mistyped_can_be_corrected(console, branch):
    company = await branch.company()
    page = await console(await branch.token(), f"companies/{company['id']}")
    await expect(page.get_by_role("heading", name="No files yet")).to_be_visible()

    async with page.expect_file_chooser() as picker:
        await button(page, "Upload files").press("Enter")
    await (await picker.value).set_files(
        {"name": "a.xlsx", "mimeType": "", "buffer": write(report_of(company))}
    )
    await page.get_by_label("Last day of the period").fill("2026-09-30")
    await answer(page, "Upload")

    await expect(row_of(page, "a.xlsx")).to_contain_text("the upload expected 2026-09-30")
    await row_of(page, "a.xlsx").get_by_role("link", name="a.xlsx").click()
    await expect(page.locator(".title")).to_contain_text("Not counted")
    await button(page, "Correct the expected date").click()
    await page.get_by_label("Last day of the period").fill("2026-06-30")
    await answer(page, "Save")

    await expect(page.locator(".title")).to_contain_text("Processed")
    await expect(page.locator(".findings")).to_have_count(0)


async def test_a_replacement_shows_what_changed_and_can_be_withdrawn_and_restored(console, branch):
    company = await branch.company()
    new = write(owing(company, 250))
    first = await branch.processed(company, owing(company, 100), "Первый.xlsx")
    card = await branch.processed(company, new, "Второй.xlsx")
    page = await console(await branch.token(), f"files/{card['id']}")

    await expect(row_of(page, "Первый.xlsx")).to_contain_text("Replaced")
    await expect(page.get_by_text("it replaced an earlier file")).to_be_visible()
    await expect(button(page, "Delete")).to_have_count(0)
    assert await download(button(page, "Original")) == ("Второй.xlsx", new)

    await button(page, "Withdraw…").click()
    await answer(page, "Withdraw")
    await expect(page.get_by_label("Reason")).to_have_accessible_description("Fill this in.")
    await page.get_by_label("Reason").fill("Не та база")
    await answer(page, "Withdraw")
    await expect(page.locator(".title")).to_contain_text("Withdrawn")
    assert (await branch.rest.document(first["id"]))["is_current"]

    await button(page, "Restore…").click()
    await page.get_by_label("Reason").fill("Всё-таки та")
    await answer(page, "Restore")
    await page.get_by_role("link", name="What changed").click()
    number = next(row.row_number for row in owing(company, 250).rows if row.name == "Договор 1")
    await expect(row_of(page, "Договор 1").get_by_role("cell").first).to_have_text(str(number))
    for name in ("Договор 1", "Итого"):
        await expect(row_of(page, name)).to_contain_text("250,00 was 100,00")

    await page.go_back()
    await page.get_by_role("link", name="History").click()
    await page.get_by_role("combobox", name="Action").select_option(label="Document withdrawn")
    await expect(page.locator("tbody tr")).to_contain_text(["Не та база"])
    await expect(page.locator("tbody tr")).to_contain_text("@example.com")


async def test_a_version_replaced_under_an_open_dialog_is_not_confirmed(console, branch):
    company = await branch.company()
    card = await branch.processed(company, spoil(owing(company, 100)))
    (document,) = card["documents"]
    page = await console(await branch.token(), f"documents/{document['id']}")
    dialog = page.get_by_role("dialog")

    await button(page, "Confirm").click()
    await expect(dialog).to_contain_text(f"confirming: {len(document['checks'])}")
    correction = await branch.processed(company, owing(company, 250))
    await answer(page, "Confirm")
    await dialog.get_by_role("link", name="Open the new version").click()
    assert (await branch.rest.document(card["id"]))["status"] == "NEEDS_CHECK"

    await expect(row_of(page, "Договор 1")).to_contain_text("250,00")
    await button(page, "Confirm").click()
    await answer(page, "Confirm")
    await expect(page.locator(".title")).to_contain_text("Confirmed")
    await button(page, "Reopen…").click()
    await page.get_by_label("Reason").fill("Рано")
    await answer(page, "Reopen")
    await expect(page.locator(".title")).to_contain_text("Recognised")
    assert (await branch.rest.document(correction["id"]))["status"] == "RECOGNIZED"


async def test_confirming_all_leaves_out_remarks_and_other_periods(console, branch):
    company = await branch.company()
    sheets = [
        report_of(company, Line("60.01", "Икс", credit=1), sheet_name="60"),
        report_of(company, Line("62.01", "Икс", debit=1), sheet_name="62"),
        spoil(report_of(company, Line("76.05", "Икс", "Договор", debit=1), sheet_name="76")),
        report_of(company, period=quarter(2026, 1), sheet_name="Первый квартал"),
    ]
    card = await branch.processed(company, write(sheets))
    page = await console(await branch.token(), "?period=2026-06-30")

    await button(page, "Confirm all without remarks").click()
    await answer(page, "Confirm 2 documents")

    await expect(page.get_by_text("Confirmed: 2 of 2.")).to_be_visible()
    statuses = [document["status"] for document in (await branch.rest.card(card["id"]))["documents"]]
    assert statuses == ["CONFIRMED", "CONFIRMED", "NEEDS_CHECK", "RECOGNIZED"]


async def test_a_deleted_file_leaves_the_screens_that_showed_it(console, branch):
    company = await branch.company()
    card = await branch.processed(company, report_of(company))
    page = await console(await branch.token(), f"files/{card['id']}")
    reader = await console(await branch.token("viewer"), f"documents/{card['documents'][0]['id']}")
    await expect(row_of(reader, "Договор 1")).to_be_visible()
    await expect(reader.get_by_role("button", name=re.compile("Confirm|Withdraw"))).to_have_count(0)

    await button(page, "Delete").click()
    await answer(page, "Delete")

    await expect(page.get_by_role("heading", name="No files yet")).to_be_visible()
    await expect(reader.get_by_role("heading", name="Not found")).to_be_visible()
    await expect(reader.get_by_role("treegrid")).to_have_count(0)
