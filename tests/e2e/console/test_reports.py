"""The demo's planted faults, found as an accountant finds them."""

import io
import re
from decimal import Decimal

import openpyxl
import pytest
from playwright.async_api import expect

from cli.demo.books import ALPHA, GAMMA
from cli.demo.group import card_files
from cli.generator import Line, quarter
from tests.e2e.console.driving import Q2, answer, button, download, drop, go, report_of, row_of, token_of
from tests.support.installation import ADMIN_TOKEN


async def test_the_checklist_leads_to_what_is_missing_and_the_export_follows_the_filter(console, group_token):
    page = await console(group_token)
    grid = page.get_by_role("table", name="Companies by accounts")

    await expect(page.get_by_role("group", name="Омега Сервис").first).to_contain_text("62 is missing")
    await expect(page.locator(".step.good")).to_have_count(0)
    await page.get_by_role("link", name="Collect the reports").click()
    await expect(grid.get_by_role("link", name="Дельта Металл, Account 60, Needs a check")).to_be_visible()

    await button(page, "1 Missing").click()
    await expect(grid.get_by_role("rowheader").get_by_role("link")).to_have_text(["Омега Сервис"])
    _, content = await download(button(page, "Excel"))
    names = {row[0] for row in openpyxl.load_workbook(io.BytesIO(content)).active.values}
    assert {name for name in names if "«" in str(name)} == {"ООО «Омега Сервис»"}


async def test_the_chessboard_opens_down_to_the_rows_of_both_sides(console, group_token):
    page = await console(group_token, "reconciliation")

    await row_of(page.get_by_role("table"), "Гамма Трейд").get_by_role("link", name="184 500,00").click()

    await expect(page.locator(".heading .total")).to_have_text("Difference184 500,00")
    first = page.get_by_role("table", name="By contract").locator("tbody tr").first
    await expect(first).to_contain_text("184 500,00")
    await page.get_by_role("table", name="Гамма").get_by_role("link", name="поставки № 2").first.click()
    await expect(page.get_by_role("row", selected=True)).to_contain_text("Договор поставки № 2")

    await page.go_back()
    trade = row_of(page.get_by_role("table", name="By class"), "Trade")
    await button(trade, "1 109 059,86").click()
    await expect(page.get_by_role("dialog").locator("td.amount")).to_have_text(
        ["1 851 799,91", "−742 740,05"]
    )
    await answer(page, "Close")
    await trade.get_by_role("button").first.click()
    await page.get_by_role("dialog").get_by_role("link", name="поставки № 2").click()
    await expect(page.get_by_role("table", name="Turnover")).to_contain_text("1 851 799,91")


async def test_a_large_group_opens_on_the_pairs_that_need_someone(console, group_token):
    async def with_many_more(route):
        page = await (await route.fetch()).json()
        more = [{**page["items"][0], "id": str(number), "name": f"№ {number}"} for number in range(70)]
        await route.fulfill(json={"items": page["items"] + more, "total": page["total"] + len(more)})

    page = await console(group_token, "reconciliation")
    await expect(page.locator(".square.good").first).to_be_visible()
    counts, squares = await page.locator(".tile").all_text_contents(), await page.locator(".square").count()
    matched = await page.locator(".square.good").count()
    await page.route(re.compile(r"/legal-entities\?limit"), with_many_more)
    await page.reload()

    await expect(page.locator(".tile")).to_have_text(counts)
    await expect(page.locator(".square")).to_have_count(squares - matched)
    await page.get_by_role("button", name=re.compile("Matches$")).click()
    await expect(page.locator(".square.good")).to_have_count(matched)


async def test_figures_of_foreign_books_and_of_outsiders_lead_to_their_rows(console, group_token):
    page = await console(group_token, "unlinked")
    await expect(row_of(page, "Сарыарка")).to_contain_text("KZT")
    await row_of(page, "Орионснаб").locator("td.amount button").last.click()
    part = page.get_by_role("dialog").locator("td.amount a").first
    amount = await part.inner_text()
    await part.click()
    await expect(page.get_by_role("row", selected=True)).to_contain_text(amount)

    page = await console(ADMIN_TOKEN, "consolidation/companies?period=2026-03-31&account=62")
    await row_of(page, "Каппа").get_by_role("link").first.click()
    await expect(row_of(page.get_by_role("table", name="Trial balance"), "1210").first).to_be_visible()
    await page.locator(".bar").get_by_role("link", name="Consolidation").click()
    await page.get_by_role("link", name="Worksheet").click()
    worksheet = page.locator(".scroller:has(.worksheet)").first
    assert await worksheet.evaluate("table => table.scrollWidth <= table.clientWidth")


