import asyncio
from contextlib import suppress

import pytest
from playwright.async_api import async_playwright, expect

from tests.e2e.console import chromium
from tests.e2e.console.driving import Branch, go, token_of
from tests.support.system import running_system

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
async def browser():
    async with async_playwright() as playwright, await chromium.launch(playwright) as browser:
        yield browser


@pytest.fixture(scope="package")
async def demo(browser, services):
    """Tests only read the demo group. Those that change something take a `branch`."""
    async with running_system(services) as system:
        loaded = await system.run("demo")
        assert loaded.returncode == 0, loaded.stdout + loaded.stderr
        yield system


@pytest.fixture(scope="package")
async def group_token(demo):
    """An editor of the whole demo group."""
    return await token_of(demo.rest, "editor", "Москва", "Урал", "Казахстан")


@pytest.fixture
def branch(demo):
    return Branch(demo.rest)


@pytest.fixture
async def console(browser, demo):
    """Opens the console. Any script error, breach of its content policy, request elsewhere, or POST that could do
    its work twice fails the test."""
    contexts, faults = [], []

    def on_request(request):
        if not request.url.startswith(f"{demo.api.url}/"):
            faults.append(request.url)
        is_change = request.method == "POST" and not request.url.endswith("/session")
        if is_change and "idempotency-key" not in request.headers:
            faults.append(f"no Idempotency-Key: {request.url}")

    def on_message(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    async def open_console(token, path=None, locale="en-GB", **options):
        context = await browser.new_context(locale=locale, viewport={"width": 1280, "height": 720}, **options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", on_request)
        context.on("console", on_message)
        context.on("weberror", lambda failure: faults.append(failure.error.stack))
        page = await context.new_page()
        await page.goto(f"{demo.api.url}/#token={token}" if token else demo.api.url)
        if path:
            await go(page, path)
        return page

    yield open_console
    for context in contexts:
        # On a loaded machine Chromium has been seen never to answer. The context then goes with the browser.
        with suppress(TimeoutError):
            await asyncio.wait_for(context.close(), PATIENCE_MS / 1000)
    assert faults == []
