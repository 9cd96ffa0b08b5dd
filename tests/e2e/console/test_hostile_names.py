"""Whatever people put in a name is shown as text."""

from playwright.async_api import expect

from cli.generator import Line, quarter, spoil
from tests.e2e.console.driving import go, report_of

MARKUP = "<img src=x onerror=alert(1)><b>"
# The last character would print all that follows it backwards.
HOSTILE = f"{MARKUP}{'Ж' * 120}\u202e"


async def test_markup_in_names_stays_text_on_every_page(console, branch):
    seller, buyer = [await branch.company(f"{HOSTILE}{number}") for number in (1, 2)]

    def sales(amount, period):
        lines = [Line("62.01", name, HOSTILE, debit=amount) for name in (buyer["name"], f"{HOSTILE}3")]
        return report_of(seller, *lines, period=period, sheet_name="<b>", filter=HOSTILE)

    await branch.processed(seller, sales(1, quarter(2026, 1)))
    await branch.processed(seller, sales(2, quarter(2026, 2)))
    card = await branch.processed(seller, spoil(sales(3, quarter(2026, 2))), f"{MARKUP}.xlsx")
    document = f"documents/{card['documents'][0]['id']}"
    page = await console(await branch.token())
    main = page.get_by_role("main")

    for path, last_drawn in {
        "": "Collect the reports",
        "completeness": "Account 62",
        f"companies/{seller['id']}/books": "Composed from",
        "reconciliation": "Pairs to look into",
        f"reconciliation/{seller['id']}/{buyer['id']}": "Source row",
        "unlinked": "Closing balances",
        "group": "In the group",
        "group/audit": "Details",
        f"companies/{seller['id']}": "Uploaded",
        f"files/{card['id']}": "Versions",
        document: "Next remark",
        f"{document}/changes": "Open the version before",
    }.items():
        await go(page, path)
        await expect(main.get_by_text(last_drawn).first).to_be_visible()
        text = await main.inner_text()
        assert MARKUP in text, path
        assert "\u202e" not in text, path
        assert await main.locator("img, b").count() == 0, path
        assert await main.evaluate("main => main.scrollWidth <= main.clientWidth"), path


async def test_the_browser_is_told_to_refuse_markup_and_other_origins(demo):
    for path in ("/", "/console/main.js"):
        policy = (await demo.rest.get(path)).headers["Content-Security-Policy"].split("; ")

        assert {"default-src 'none'", "script-src 'self'", "require-trusted-types-for 'script'"} <= set(
            policy
        )
