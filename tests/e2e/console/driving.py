"""What a user does in the console, and the branch in which a test may change things."""

import itertools

from cli.generator import Line, from_lines, quarter
from tests.support.trading import trading_group

Q2 = quarter(2026, 2)
_numbers = itertools.count(1)


class Branch:
    """Its companies are seen by no other test's users."""

    def __init__(self, rest):
        self.rest, self.name = rest, f"Филиал {next(_numbers)}"

    async def company(self, name=None):
        return await self.rest.add_entity(name or f"ООО «Фирма {next(_numbers)}»", branch=self.name)

    async def trading_pair(self, year, invoices=1):
        """Two companies, and their journal for the year's first quarter, whose `companies` are in the same order."""
        companies = [await self.company(), await self.company()]
        return companies, trading_group(companies, year, invoices)

    async def token(self, role="editor"):
        return await token_of(self.rest, role, self.name)

    async def processed(self, company, content, name="ОСВ.xlsx"):
        return await self.rest.finished(await self.rest.upload(company, content, name), seconds=240)

    async def file_names(self, company):
        """Of those that are not replaced."""
        return {
            file["name"] for file in (await self.rest.read(f"/legal-entities/{company['id']}/files"))["items"]
        }


async def token_of(rest, role, *branches):
    return (await rest.add_user(role, branches))["Authorization"].removeprefix("Bearer ")


def report_of(company, *lines, period=Q2, **options):
    lines = lines or [Line("60.01", "Поставщик ООО", "Договор 1", credit="1500.50")]
    return from_lines(lines, organization=company["name"], period=period, **options)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def row_of(within, text):
    return within.get_by_role("row").filter(has_text=text)


def tray_line(page, name):
    return page.locator(".tray > ul > li").filter(has=page.locator(".strong", has_text=name))


async def go(page, path):
    await page.evaluate("path => { location.hash = path }", f"#/{path}")


async def answer(page, verb):
    await button(page.get_by_role("dialog"), verb).click()


async def drop(target, *paths):
    """Drag files or folders from the disk, through the browser's own input events."""
    await target.wait_for()
    box = await target.bounding_box()
    session = await target.page.context.new_cdp_session(target.page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    for step in ("dragEnter", "dragOver", "drop"):
        await session.send("Input.dispatchDragEvent", {"type": step, "data": data, **place})


async def download(control):
    async with control.page.expect_download() as started:
        await control.click()
    saved = await started.value
    return saved.suggested_filename, (await saved.path()).read_bytes()
