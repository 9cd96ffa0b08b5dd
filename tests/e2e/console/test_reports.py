"""The demo's planted faults, found as an accountant finds them."""

import io

import openpyxl
from playwright.async_api import expect

from cli.generator import Line
from tests.e2e.console.driving import answer, button, download, go, report_of, row_of, token_of
from tests.support.installation import ADMIN_TOKEN


async def test_the_home_page_shows_what_is_missing_and_what_needs_a_check(console, group_token):
    page = await console(group_token)
    grid = page.get_by_role("table", name="Companies by accounts")

    await expect(grid.get_by_role("link", name="ООО «Омега Сервис», Account 62, Missing")).to_be_visible()
    await expect(grid.get_by_role("link", name="«Дельта Металл», Account 60, Needs a check")).to_be_visible()
    await expect(page.get_by_text("Pairs that match: 7 of 10 · Of them, with remarks")).to_be_visible()
    await expect(page.locator(".check.good")).to_have_count(0)

    await button(page, "1 Missing").click()
    await expect(grid.get_by_role("rowheader")).to_contain_text(["Омега"])
    await expect(grid.get_by_role("rowheader")).to_have_count(1)

    await page.get_by_label("Period").select_option(label="Q1 2026")
    await expect(button(page, "16 Confirmed")).to_be_visible()
    await expect(page.get_by_text("Pairs that match: 9 of 9")).to_be_visible()


async def test_the_chessboard_opens_down_to_the_rows_of_both_sides(console, group_token):
    page = await console(group_token, "reconciliation")

    await page.get_by_title("ООО «Альфа Холдинг» → ООО «Гамма Трейд»").click()

    await expect(page.locator(".heading .total")).to_have_text("Difference184 500,00")
    alpha, gamma = (page.get_by_role("table", name=name) for name in ("Альфа", "Гамма"))
    await expect(row_of(alpha, "62.01")).to_contain_text("4 264 392,91")
    await expect(row_of(gamma, "60.01")).to_contain_text("4 079 892,91")
    await row_of(gamma, "60.01").get_by_role("link").click()
    await expect(page.get_by_role("row", selected=True)).to_contain_text("Договор управления № 2")
    await expect(page.get_by_role("row", selected=True)).to_contain_text("4 079 892,91")


async def test_the_grid_and_the_chessboard_work_from_the_keyboard(console, group_token):
    page = await console(group_token)
    await page.get_by_role("link", name="АО «Бета Логистик», Account 60").focus()
    for key in ("ArrowRight", "ArrowDown"):
        await page.keyboard.press(key)
    await expect(page.get_by_role("link", name="АО «Сигма Энерго», Account 62")).to_be_focused()

    await go(page, "reconciliation")
    await page.get_by_label("Find a company").focus()
    for key in ("Tab", "ArrowRight", "ArrowRight", "Enter"):
        await page.keyboard.press(key)
    await expect(page.get_by_role("heading", level=1)).to_have_text("АО «Бета Логистик» — ООО «Гамма Трейд»")


async def test_a_side_without_a_report_is_never_shown_as_zero(console, group_token):
    page = await console(group_token, "reconciliation")

    square = page.get_by_title("ООО «Омега Сервис» → ООО «Дельта Металл»")
    await expect(square).to_have_text("no reportNo report")
    await square.click()
    await expect(page.get_by_role("heading", name="The report is not in")).to_be_visible()


async def test_a_break_in_continuity_leads_to_its_row(console, group_token):
    page = await console(group_token, "continuity")

    await expect(row_of(page, "Сигма Энерго")).to_contain_text("36 000,00")
    await page.get_by_role("link", name="252 293,71").click()
    await expect(page.get_by_role("row", selected=True)).to_contain_text("252 293,71")


async def test_the_reconciliation_downloads_as_a_workbook(console, group_token):
    page = await console(group_token, "reconciliation")

    name, content = await download(button(page, "Excel"))

    assert name.endswith(".xlsx")
    assert any(184500 in row for row in openpyxl.load_workbook(io.BytesIO(content)).active.values)


async def test_a_viewer_of_one_branch_sees_no_other_figures_and_no_controls(console, demo):
    page = await console(await token_of(demo.rest, "viewer", "Урал"))

    await expect(page.get_by_role("rowheader")).to_have_count(3)
    await expect(page.get_by_text("With another branch: 5")).to_be_visible()
    await expect(page.get_by_role("button", name="Upload")).to_have_count(0)

    await page.get_by_role("link", name="«Дельта Металл», Account 60").click()
    await expect(button(page, "Excel")).to_be_visible()
    await expect(button(page, "Confirm")).to_have_count(0)
    await page.get_by_role("link", name=".ods").click()
    await expect(button(page, "Original")).to_be_visible()
    await expect(button(page, "Delete")).to_have_count(0)

    await go(page, "reconciliation")
    await page.get_by_title("ООО «Дельта Металл» → ООО «Гамма Трейд»").click()
    await expect(page.get_by_role("heading", name="Another branch's figures")).to_be_visible()
    await expect(page.get_by_role("table")).to_have_count(1)
    await expect(page.get_by_text("Difference")).to_have_count(0)

    (gamma,) = (
        each for each in (await demo.rest.read("/legal-entities"))["items"] if "Гамма" in each["name"]
    )
    await go(page, f"companies/{gamma['id']}")
    await expect(page.get_by_role("heading", name="Not found")).to_be_visible()


async def test_an_alias_settles_a_pair_on_a_board_that_is_open_elsewhere(console, branch):
    seller, buyer = await branch.company(), await branch.company()
    await branch.processed(seller, report_of(seller, Line("62.01", buyer["name"], debit=700)))
    await branch.processed(buyer, report_of(buyer, Line("60.01", "Наш продавец", credit=700)))
    board = await console(await branch.token("viewer"), "reconciliation")
    await expect(button(board, "1 Differs")).to_be_visible()

    admin = await console(ADMIN_TOKEN, "unlinked?period=2026-06-30")
    await admin.get_by_role("button", name="Наш продавец").click()
    await admin.get_by_role("dialog").get_by_label("Company").select_option(seller["id"])
    await answer(admin, "Add the alias")

    await expect(button(board, "1 Matches")).to_be_visible()
    await expect(admin.get_by_role("link", name="Наш продавец")).to_have_count(0)