@pytest.fixture
async def demo_cards(demo, tmp_path):
    """The files of the walk-through. The demo is left without them, and unexplained."""
    for file in card_files():
        (tmp_path / f"{file.company.inn} Карточки.xlsx").write_bytes(file.versions[-1])
    yield [tmp_path / f"{company.inn} Карточки.xlsx" for company in (ALPHA, GAMMA)]
    for each in (await demo.rest.read("/reconciliation/explanations", period_end=str(Q2.end)))["items"]:
        await demo.rest.request("DELETE", f"/reconciliation/explanations/{each['id']}")
    documents = (await demo.rest.read("/documents", period_end=str(Q2.end)))["items"]
    for file_id in {each["stored_file_id"] for each in documents if each["document_type"] == "accountCard"}:
        (await demo.rest.request("DELETE", f"/files/{file_id}")).raise_for_status()


async def test_the_difference_is_traced_to_its_invoice_and_explained_by_it(console, group_token, demo_cards):
    page = await console(group_token, "reconciliation")
    await page.get_by_title("ООО «Альфа Холдинг» → ООО «Гамма Трейд»").click()
    alpha, gamma = (page.get_by_role("group", name=name) for name in ("Альфа Холдинг", "Гамма Трейд"))
    postings = page.get_by_role("table", name="Postings").locator("tbody tr")

    await expect(alpha.locator("strong")).to_have_text(["Card of account 62", "Card of account 76"])
    await expect(alpha).to_contain_text('01.04.2026 – 30.06.2026Filter («Отбор») by counterparty: ООО "Гамма')
    # Each goes by its header, whichever panel it is dropped on.
    await drop(gamma, demo_cards[0])
    await expect(alpha).to_have_count(0)
    await expect(postings.filter(has_text="АХ00-000106")).to_have_count(0)
    await expect(button(page, "Reconciliation act")).to_have_count(0)
    await button(page, "Clear the finished uploads").click()
    await gamma.scroll_into_view_if_needed()
    await drop(gamma, demo_cards[1])

    await expect(page.locator(".tie-out strong")).to_have_text(["0,00", "184 500,00", "184 500,00"])
    await expect(postings).to_have_count(1)
    await expect(postings).to_contain_text("АХ00-000106 от 29.06.2026")
    await expect(postings.get_by_role("link", name="184 500,00")).to_have_count(2)
    _, act = await download(button(page, "Reconciliation act"))
    assert any(
        "Только у А" in row and 184500 in row for row in openpyxl.load_workbook(io.BytesIO(act)).active.values
    )

    await button(page, "Explain by this").dblclick()
    await expect(page.locator(".title")).to_contain_text("Explained")
    await expect(postings).to_contain_text("Explained")
    explanations = page.get_by_role("table", name="Explanations").locator("tbody tr")
    await expect(explanations).to_have_count(1)
    await expect(explanations).to_contain_text("АХ00-000106")

    await page.get_by_label("Show the matched too").check()
    await expect(postings).to_have_count(10)
    await expect(postings.filter(has_text="Probably matches").locator(".good")).to_have_count(0)
    await postings.first.get_by_role("link").first.click()
    await expect(page.locator(".title")).to_contain_text("Card of account 62, Q2 2026")
    await expect(page.locator(".title")).to_contain_text("Agrees with the trial balance")
    await expect(page.get_by_role("row", selected=True)).to_contain_text("184 500,00")
    await page.go_back()
    await expect(postings).to_have_count(10)

    page = await console(ADMIN_TOKEN, "consolidation/sales?period=2026-06-30")
    await expect(page.get_by_text("The sum is not complete.")).to_be_visible()
    await expect(page.get_by_role("row", name="Альфа Холдинг Гамма Трейд")).to_contain_text("1 851 799,91")


async def test_the_grid_and_the_chessboard_work_from_the_keyboard(console, group_token):
    page = await console(group_token, "completeness")
    await page.get_by_role("link", name="Бета Логистик, Account 60").focus()
    for key in ("ArrowRight", "ArrowDown"):
        await page.keyboard.press(key)
    await expect(page.get_by_role("link", name="Гамма Трейд, Account 62")).to_be_focused()

    await go(page, "reconciliation")
    await expect(page.get_by_role("grid")).to_be_visible()
    await page.get_by_label("Find a company").focus()
    for key in ("Tab", "ArrowRight", "Enter"):
        await page.keyboard.press(key)
    await expect(page.get_by_role("heading", level=1)).to_have_text("Альфа Холдинг — Гамма Трейд")


async def test_a_side_without_a_report_is_never_shown_as_zero(console, group_token):
    page = await console(group_token, "reconciliation")

    square = page.get_by_title("ООО «Омега Сервис» → ООО «Дельта Металл»")
    await expect(square).to_have_text("no reportNo report")
    await square.click()
    await expect(page.get_by_role("heading", name="The report is not in")).to_be_visible()


async def test_a_break_in_continuity_leads_to_its_row(console, group_token):
    page = await console(group_token, "continuity")

    await expect(row_of(page, "Сигма Энерго")).to_contain_text("36 000,00")
    # What it opened with, and the difference.
    for position in (0, 1):
        await page.get_by_role("link", name="36 000,00").nth(position).click()
        await expect(page.get_by_role("row", selected=True)).to_contain_text("36 000,00")
        await page.go_back()


