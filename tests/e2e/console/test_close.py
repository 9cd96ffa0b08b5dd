"""From a missing report to a signed period. Each test keeps to a year that no other test uses."""

import io
import zipfile

from playwright.async_api import expect

from cli.generator import Line, quarter
from tests.e2e.console.driving import answer, button, download, go, report_of, row_of
from tests.support.installation import ADMIN_TOKEN


async def test_a_difference_is_explained_adjusted_signed_and_reopened(console, branch):
    seller, buyer = await branch.company("ООО «Продавец»"), await branch.company("ООО «Покупатель»")
    period = quarter(2022, 4)

    def sales(amount):
        lines = Line("62.01", buyer["name"], "Договор 7", debit=amount), Line("84.01", credit=amount)
        return report_of(seller, *lines, period=period)

    purchases = Line("60.01", seller["name"], "Договор 7", credit=500), Line("41.01", debit=500)
    await branch.processed(seller, sales(700))
    await branch.processed(buyer, report_of(buyer, *purchases, period=period))
    page = await console(ADMIN_TOKEN, "?period=2022-12-31")
    dialog = page.get_by_role("dialog")

    await page.locator("[data-code=PAIR_UNRESOLVED] a").click()
    await expect(row_of(page.get_by_role("table", name="By contract"), "Договор 7")).to_contain_text("200,00")
    await button(page, "Explain the difference…").click()
    await dialog.get_by_label("Reason").fill("Товар в пути")
    await answer(page, "Save")
    await expect(page.locator(".title")).to_contain_text("Explained")

    await go(page, "consolidation/adjustments")
    await button(page, "Enter an adjustment…").click()
    entry = {
        "Description": "В пути",
        "Account 1": "41",
        "Debit 1": "200",
        "Account 2": "62",
        "Credit 2": "20",
    }
    for label, value in entry.items():
        await dialog.get_by_label(label).fill(value)
    await answer(page, "Save")
    await expect(dialog.get_by_role("alert")).to_be_visible()
    await dialog.get_by_label("Credit 2").fill("200,00")
    await answer(page, "Save")
    await page.get_by_role("link", name="Sheet", exact=True).click()
    await expect(page.locator("tfoot .result")).to_have_text(["700,00", "700,00"])
    await row_of(page, "62 Расчеты").get_by_role("link", name="700,00").first.click()
    await page.get_by_role("link", name=buyer["name"]).click()
    await expect(page.get_by_role("row", selected=True)).to_contain_text("700,00")

    # The group's other companies have sent nothing for this period.
    async def sign():
        await button(page, "Sign the period…").click()
        await dialog.get_by_label("Sign in spite of this").check()
        await dialog.get_by_label("Reason").fill("Остальных не ждём")
        await answer(page, "Sign")
        await expect(page.locator(".signed")).to_contain_text("Signed with open points")

    await go(page, "")
    await sign()
    _, pack = await download(button(page, "Auditor's pack"))
    assert any("ОСВ" in name for name in zipfile.ZipFile(io.BytesIO(pack)).namelist())
    await branch.processed(seller, sales(900))
    await page.get_by_role("table", name="Documents").get_by_role("link").click()
    await expect(row_of(page.get_by_role("table", name="would change"), "62")).to_contain_text(
        "900,00 was 700,00"
    )

    await page.go_back()
    await button(page, "Reopen…").click()
    await dialog.get_by_label("Reason").fill("Исправление")
    await answer(page, "Reopen")
    await expect(page.locator("[data-code=PAIR_UNRESOLVED]")).to_contain_text("400")
    await sign()
    await page.get_by_role("link", name="What was signed").click()
    changed = page.get_by_role("table", name="balances that changed")
    await expect(row_of(changed, "84").locator("ins, del")).to_have_text(["900,00", "700,00"])


async def test_a_required_report_is_chased_until_there_is_nothing_to_report(console, branch):
    company = await branch.company("ООО «Должник»")
    page = await console(ADMIN_TOKEN, "group/pack")
    dialog = page.get_by_role("dialog")

    await button(page, "Add an exception…").click()
    await dialog.get_by_label("Company").select_option(company["id"])
    await dialog.get_by_label("Also owes").fill("66")
    await answer(page, "Save")
    await expect(row_of(page, "Должник")).to_contain_text("Account 66")
    await go(page, f"completeness/missing?period=2023-12-31&company={company['id']}")
    await row_of(page, "Account 66").get_by_role("link").click()

    await expect(page.get_by_role("rowheader")).to_contain_text("Sent nothing")
    await button(page, "Должник, Account 66, Missing").click()
    await dialog.get_by_label("Reason").fill("Займов нет")
    await answer(page, "Nothing to report")
    await button(page, "Должник, Account 66, Nothing to report").click()
    await dialog.get_by_label("Reason").fill("Ошибся")
    await answer(page, "Take the mark back")
    await expect(button(page, "Должник, Account 66, Missing")).to_be_visible()
