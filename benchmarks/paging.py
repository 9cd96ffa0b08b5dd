"""The first and the last page of a large document over HTTP, beside the bare query through asyncpg."""

from collections import defaultdict
from decimal import Decimal
from random import Random

from api.backend import MAX_PAGE
from benchmarks.copies import copy_file
from benchmarks.deployment import deployed
from benchmarks.figures import Series, heading, require_equal, show_ratio, show_time
from benchmarks.workload import company, sample
from domain.documents.views import EntryView
from domain.kernel.amounts import AMOUNT_FIELDS
from infra.postgres.schema import osv_entry

_BARE = f"""
    SELECT {", ".join(name for name in EntryView.model_fields if name in osv_entry.c)} FROM osv_entry
    WHERE document_id = $1 AND row_number > $2 ORDER BY row_number LIMIT {MAX_PAGE}
"""
_BEFORE_LAST_PAGE = (
    f"SELECT row_number FROM osv_entry WHERE document_id = $1 ORDER BY 1 DESC OFFSET {MAX_PAGE} LIMIT 1"
)


async def run(bench):
    size, random = bench.size, Random(0)
    large = sample(size.large_rows)
    ours, bare = defaultdict(Series), defaultdict(Series)
    async with deployed(bench.services) as deployment:
        connection = deployment.connection
        await deployment.add_entities([company(0)])
        file_id = await deployment.process(large)
        documents = await copy_file(connection, file_id, size.stored_rows // size.large_rows - 1)
        stored = await connection.fetchval("SELECT count(*) FROM osv_entry")
        require_equal("stored rows", stored, large.rows * (len(documents) + 1))
        pages = {"first": 0, "last": await connection.fetchval(_BEFORE_LAST_PAGE, documents[0])}
        for _ in range(size.uploads // 2):
            for page, after_row in pages.items():
                # The copies are alike. Each way picks its own, so neither warms the cache for the other.
                path = f"/documents/{random.choice(documents)}/entries"
                with ours[page].timing(collect=False):
                    response = await deployment.rest.get(path, params={"after_row": after_row})
                with bare[page].timing(collect=False):
                    rows = await connection.fetch(_BARE, random.choice(documents), after_row)
                require_equal("a page's length", len(rows), MAX_PAGE)
                require_equal("a page", _figures(response.json()["items"]), _figures(rows))
                del rows
    heading(f"A page of {MAX_PAGE:,} entries, with {stored:,} stored")
    for page in pages:
        show_time(f"the {page} page: ours", ours[page])
        show_time(f"the {page} page: the bare query", bare[page])
        show_ratio(f"the {page} page: our time against the query's", ours[page] / bare[page], at_most=3)
    show_ratio("our last page against our first", ours["last"] / ours["first"], at_most=1.1)


def _figures(rows):
    return [(row["row_number"], row["name"], *(Decimal(row[name]) for name in AMOUNT_FIELDS)) for row in rows]
