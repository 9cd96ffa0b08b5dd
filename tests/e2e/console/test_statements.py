"""A company's statements and the group's, read down to a row and settled by what people enter."""

import re

from playwright.async_api import expect

from cli.generator import Line, from_lines, quarter, write
from tests.e2e.console.driving import Q2, answer, button, download, go, report_of, row_of
from tests.support.accountant import balanced
from tests.support.installation import ADMIN_TOKEN


def line_of(page, code):
    return page.locator(f'[data-line="{code}"]')


async def test_a_provisional_line_leads_to_what_it_waits_for_and_then_down_to_its_row(console, branch):
    company = await branch.company()
    loan = Line("67.01", "Банк", "Кредит 1", opening=-900, credit=300)
    chart = from_lines(balanced(loan), account=None, fields=(), organization=company["name"], period=Q2)
    await branch.processed(company, write([chart, report_of(company, loan)]))
    page = await console(ADMIN_TOKEN, f"companies/{company['id']}/statements?period={Q2.end}")

    await expect(line_of(page, 1410).locator(".current .provisional")).to_have_text("≈ 1 200,00")
    await expect(line_of(page, 1410)).to_contain_text("Waits for a contract's date")
    await expect(line_of(page, 1250).locator(".change").first).to_have_text("+300,00 33%")
    await expect(page.get_by_role("group", name="Borrowings")).to_contain_text("not known")

    await page.get_by_role("link", name="Enter it").click()
    await button(row_of(page, "Кредит 1"), "Set the date…").click()
    await page.get_by_label("Due on").fill("2026-12-01")
    await answer(page, "Save")
    await expect(row_of(page, "Кредит 1")).to_contain_text("1510")
    await page.go_back()
    await expect(page.get_by_role("link", name="Q2 2026: 1 200,00")).to_have_count(2)
    await line_of(page, 1510).get_by_role("link", name="1 200,00").click()
    await page.get_by_role("table", name="Rows of the reports").get_by_role("link").click()
    await expect(page.get_by_role("row", selected=True)).to_contain_text("Кредит 1")

    await go(page, f"companies/{company['id']}/loans-and-items")
    await button(page, "Import…").click()
    for kind, outcome in (("купон", page.get_by_role("alert")), ("проценты", row_of(page, "Interest"))):
        content = f"Статья;Вид\nКупон;{kind}\n".encode()
        file = {"name": "статьи.csv", "mimeType": "text/csv", "buffer": content}
        await page.get_by_label("A workbook or CSV").set_input_files(file)
        await answer(page, "Import")
        await expect(outcome).to_contain_text("Купон", ignore_case=True)

    await go(page, "group/lines")
    await button(page, "Add a line…").click()
    for label, text in (("Code", "1215"), ("Name in Russian", "Активы к продаже"), ("Accounts", "97")):
        await page.get_by_role("dialog").get_by_label(label).fill(text)
    await page.get_by_label("Part of").select_option("1200")
    await answer(page, "Save")
    await expect(page.get_by_role("alert")).to_contain_text("97")
    await page.get_by_role("dialog").get_by_label("Accounts").fill("41.06")
    await answer(page, "Save")
    await expect(row_of(page, "41.06")).to_contain_text("81215 Активы к продаже")
    await button(page, "Back to the standard table…").click()
    await answer(page, "Save")
    await expect(page.get_by_text("This is the standard table.")).to_be_visible()
    _, exported = await download(button(page, "Excel"))
    await button(page, "Import…").click()
    file = {"name": "строки.xlsx", "mimeType": "", "buffer": exported}
    await page.get_by_label("A workbook or CSV").set_input_files(file)
    await answer(page, "Import")
    await expect(page.get_by_text("The file is imported.")).to_be_visible()


async def test_reports_of_a_years_end_are_marked_as_made_before_the_reformation(console, branch):
    company = await branch.company()
    lines = balanced(Line("90.01.1", credit=130))
    await branch.processed(company, report_of(company, *lines, account=None, period=quarter(2018, 4)))
    page = await console(await branch.token(), f"companies/{company['id']}/statements?period=2018-12-31")

    await button(page, "Reports before the reformation…").click()
    await answer(page, "Mark them so")
    await button(page, "Remove the mark…").click()
    await answer(page, "Remove the mark")
    await expect(button(page, "Reports before the reformation…")).to_be_visible()


