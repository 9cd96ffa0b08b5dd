"""The address holds the view, and a bad address gets a plain message."""

import time

from playwright.async_api import expect

from cli.generator import Line, quarter
from tests.e2e.console.driving import button, go, report_of, row_of


async def test_back_a_reload_and_the_language_switch_keep_the_view(console, branch):
    company = await branch.company()
    lines = [Line("60.01", f"Поставщик {number:03}", credit=1000 - number) for number in range(250)]
    await branch.processed(company, report_of(company, period=quarter(2026, 1)))
    await branch.processed(company, report_of(company, *lines))
    page = await console(await branch.token(), "unlinked?period=2026-06-30")
    scroller, selected = page.locator("main .scroller"), page.get_by_role("row", selected=True)

    whole_list = await row_of(page, "Поставщик 099").element_handle()
    await page.get_by_label("Find a counterparty").fill("поставщик")
    await whole_list.wait_for_element_state("hidden")
    await row_of(page, "Поставщик 099").scroll_into_view_if_needed()
    await button(page, "Next").click()
    await expect(row_of(page, "Поставщик 100")).to_be_in_viewport()

    await page.get_by_role("link", name="Поставщик 180").click()
    await expect(selected).to_contain_text("Поставщик 180")
    await page.get_by_label("Search the rows").fill("щик 20")
    await expect(selected).to_contain_text("Поставщик 200")
    await page.keyboard.press("Enter")
    await button(page, "Русский").click()
    await expect(page.get_by_text("2 из 10")).to_be_visible()
    await expect(selected).to_contain_text("Поставщик 201")

    await page.go_back()
    await expect(row_of(page, "Поставщик 180")).to_be_in_viewport()
    await expect(page.get_by_role("columnheader", name="Обороты")).to_be_in_viewport()
    await expect(page.get_by_label("Найти контрагента")).to_have_value("поставщик")
    top = await scroller.evaluate("list => list.scrollTop")
    await page.reload()
    await expect(scroller).to_have_js_property("scrollTop", top)

    await page.get_by_label("Период").select_option(label="1 квартал 2026")
    await expect(row_of(page, "Поставщик ООО")).to_be_visible()
    await expect(page.get_by_role("link", name="Сверка")).to_have_attribute(
        "href", "#/reconciliation?period=2026-03-31"
    )
    await page.go_back()
    await expect(page.get_by_label("Период")).to_have_value("2026-06-30")
    await expect(page.get_by_text("101–200 из 250")).to_be_visible()


async def test_a_page_that_was_opened_before_the_first_reports_follows_them_to_the_latest(console, branch):
    company = await branch.company()
    page = await console(await branch.token())
    await expect(page.get_by_label("Period")).to_be_visible()

    for period in (quarter(2026, 1), quarter(2026, 2)):
        await branch.processed(company, report_of(company, period=period))
        await expect(page.get_by_label("Period")).to_have_value(str(period.end))


async def test_a_bad_link_gets_a_plain_message(console, branch):
    page = await console(await branch.token())

    for path, heading in {
        "unlinked?period=2026-02-30": "The link names no real period",
        "documents/1234": "The link is wrong",
        "group/users": "This page is not open to you",
        "group/audit?from=yesterday": "The link is wrong",
        "files/00000000-0000-0000-0000-000000000000": "Not found",
        "unlinked?page=-3": "No unlinked counterparties",
    }.items():
        await go(page, path)
        await expect(page.get_by_role("heading", name=heading)).to_be_visible()


async def test_companies_are_shown_sorted_and_found_without_their_legal_forms(console, branch):
    long_form = "Общество с ограниченной ответственностью"
    names = [
        f"{long_form} «Ясень»",
        'ООО "Тополь"',
        "Тополь АО",
        "ПАО «Берёза 10»",
        f'{long_form} "Берёза 9"',
    ]
    ash, *_ = [await branch.company(name) for name in names]
    page = await console(await branch.token(), "group")
    shown = page.get_by_role("table").get_by_role("link")

    await expect(shown).to_have_text(["Берёза 9", "Берёза 10", "Тополь ООО", "Тополь АО", "Ясень"])
    for search, found in {
        "ООО «Ясень»": ["Ясень"],
        "береза": ["Берёза 9", "Берёза 10"],
        ash["inn"]: ["Ясень"],
    }.items():
        await page.get_by_label("Find a company").fill(search)
        await expect(shown).to_have_text(found)

    await branch.company("ЗАО «Ясень-2»")
    await page.get_by_label("Find a company").fill("ясень")
    await expect(shown).to_have_text(["Ясень", "Ясень-2"])


async def test_a_busy_server_is_left_alone_for_as_long_as_it_asks(console, branch):
    page = await console(await branch.token(), "group")
    await expect(page.get_by_role("heading", name="No companies yet")).to_be_visible()
    asked = []

    async def busy_at_first(route):
        asked.append(time.monotonic())
        busy = {"status": 503, "headers": {"Retry-After": "1"}, "json": {"detail": {"message": "Busy."}}}
        await (route.continue_() if asked[1:] else route.fulfill(**busy))

    await page.route("**/names?*", busy_at_first)
    await go(page, "unlinked/names")
    await button(page, "Try again").click()

    await expect(page.get_by_role("heading", name="No aliases or links yet")).to_be_visible()
    assert asked[1] - asked[0] > 0.9
