"""From a missing report to a signed period. Each test keeps to a year that no other test uses."""

import io
import re
import zipfile

from playwright.async_api import expect

from cli.generator import Line, quarter, write
from cli.generator.cards import pair_cards
from cli.generator.journal import report_pack
from tests.e2e.console.driving import answer, button, download, go, report_of, row_of
from tests.support.installation import ADMIN_TOKEN


async def test_a_difference_is_explained_adjusted_signed_and_reopened(console, branch):
    seller, buyer = await branch.company("ООО «Продавец»"), await branch.company("ООО «Покупатель»")
    period = quarter(2022, 4)

    def sales(amount, *more):
        lines = Line("62.01", buyer["name"], "Договор 7", debit=amount), Line("84.01", credit=amount)
        return report_of(seller, *lines, *more, period=period)

    purchases = Line("60.01", seller["name"], "Договор 7", credit=500), Line("41.01", debit=500)
    await branch.processed(seller, sales(700))
    await branch.processed(buyer, report_of(buyer, *purchases, period=period))
    page = await console(ADMIN_TOKEN, "?period=2022-12-31")
    dialog = page.get_by_role("dialog")

    await page.locator("[data-code=PAIR_UNRESOLVED]").get_by_role("link", name="200,00", exact=True).click()
    await expect(row_of(page.get_by_role("table", name="By contract"), "Договор 7")).to_contain_text("200,00")
    await button(page, "Explain the difference…").click()
    await dialog.get_by_label("Reason").fill("Товар в пути")
    await answer(page, "Save")
    await expect(page.locator(".title")).to_contain_text("Explained")

    await go(page, "consolidation/adjustments?account=51")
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

    async def lose_the_answer(route):
        assert (await route.fetch()).status == 201
        await route.abort()

    await page.route(re.compile(r"/adjustments\?$"), lose_the_answer, times=1)
    await answer(page, "Save")
    await expect(dialog.get_by_role("alert")).to_contain_text("The server does not answer")
    # The total below shows that it is saved once.
    await answer(page, "Save")
    await expect(row_of(page, "В пути")).to_have_count(1)
    await page.get_by_role("link", name="Trial balance", exact=True).click()
    await expect(page.locator("tfoot .result")).to_have_text(["700,00", "700,00"])
    await row_of(page, "62 Расчеты").get_by_role("link", name="700,00").first.click()
    await page.get_by_role("link", name=buyer["name"]).click()
    await expect(page.get_by_role("row", selected=True)).to_contain_text("700,00")

    # The group's other companies have sent nothing for this period.
    async def sign():
        await button(page, "Sign the period…").click()
        await dialog.get_by_label("Sign in spite of the blockers").check()
        await dialog.get_by_label("Reason").fill("Остальных не ждём")
        await answer(page, "Sign")
        await expect(page.locator(".signed")).to_contain_text("Signed with open points")

    await go(page, "")
    await sign()
    _, pack = await download(button(page, "Auditor's pack"))
    assert any("ОСВ" in name for name in zipfile.ZipFile(io.BytesIO(pack)).namelist())
    await branch.processed(seller, sales(900, Line("51", debit=30), Line("80.09", credit=30)))
    await page.get_by_role("table", name="Documents").get_by_role("link").click()
    changes = page.get_by_role("table", name="would change")
    await expect(row_of(changes, "62.01")).to_contain_text(["900,00 was 700,00"] * 2)

    await page.go_back()
    await button(page, "Reopen…").click()
    await dialog.get_by_label("Reason").fill("Исправление")
    await answer(page, "Reopen")
    await expect(page.locator("[data-code=PAIR_UNRESOLVED]")).to_contain_text("400")
    await sign()
    await page.get_by_role("link", name="What was signed").click()
    changed = page.get_by_role("table", name="balances that changed")
    await expect(row_of(changed, "84").locator("ins, del")).to_have_text(["900,00", " was 700,00"])
    # The account is new, and its empty credit is no change.
    await expect(row_of(changed, "51").locator("ins, del")).to_have_text(["30,00", " was 0,00"])

    # The first version opens in the same pages, and follows the reader from one to the next.
    await go(page, "?period=2022-12-31&version=standing")
    await page.get_by_label("Version", exact=True).select_option("1")
    await expect(page.get_by_text("Version 1 no longer stands")).to_be_visible()
    await go(page, f"reconciliation/{seller['id']}/{buyer['id']}?period=2022-12-31")
    await expect(row_of(page.get_by_role("table", name="By contract"), "Договор 7")).to_contain_text("700,00")
    await expect(page.get_by_role("button", name="Remove…")).to_have_count(0)
    await branch.rest.json("PATCH", f"/legal-entities/{buyer['id']}", json={"member_to": "2022-11-01"})
    await go(page, "reconciliation?period=2022-12-31&version=live")
    await page.get_by_text("What differs from the signed figures").click()
    await expect(page.get_by_role("table", name="Pairs that changed")).to_contain_text("400,00")


