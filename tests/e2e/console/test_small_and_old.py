"""The console on a phone, and in a browser that is too old."""

import pytest
from playwright.async_api import expect

from tests.e2e.console.driving import button


@pytest.mark.parametrize(("width", "height"), [(360, 640), (375, 667)])
async def test_a_phone_shows_a_remark_its_amount_and_a_menu_whole(console, group_token, width, height):
    page = await console(group_token, "completeness")
    await expect(page.locator(".bar .user")).to_be_in_viewport(ratio=1)
    await page.set_viewport_size({"width": width, "height": height})
    await page.get_by_role("link", name="Дельта Металл, Account 60").click()

    await button(page, "Other formats").click()
    await expect(page.locator(".menu > .items")).to_be_in_viewport(ratio=1)
    await page.keyboard.press("Escape")
    await expect(button(page, "Show the row").first).to_be_in_viewport(ratio=0.9)
    assert await page.locator(".findings").evaluate("list => list.scrollHeight <= list.clientHeight")

    await button(page, "Show the row").first.click()
    row = page.get_by_role("row", selected=True)
    in_doubt = row.locator(".faulty .figure")
    await expect(in_doubt).to_have_text("317 814,24")
    await expect(in_doubt).to_be_in_viewport(ratio=1)
    await expect(in_doubt).not_to_contain_class("cut")
    name, figure = await row.locator(".name").bounding_box(), await in_doubt.bounding_box()
    under_the_name = figure["x"] - name["x"] - name["width"] + 10
    await page.get_by_role("treegrid").evaluate("(tree, by) => tree.scrollBy(by, 0)", under_the_name)
    await expect(in_doubt).to_contain_class("cut")


async def test_a_browser_that_is_too_old_is_told_so(console, group_token):
    page = await console(group_token)
    await expect(page.get_by_label("Period")).to_be_visible()

    await page.add_init_script("delete Map.groupBy")
    await page.reload()

    await expect(page.get_by_text("This browser is too old.")).to_be_visible()