async def test_the_groups_statements_take_a_holding_and_an_estimate_and_open_to_the_working(console, branch):
    parent, daughter = await branch.company("ООО «Матушка»"), await branch.company("ООО «Дочка»")
    period = quarter(2019, 1)
    shares, sold = Line("58.01.1", daughter["name"], opening=250), Line("62.01", daughter["name"], debit=50)
    capital = [Line("80.09", parent["name"], opening=-75), Line("80.09", "Иванов", opening=-25)]
    bought = Line("60.01", parent["name"], credit=50)
    earned = [Line("84.01", opening=-140), Line("90.01.1", credit=130), Line("90.08.1", debit=50)]
    books = {parent["id"]: [[shares], [sold]], daughter["id"]: [capital, [bought]]}
    for company in (parent, daughter):
        form, (one, other) = {"organization": company["name"], "period": period}, books[company["id"]]
        chart = from_lines(balanced(*one, *other, *earned), account=None, fields=(), **form)
        await branch.processed(company, write([chart, from_lines(one, **form), from_lines(other, **form)]))
    # The group's other companies have sent nothing for this year, so all its figures are provisional.
    page = await console(ADMIN_TOKEN, f"consolidation/ownership?period={period.end}")
    dialog, box = page.get_by_role("dialog"), page.get_by_role("group", name="Дочка")

    await button(box, "Enter the holding…").click()
    await expect(dialog.get_by_label("Percent")).to_have_value("75")
    await dialog.get_by_label("Owned from").fill("2018-07-01")
    await dialog.get_by_label("Net assets").fill("240,00")
    await answer(page, "Save")
    await expect(box).to_contain_text("Goodwill ≈ 70,00")
    await expect(page.locator(".ownership ul .share")).to_contain_text(["75%"])

    await page.get_by_role("link", name="Statements", exact=True).click()
    await expect(line_of(page, "NCI").locator(".current")).to_have_text("≈ 80,00")
    await expect(page.locator(".bridge a")).to_have_text(["160,00", "≈ 160,00", "−20,00", "≈ 140,00"])
    await expect(page.locator("[data-code=GROUP_SALES_UNKNOWN] button")).to_have_count(1)
    await page.locator(".bar").get_by_role("link", name="Close").click()
    await page.locator(".point[data-code=GROUP_SALES_UNKNOWN] button").first.dispatch_event(
        "click"
    )  # It may be folded.
    await expect(dialog.get_by_label("Administrative expenses")).to_have_value("50,00")
    await answer(page, "Accept")
    await go(page, "consolidation/estimates")
    await expect(page.get_by_role("article")).to_contain_text("Administrative expenses50,00")
    await button(page, "Enter an asset…").click()
    await dialog.get_by_label("Seller").first.select_option(parent["id"])
    await dialog.get_by_label("Buyer").select_option(daughter["id"])
    asset = {
        "Name": "Станок",
        "Bought on": "2019-02-10",
        "Price without": "1 200",
        "margin": "20%",
        "Months": "60",
    }
    for label, text in asset.items():
        await dialog.get_by_label(label).fill(text)
    await answer(page, "Save")
    await button(
        page.get_by_role("article").filter(has_text="Станок").filter(has_text="1 200,00"), "Remove…"
    ).click()
    await answer(page, "Remove")
    await expect(page.get_by_role("article")).to_have_count(1)
    await page.locator("[data-key=tax]").click()
    for percent, refusals in (("250", 1), ("25 %", 0)):
        await dialog.get_by_label("Rate").fill(percent)
        await answer(page, "Save")
        await expect(dialog.get_by_role("alert")).to_have_count(refusals)
    await expect(dialog).to_have_count(0)
    await page.get_by_role("link", name="Worksheet").click()
    await expect(line_of(page, 2110).get_by_role("link", name="−50,00")).to_be_visible()
    await line_of(page, 1170).get_by_role("link", name="−250,00").click()
    await expect(page.get_by_role("article")).to_contain_text(["75% × 240,00 = 70,00"])
    await row_of(page, "Cr 58.01.1").get_by_role("link").click()
    await expect(page.get_by_role("row", selected=True)).to_contain_text("Дочка")

    await page.set_viewport_size({"width": 360, "height": 720})
    await go(page, f"consolidation/line?period={period.end}&code=1310")
    await expect(row_of(page, "Purchases and goodwill")).to_contain_text("−100,00")
    await go(page, "consolidation/estimates")
    await button(page, "Remove…").click()
    await answer(page, "Remove")
    await expect(page.locator("[data-code=GROUP_SALES_UNKNOWN]")).to_be_visible()
    await go(page, "consolidation/ownership")
    await button(row_of(page, "Дочка"), "Remove…").click()
    await answer(page, "Remove")
    await expect(box).to_contain_text("Holding not known")
    assert await page.get_by_role("main").evaluate("main => main.scrollWidth <= main.clientWidth")