async def test_a_break_between_two_rows_leads_to_both(console, branch):
    company = await branch.company()
    await branch.processed(
        company, report_of(company, Line("62.01", "Бета", debit=700), period=quarter(2026, 1))
    )
    await branch.processed(company, report_of(company, Line("62.01", "Бета", opening=900)))
    page = await console(await branch.token(), "continuity?period=2026-06-30")

    await button(row_of(page, "Бета"), "200,00").click()
    await expect(page.get_by_role("dialog").locator("td.amount")).to_have_text(["900,00", "700,00"])
    await page.get_by_role("link", name="Less: closed with").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Account 62, Q1 2026")
    await expect(page.get_by_role("row", selected=True)).to_contain_text("700,00")


def amounts_in(texts):
    return [Decimal(re.sub(r"[^\d,−]", "", text).replace(",", ".").replace("−", "-")) for text in texts]


async def test_each_difference_of_a_pair_opens_the_rows_that_add_up_to_it(console, group_token):
    page = await console(group_token, "reconciliation")
    await page.get_by_title("ООО «Альфа Холдинг» → ООО «Гамма Трейд»").click()

    for place in (
        page.locator(".heading"),
        *(page.get_by_role("table", name=by) for by in ("By contract", "By class")),
    ):
        await button(place, "184 500,00").click()
        parts = page.get_by_role("dialog").locator("td.amount a")
        await expect(parts.first).to_be_visible()
        assert sum(amounts_in(await parts.all_inner_texts())) == 184_500
        await answer(page, "Close")
    await expect(
        page.get_by_role("table", name="By contract").locator("td:last-child :is(a, button)")
    ).to_have_count(1)


async def test_the_consolidations_figures_and_totals_open_what_adds_up_to_them(console):
    page = await console(ADMIN_TOKEN, "consolidation/accounts?period=2026-03-31&totals=1")

    # A loan and shares, of which the list of eliminated debts has only a part.
    eliminated = row_of(page, "58 Финансовые").locator("a[href*=entries]")
    (amount,) = amounts_in([await eliminated.inner_text()])
    await eliminated.click()
    parts = page.locator(".entry > .toolbar > strong")
    await expect(parts.first).to_contain_text("Cr")
    assert sum(amounts_in(await parts.all_inner_texts())) == amount

    await page.go_back()
    total = page.locator("tfoot a").first
    (amount,) = amounts_in([await total.inner_text()])
    await total.click()
    parts = page.get_by_role("table", name="All accounts").locator("tbody td:nth-child(2) a")
    await expect(parts.first).to_be_visible()
    assert sum(amounts_in(await parts.all_inner_texts())) == amount
    own = await parts.first.inner_text()
    await parts.first.click()
    await expect(page.get_by_role("table", name="Trial balance").locator("tfoot")).to_contain_text(own)


async def test_the_reconciliation_downloads_as_a_workbook(console, group_token):
    page = await console(group_token, "reconciliation")

    name, content = await download(button(page, "Excel"))

    assert name.endswith(".xlsx")
    assert any(184500 in row for row in openpyxl.load_workbook(io.BytesIO(content)).active.values)


async def test_a_viewer_of_one_branch_sees_no_other_figures_and_no_controls(console, demo):
    page = await console(await token_of(demo.rest, "viewer", "Урал"), "completeness")

    await expect(page.get_by_role("rowheader")).to_have_count(3)
    await expect(page.get_by_role("button", name="Upload")).to_have_count(0)

    await page.get_by_role("link", name="Дельта Металл, Account 60").click()
    await expect(button(page, "Excel")).to_be_visible()
    await expect(button(page, "Confirm")).to_have_count(0)
    await page.get_by_role("link", name=".ods").click()
    await expect(button(page, "Original")).to_be_visible()
    await expect(button(page, "Delete")).to_have_count(0)

    await go(page, "reconciliation")
    await page.get_by_title("ООО «Дельта Металл» → ООО «Гамма Трейд»").click()
    await expect(page.get_by_role("heading", name="Another branch's figures")).to_be_visible()
    await expect(page.get_by_role("table")).to_have_count(1)
    await expect(page.get_by_text("By document")).to_have_count(0)
    await expect(page.get_by_text("Difference")).to_have_count(0)
    await expect(page.get_by_text("The report is not in")).to_have_count(0)

    await go(page, "consolidation")
    await expect(page.get_by_role("heading", name="This page is not open to you")).to_be_visible()
    await expect(page.locator(".bar").get_by_role("link", name="Consolidation")).to_have_count(0)
    await expect(page.locator(".subsections").or_(button(page, "Excel"))).to_have_count(0)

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

    admin = await console(ADMIN_TOKEN, "unlinked?period=2026-06-30&q=наш продавец")
    await admin.get_by_role("button", name="Наш продавец").click()
    await admin.get_by_role("dialog").get_by_label("Means").select_option(seller["id"])
    await answer(admin, "Link")

    await expect(button(board, "0 Differs")).to_be_visible()
    await expect(admin.get_by_role("link", name="Наш продавец")).to_have_count(0)
