"""A document's rows."""

from playwright.async_api import expect

from cli.generator import Line, spoil, write
from tests.e2e.console.driving import button, report_of, row_of

PARTIES, CONTRACTS = 1000, 99


async def open_document(console, branch, company, content, name="ОСВ.xlsx"):
    (document,) = (await branch.processed(company, content, name))["documents"]
    return await console(await branch.token(), f"documents/{document['id']}")


async def test_the_keyboard_walks_and_folds_the_tree(console, branch):
    company = await branch.company()
    lines = [Line("60.01", name, f"Договор {name}", credit=10) for name in ("Икс", "Эпсилон")]
    page = await open_document(console, branch, company, report_of(company, *lines, indicators=("BU", "NU")))
    selected, rows = page.get_by_role("row", selected=True), page.locator("[data-row]:not(.sum)")
    await expect(rows).to_have_count(12)

    await button(page, "All").press("Tab")
    for key in ("End", "ArrowUp", "ArrowUp", "ArrowUp", "ArrowLeft"):
        await page.keyboard.press(key)
    await expect(selected.locator(".name")).to_have_text("Эпсилон")
    await page.keyboard.press("ArrowLeft")

    # Its own НУ line stays; the contract's two lines go.
    await expect(selected).to_have_attribute("aria-expanded", "false")
    await expect(rows).to_have_count(10)


async def test_the_columns_of_the_head_of_accounts_and_of_other_rows_are_in_line(console, branch):
    company = await branch.company()
    page = await open_document(console, branch, company, report_of(company))
    await expect(row_of(page, "Договор 1")).to_be_visible()

    amounts = page.locator(".tree .row:visible .amount")
    edges = await amounts.evaluate_all("cells => cells.map((cell) => cell.getBoundingClientRect().right)")

    assert len(edges) > 18 and len(set(edges)) == 6


async def test_amounts_keep_the_kopecks_that_a_float_would_lose(console, branch):
    company = await branch.company()
    lines = [
        Line("60.01", "Икс", "Крупный", credit="900719925474099.93"),
        Line("60.01", "Икс", "Сторно", credit="-0.07"),
    ]
    page = await open_document(console, branch, company, write(report_of(company, *lines), "csv"), "ОСВ.csv")

    large = row_of(page, "Крупный").locator(".amount").last
    await expect(large).to_have_text("900 719 925 474 099,93")
    await expect(row_of(page, "Сторно")).to_contain_text("−0,07")
    assert (await large.locator(".figure").bounding_box())["x"] >= (await large.bounding_box())["x"]


async def test_in_a_narrow_window_a_found_amount_is_marked_and_seen_beside_its_name(console, branch):
    company = await branch.company()
    lines = [Line("60.01", f"Поставщик {number:02}", "Договор", credit=7000 + number) for number in range(40)]
    lines.insert(30, Line("60.01", "Поставщик 29а", "Мелкий", credit="70.15"))
    report = spoil(report_of(company, *lines), row_number=70, field="turnover_credit")
    page = await open_document(console, branch, company, report)
    await page.set_viewport_size({"width": 600, "height": 450})
    selected = page.get_by_role("row", selected=True)

    await page.locator("[data-code=ROW_EQUATION]").get_by_role("button").click()
    await expect(selected.locator(".name")).to_be_in_viewport(ratio=0.9)

    await page.get_by_label("Search the rows").fill("70")
    await expect(page.get_by_text("1 of 2")).to_be_visible()
    await expect(selected.locator("mark")).to_have_text(["70,15", "70,15"])
    await expect(selected.locator("mark").first).to_be_in_viewport(ratio=0.9)
    await expect(selected.get_by_text("Поставщик 29а")).to_be_in_viewport(ratio=0.9)


async def test_a_hundred_thousand_rows_are_all_reachable_and_few_are_drawn(console, branch):
    company = await branch.company()
    lines = [
        Line("60.01", f"Поставщик {party:04}", f"Договор {party:04}/{contract:02}", credit=1)
        for party in range(PARTIES)
        for contract in range(CONTRACTS)
    ]
    sound = report_of(company, *lines)
    retyped = sound.rows[90_000]
    report = spoil(sound, row_number=retyped.row_number, field="turnover_credit")
    page = await open_document(console, branch, company, write(report, "csv"), "ОСВ.csv")
    tree, selected = page.get_by_role("treegrid"), page.get_by_role("row", selected=True)
    await expect(page.get_by_text("100 002 rows")).to_be_visible()

    # Up and down by less than a screen, then far: the rows drawn stay consecutive.
    for top in (1_400_000, 1_399_900, 1_400_200):
        await tree.evaluate("(tree, top) => tree.scrollTo(0, top)", top)
        await expect(page.locator(f"[aria-rowindex='{top // 28 + 3}']")).to_be_in_viewport()
        await expect(page.locator(f"[aria-rowindex='{top // 28 - 20}']")).to_have_count(0)
        drawn = await page.locator("[data-row]").evaluate_all("rows => rows.map(row => +row.dataset.row)")
        assert drawn == list(range(drawn[0], drawn[0] + len(drawn)))
        assert len(drawn) < 60

    await expect(tree.locator(".foot")).to_contain_text("Итого")
    await tree.press("End")
    await expect(selected).to_contain_text("Итого")
    await expect(tree.locator(".foot")).to_be_hidden()
    await tree.press("ArrowUp")
    await expect(selected).to_contain_text("Договор 0999/98")
    await expect(selected).to_be_in_viewport()

    await button(page, "1").click()
    await expect(selected.get_by_role("img", name="Rows inside have remarks")).to_be_visible()
    await page.locator("[data-code=ROW_EQUATION]").get_by_role("button").click()
    await expect(selected).to_contain_text(retyped.name)
    await expect(selected.get_by_role("img", name="but the row shows")).to_be_in_viewport()

    await page.get_by_label("Search the rows").fill("0500/07")
    await expect(selected).to_contain_text("Договор 0500/07")
    await expect(page.get_by_text("1 of 1")).to_be_visible()