async def test_a_change_leads_to_the_line_as_it_was(console, demo, group_token):
    (alpha,) = (await demo.rest.read("/legal-entities", search="альфа холдинг"))["items"]
    page = await console(group_token, f"companies/{alpha['id']}/statements/line?period={Q2.end}&code=1250")

    then = page.get_by_role("table", name="Changes").get_by_role("link")
    amount = await then.inner_text()
    await then.click()

    await expect(page.locator(".heading")).to_contain_text(f"31.03.2026{amount}")
    await expect(page.get_by_role("table", name="Accounts")).to_contain_text(amount)


async def test_a_leases_estimate_is_corrected_and_a_part_of_the_estimates_does_not_pass_for_all(
    console, branch
):
    lessor, lessee, period = await branch.company(), await branch.company(), quarter(2017, 1)
    rent = Line("62.01", lessee["name"], debit=100)
    liability = Line("76.07.1", lessor["name"], opening=-1000, debit=100)
    payable = Line("76.05", lessor["name"], credit=100)
    right_of_use = Line("01.03", opening=1200), Line("02.03", opening=-200, credit=90), Line("26", debit=90)
    for company, named, others in (
        (lessor, [rent], [Line("90.01.1", credit=100)]),
        (lessee, [liability, payable], right_of_use),
    ):
        form = {"organization": company["name"], "period": period}
        chart = from_lines(balanced(*named, *others), account=None, fields=(), **form)
        await branch.processed(company, write([chart, from_lines(named, **form)]))
    page = await console(ADMIN_TOKEN, f"consolidation/estimates?period={period.end}")
    dialog, lease = page.get_by_role("dialog"), page.get_by_role("article", name="A lease within the group")

    await page.locator("[data-code=GROUP_LEASE_UNKNOWN]").get_by_role("button").click()
    await expect(dialog.get_by_label("Its cost")).to_have_value(re.compile(r"^1\s200,00$"))
    await dialog.get_by_label("Depreciation since").fill("80")
    await dialog.get_by_label("Depreciation goes to").select_option("2210")
    await answer(page, "Accept")
    await expect(lease.locator("dd")).to_have_text(["1 200,00", "290,00", "80,00", "Selling expenses"])
    await go(page, f"consolidation/entries?period={period.end}&kind=LEASE")
    await expect(page.get_by_role("article")).to_contain_text("depreciation of 80,00")
    await page.go_back()
    await button(lease, "Remove…").click()
    await answer(page, "Remove")
    await expect(button(page, "Accept all the estimates…")).to_be_visible()

    async def with_more_unlisted(route):
        sheet = await (await route.fetch()).json()
        sales = next(each for each in sheet["findings"] if each["code"] == "GROUP_SALES_UNKNOWN")
        rest = {**sales, "estimate": None, "legal_entity_id": None, "message": "500 more pair(s)"}
        await route.fulfill(json={**sheet, "findings": [*sheet["findings"], rest]})

    await page.route("**/consolidation?*", with_more_unlisted, times=1)
    await page.reload()
    await button(page, "Accept the 2 estimates listed…").click()
    await expect(dialog).to_contain_text("500 more pair(s)")
    await answer(page, "Accept")
    await expect(page.locator(".toast")).to_contain_text("The next ones wait")
    await expect(page.get_by_role("article")).to_have_count(2)
