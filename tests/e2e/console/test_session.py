"""Signing in, languages, and a server that is away."""

from playwright.async_api import expect

from tests.e2e.console.driving import button, go
from tests.support.installation import ADMIN_TOKEN


async def test_a_wrong_token_is_named_and_a_right_one_signs_in(console, branch):
    page = await console("неверный")
    await expect(page.get_by_role("alert")).to_contain_text("This token is not valid")

    await page.get_by_label("Access token").fill(f" {await branch.token()} ")
    await page.keyboard.press("Enter")

    await expect(page.get_by_role("heading", name="No companies yet")).to_be_visible()
    for path, heading in {
        "reconciliation": "No intercompany balances",
        "continuity": "Nothing to compare",
        "unlinked": "No unlinked counterparties",
        "nowhere": "Not found",
    }.items():
        await go(page, path)
        await expect(page.get_by_role("heading", name=heading)).to_be_visible()


async def test_tabs_share_the_sign_in_and_the_sign_out(console, group_token):
    page = await console(group_token, "continuity")
    await expect(page.get_by_role("heading", name="Continuity")).to_be_visible()
    assert group_token not in page.url

    other = await page.context.new_page()
    await other.goto(page.url)
    await expect(other.get_by_role("heading", name="Continuity")).to_be_visible()
    await button(other, "Sign out").click()

    for tab in (page, other):
        await expect(tab.get_by_label("Access token")).to_be_visible()
        assert await tab.evaluate("sessionStorage.length + localStorage.length") == 0


async def test_a_revoked_token_ends_the_session(console, demo):
    user = await demo.rest.json("POST", "/users", 201, json={"email": "gone@example.com", "role": "viewer"})
    page = await console(user["token"])
    await expect(page.get_by_role("heading", name="No companies yet")).to_be_visible()

    await demo.rest.json("DELETE", f"/users/{user['id']}/token", 204)
    await go(page, "continuity")

    await expect(page.get_by_role("alert")).to_contain_text("This token is not valid")


async def test_findings_follow_the_browsers_language_until_the_user_chooses(console, group_token):
    page = await console(group_token, locale="ru-RU")

    await page.get_by_role("link", name="«Дельта Металл», Счёт 60, Нужна проверка").click()
    await expect(page.locator(".findings")).to_contain_text("по вложенным строкам выходит")
    await expect(page.locator("html")).to_have_attribute("lang", "ru")

    await button(page, "English").click()
    await expect(page.locator(".findings")).to_contain_text("the rows under it give")


async def test_a_lost_server_is_named_and_the_page_recovers(console, group_token):
    page = await console(group_token)
    await expect(page.get_by_role("heading", name="Completeness")).to_be_visible()

    await page.context.set_offline(True)
    await go(page, "continuity")
    await expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    await page.context.set_offline(False)

    await expect(page.get_by_text("36 000,00")).to_be_visible()


async def test_a_refusal_is_shown_and_keeps_what_was_typed(console):
    page = await console(ADMIN_TOKEN)

    await button(page, "Add a company").click()
    await page.get_by_label("Name").fill("ООО «Новая»")
    await page.get_by_label("INN", exact=True).fill("123")
    await page.keyboard.press("Enter")

    await expect(page.get_by_role("alert")).to_contain_text("INN")
    await button(page, "Add a company").click()
    await expect(page.get_by_label("Name")).to_have_value("ООО «Новая»")