async def test_a_blocker_is_waived_and_a_second_person_approves_what_is_then_signed(console, branch):
    company, rest = await branch.company("ООО «Касса»"), branch.rest
    period = {"period_end": "2019-12-31"}

    async def overdraws(amount):
        lines = Line("51", credit=amount), Line("41.01", debit=amount)
        await branch.processed(company, report_of(company, *lines, account=None, period=quarter(2019, 4)))

    await overdraws(85_000)
    signer = await rest.add_user("editor", all_branches=True, may_sign=True)
    page = await console(ADMIN_TOKEN, f"companies/{company['id']}/checks?period=2019-12-31")
    dialog, blocker = page.get_by_role("dialog"), page.locator("main [data-code=WRONG_SIDE]")

    await expect(blocker.locator("strong")).to_have_text("85 000,00")
    await button(blocker, "Waive…").click()
    await dialog.get_by_label("Reason").fill("Овердрафт")
    await answer(page, "Waive")
    await expect(button(blocker, "Remove the waiver…")).to_be_visible()
    await overdraws(90_000)
    await button(blocker, "Waive again…").click()
    await expect(dialog.get_by_label("Reason")).to_have_value("Овердрафт")
    await answer(page, "Waive")

    await rest.json("PATCH", "/reconciliation/settings", json={"second_person": True})
    try:
        second = await console(signer["Authorization"].removeprefix("Bearer "), "?period=2019-12-31")
        await button(second, "Approve…").click()
        await expect(second.get_by_role("dialog")).to_contain_text("«Овердрафт»")
        (waiver,) = (await rest.read("/checklist", **period))["waivers"]
        await rest.json("DELETE", f"/waivers/{waiver['id']}", 204)
        await answer(second, "Approve")
        await expect(second.get_by_role("alert")).to_contain_text("has changed since you looked")
        await answer(second, "Approve")
        await expect(second.get_by_text("Approved by")).to_be_visible()

        await go(page, "?period=2019-12-31")
        await button(page, "Sign the period…").click()
        await dialog.get_by_label("Sign in spite of the blockers").check()
        await dialog.get_by_label("Reason").fill("Остальных не ждём")
        await answer(page, "Sign")
        await expect(page.locator(".signed")).to_contain_text("approved by")
    finally:
        await rest.json("PATCH", "/reconciliation/settings", json={"second_person": False})


async def test_a_posting_explains_a_difference_once_and_only_in_its_direction(console, branch):
    companies, group = await branch.trading_pair(2021)
    for mistake, amount in (("not_booked", 100), ("next_period", 900), ("booked_twice", 300)):
        group = group.plant(mistake, *group.companies, amount=amount)
    period, rest = quarter(2021, 1), branch.rest
    for company, own, other in zip(companies, group.companies, reversed(group.companies), strict=True):
        books = group.books(own)
        await branch.processed(
            company, write([*report_pack(books, period), *pair_cards(books, other, period)])
        )
    ids, token = [each["id"] for each in companies], await branch.token()
    page = await console(token, f"reconciliation/{ids[0]}/{ids[1]}?period={period.end}")
    # A colleague has the pair open from its other side, in Russian, and hears of no change.
    behind = await console(token, "group", locale="ru-RU")
    await behind.route("**/events?*", lambda route: route.abort())
    await go(behind, f"reconciliation/{ids[1]}/{ids[0]}?period={period.end}")
    await behind.reload()
    await expect(button(behind, "Объяснить этим")).to_be_visible()
    postings, explanations = (page.get_by_role("table", name=name) for name in ("Postings", "Explanations"))

    await expect(postings.get_by_text("Not an explanation by itself")).to_have_count(2)
    await button(row_of(postings, "100,00"), "Explain by this").click()
    await expect(row_of(postings, "100,00")).to_contain_text("Explained")
    await button(behind, "Объяснить этим").click()
    await expect(behind.locator(".toast")).to_have_text("Это уже объяснено.")

    close = await rest.json(
        "POST", "/closes", 201, json={"period_end": str(period.end), "force": True, "reason": "Срок"}
    )
    await expect(page.get_by_text("The period is signed, so nothing can be explained")).to_be_visible()
    await expect(page.get_by_role("button", name="Explain")).to_have_count(0)
    signed = await console(ADMIN_TOKEN, f"closes/{close['id']}")
    for name in ("Account 62, Q1 2021", "Card of account 62, Q1 2021"):
        await expect(signed.get_by_role("link", name=name, exact=True).first).to_be_visible()
    await rest.json("POST", f"/closes/{close['id']}/reopen", json={"reason": "Рано"})

    await button(page, "Explain 600,00 by these 2 together").click()
    await expect(explanations.locator("td.amount")).to_have_text(["100,00", "600,00"])
    await expect(postings.get_by_text("Explained", exact=True)).to_have_count(3)
    await expect(page.locator(".title")).to_contain_text("Explained")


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
