"""Each page of the console in Chromium, for a group in which all trade with all, beside its slowest request."""

from collections import defaultdict

from playwright.async_api import async_playwright

from benchmarks.deployment import deployed
from benchmarks.figures import Series, heading, require_equal, show, show_ratio
from benchmarks.group_reports import load
from cli.generator.journal import invent_group
from tests.e2e.console.chromium import launch
from tests.support.installation import ADMIN_TOKEN

_PAGES = (
    "",
    "completeness",
    "completeness/missing",
    "continuity",
    "reconciliation",
    "reconciliation/{company}/{other}",
    "consolidation",
    "consolidation/line?code=1230",
    "consolidation/worksheet",
    "consolidation/entries",
    "consolidation/ownership",
    "consolidation/estimates",
    "consolidation/adjustments",
    "consolidation/accounts",
    "consolidation/companies?account=62",
    "consolidation/eliminations",
    "consolidation/unreconciled",
    "consolidation/sales",
    "unlinked",
    "unlinked/names",
    "group",
    "group/pack",
    "group/classes",
    "group/lines",
    "group/charts",
    "group/rates",
    "group/users",
    "group/audit",
    "companies/{company}",
    "companies/{company}/checks",
    "companies/{company}/books",
    "companies/{company}/books/lines?account=62",
    "companies/{company}/statements",
    "companies/{company}/statements/line?code=1230",
    "companies/{company}/loans-and-items",
    "files/{file}",
    "documents/{document}",
)
# From the click until the frame that has no «Loading…» and no rows to come is painted, in seconds.
_OPEN = """async (address) => {
  const main = document.querySelector("main");
  performance.clearResourceTimings();
  const start = performance.now();
  location.hash = address;
  await new Promise((done) => addEventListener("hashchange", done, { once: true }));
  while (main.querySelector(".loading, [aria-busy=true]")) {
    await new Promise((done) => {
      const changes = new MutationObserver(() => done(changes.disconnect()));
      changes.observe(main, { childList: true, attributes: true, subtree: true });
    });
  }
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const requests = performance.getEntriesByType("resource").filter((each) => each.initiatorType === "fetch");
  return {
    drawn: (performance.now() - start) / 1000,
    slowest: Math.max(...requests.map((each) => each.duration)) / 1000,
    failures: requests.filter((each) => each.responseStatus >= 400).map((each) => each.name),
  };
}"""


async def run(bench):
    size = bench.size
    group = invent_group(1, size.entities, quarters=1, invoices=1, without=("joiner", "correction"))
    seller, buyer, *_ = group.companies
    group = group.plant("not_booked", seller, buyer, amount=1000)
    async with deployed(bench.services) as deployment:
        await load(deployment, group)
        company = deployment.entities[seller]["id"]
        (file,) = (await deployment.rest.read(f"/legal-entities/{company}/files"))["items"]
        ids = {
            "company": company,
            "other": deployment.entities[buyer]["id"],
            "file": file["id"],
            "document": file["documents"][-1]["id"],
        }
        heading(f"{size.entities} companies, each page opened before")
        await time_pages(f"{deployment.system.api.url}/#token={ADMIN_TOKEN}", ids, size.rounds)


async def time_pages(link, ids, rounds):
    drawn, slowest, faults = defaultdict(Series), defaultdict(Series), []
    async with async_playwright() as playwright, await launch(playwright) as browser:
        page = await browser.new_page(viewport={"width": 1280, "height": 720})
        page.on("pageerror", faults.append)
        await page.goto(link)
        await page.get_by_label("Period").wait_for()
        await page.evaluate(_OPEN, "#/group")
        # The first round fills what the API keeps in memory, and is not counted: a page is then judged most strictly.
        for is_counted in [False] + [True] * rounds:
            for name in _PAGES:
                times = await page.evaluate(_OPEN, f"#/{name.format(**ids)}")
                faults += times["failures"]
                if is_counted:
                    drawn[name].append(times["drawn"])
                    slowest[name].append(times["slowest"])
    require_equal("what failed", faults, [])
    for name in _PAGES:
        show(f"/{name}", drawn[name].spread(" ms", 1000))
        show_ratio("  against its slowest request", drawn[name] / slowest[name], at_most=2)
