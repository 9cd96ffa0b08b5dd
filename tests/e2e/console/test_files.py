"""Uploading, the file's card, confirming and deleting."""

from playwright.async_api import expect

from cli.generator import Line, near_miss, quarter, spoil, write
from tests.e2e.console.driving import answer, button, download, drop, report_of, row_of


async def test_a_file_dropped_on_a_row_turns_its_missing_cell_live(console, branch, tmp_path):
    company = await branch.company()
    await branch.processed(company, report_of(company, period=quarter(2026, 1)))
    (tmp_path / "ОСВ 60.xlsx").write_bytes(write(report_of(company)))
    page, colleague = [await console(await branch.token(), "?period=2026-06-30") for _ in range(2)]
    for each in (page, colleague):
        await expect(each.get_by_role("link", name="Account 60, Missing")).to_be_visible()

    await drop(row_of(page, company["name"]), tmp_path / "ОСВ 60.xlsx")

    await expect(page.get_by_role("complementary", name="Uploads")).to_contain_text("Processed")
    await expect(colleague.get_by_role("link", name="Account 60, Recognised")).to_be_visible()


async def test_each_file_of_a_dropped_folder_gets_its_own_outcome(console, branch, tmp_path):
    company = await branch.company()
    known = write(report_of(company, period=quarter(2026, 1)))
    await branch.processed(company, known)
    files = {
        "again.xlsx": known,
        "card.xlsx": write(near_miss("account_card")),
        "letter.docx": b"letter",
        "retyped.xlsx": write(spoil(report_of(company))),
        "~$retyped.xlsx": b"Excel's lock",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    page = await console(await branch.token(), locale="ru-RU")

    await drop(page.get_by_role("heading", level=1), tmp_path)
    await answer(page, "Загрузить")

    tray = page.get_by_role("complementary", name="Загрузки")
    await expect(tray).to_contain_text("готово 4 из 4, с ошибкой: 3")
    for name, outcome in {
        "again.xlsx": "Открыть",
        "card.xlsx": "Это карточка счета",
        "letter.docx": "Не принят",
        "retyped.xlsx": "Нужна проверка",
    }.items():
        await expect(tray.get_by_role("listitem").filter(has_text=name)).to_contain_text(outcome)
    await expect(page.get_by_role("table", name="не попавшие в отчёты")).to_contain_text("card.xlsx")
    await tray.get_by_role("link", name="card.xlsx").click()
    await expect(page.get_by_role("alert")).to_contain_text("Это карточка счета")


async def test_the_picker_sends_the_period_that_the_user_expects(console, branch):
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

    await expect(row_of(page, "a.xlsx")).to_contain_text("Needs a check")
    await row_of(page, "a.xlsx").get_by_role("link", name="a.xlsx").click()
    await expect(page.locator(".findings")).to_contain_text("PERIOD_MISMATCH")


async def test_a_card_leads_to_its_versions_and_to_what_changed(console, branch):
    company = await branch.company()
    old, new = (write(report_of(company, Line("60.01", "Икс", "Договор 1", credit=by))) for by in (100, 250))
    await branch.processed(company, old, "Первый.xlsx")
    card = await branch.processed(company, new, "Второй.xlsx")
    page = await console(await branch.token(), f"files/{card['id']}")

    await expect(row_of(page, "Первый.xlsx")).to_contain_text("Replaced")
    await expect(page.get_by_text("it replaced an earlier file")).to_be_visible()
    await expect(button(page, "Delete")).to_have_count(0)
    assert await download(button(page, "Original")) == ("Второй.xlsx", new)

    await page.get_by_role("link", name="What changed").click()
    await expect(row_of(page, "Договор 1")).to_contain_text("250,00 was 100,00")


async def test_confirming_asks_first_and_names_the_remarks(console, branch):
    company = await branch.company()
    card = await branch.processed(company, spoil(report_of(company)))
    (document,) = card["documents"]
    page = await console(await branch.token(), f"documents/{document['id']}")

    await button(page, "Confirm").click()
    await expect(page.get_by_role("dialog")).to_contain_text(f"confirming: {len(document['checks'])}")
    await page.keyboard.press("Escape")
    assert (await branch.rest.document(card["id"]))["status"] == "NEEDS_CHECK"

    await button(page, "Confirm").click()
    await answer(page, "Confirm")
    await expect(page.locator(".title")).to_contain_text("Confirmed")
    assert (await branch.rest.document(card["id"]))["status"] == "CONFIRMED"


async def test_a_deleted_file_leaves_the_screens_that_showed_it(console, branch):
    company = await branch.company()
    card = await branch.processed(company, report_of(company))
    page = await console(await branch.token(), f"files/{card['id']}")
    reader = await console(await branch.token("viewer"), f"documents/{card['documents'][0]['id']}")
    await expect(row_of(reader, "Договор 1")).to_be_visible()

    await button(page, "Delete").click()
    await answer(page, "Delete")

    await expect(page.get_by_role("heading", name="No files yet")).to_be_visible()
    await expect(reader.get_by_role("heading", name="Not found")).to_be_visible()
    await expect(reader.get_by_role("treegrid")).to_have_count(0)
