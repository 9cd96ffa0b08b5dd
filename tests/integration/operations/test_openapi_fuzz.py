"""Schemathesis against our own OpenAPI document: whatever a client sends, the answer is never a 500.

For a longer run, on another seed: FUZZ_EXAMPLES=200 FUZZ_SEED=7 pytest <this file>
"""

import asyncio
import os
from collections import Counter
from random import Random

import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis import GenerationMode

from cli.generator import Line, from_lines, invent_inn, quarter
from tests.integration.operations.driving import report, served
from tests.support.installation import ADMIN_TOKEN
from tests.support.rest import FIGURES
from tests.support.trading import TRADED, load_trade

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 5))
SEED = int(os.environ.get("FUZZ_SEED", 1))
ENDLESS = "/events"


async def real_values(desk, alpha):
    """By parameter, by the collection whose id it is, or by the operation whose body it is.

    The caller's own id is left out: its token must last.
    """
    beta = await desk.rest.add_entity("Бета ООО")
    await desk.rest.add_user("viewer")
    mirror = from_lines(
        [Line("62.01", "Альфа ООО", opening="1500.50")], account="62", organization="Бета ООО"
    )
    files = [
        await desk.load(alpha, report("1.00")),
        await desk.load(alpha, report("2.00")),
        await desk.load(alpha, report("3.00", period=quarter(2026, 2))),
        await desk.load(beta, mirror),
        await desk.load(beta, b"a;b\n1;2\n", "failed.csv"),
        await desk.rest.upload(beta, report("4.00", "76")),
    ]
    # Two versions of a close, the later one first, of a period that no other request asks about.
    closes = []
    for _ in range(2):
        signing = {"period_end": "2025-12-31", "force": True, "reason": "Проба"}
        closes.insert(0, (await desk.rest.json("POST", "/closes", 201, json=signing))["id"])
        if len(closes) == 1:
            await desk.rest.json("POST", f"/closes/{closes[0]}/reopen", json={"reason": "Проба"})
    entities = [alpha["id"], beta["id"]]
    documents = [
        row[0] for row in await desk.sql("SELECT id::text FROM document ORDER BY root_closing_credit")
    ]
    card = await load_trade(desk, alpha, beta)
    lines = [{"account": "60", "debit": "1"}, {"account": "62", "credit": "1"}]
    entry = {"period_end": "2026-06-30", "description": "Проба", "lines": lines}
    adjustment = await desk.rest.json("POST", "/adjustments", 201, json=entry)
    share = {"owner_id": entities[0], "company_id": entities[1], "date_from": "2020-01-01"}
    terms = {"percent": "75", "cost": "10", "net_assets": "10"}
    holding = await desk.rest.json("POST", "/holdings", 201, json=share | terms)
    rate = {"currency": "KZT", "period_end": "2026-03-31", "closing": "0.16"}
    await desk.rest.json("POST", "/rates", 201, json=rate)
    return {
        **await real_bodies(desk, *entities),
        "POST /rates": rate,
        "POST /adjustments": entry,
        "POST /holdings": share | terms | {"percent": "5", "date_from": "2021-01-01"},
        "POST /documents/confirm": {"document_ids": documents[-1:]},
        "currency": ["KZT"],
        "alias": ["Первая"],
        "year": [2026],
        "holdings": [holding["id"]],
        "chart": ["KZ"],
        "adjustments": [adjustment["id"]],
        "postings": {"documents": [card, *documents], "period_end": [str(TRADED.end), "2026-03-31"]},
        **dict.fromkeys(["legal-entities", "entity_id", "entity_a_id"], entities),
        "entity_b_id": entities[::-1],
        **dict.fromkeys(["files", "uploads", "object_id"], files),
        "documents": documents,
        "closes": closes,
        "code": ["1520", "2400"],
        "users": [row[0] for row in await desk.sql("SELECT id::text FROM app_user WHERE role = 'viewer'")],
        "period_end": ["2026-03-31", "2026-06-30"] * 2 + ["0001-01-01", "9999-12-31"],
    }


async def real_bodies(desk, alpha_id, beta_id):
    """For the operations that would refuse whatever is drawn at random."""
    march, june = {"period_end": "2026-03-31"}, {"period_end": "2026-06-30"}
    why = {"reason": "Проба"}
    pair = {"seller_id": alpha_id, "buyer_id": beta_id}
    table = await desk.rest.read("/statement-lines")
    return {
        "POST /legal-entities": {"name": "Гамма ООО", "inn": invent_inn(1)},
        "POST /legal-entities/{id}/aliases": {"alias": "Первая"},
        "POST /legal-entities/{id}/links": {"name": "Вторая", "counterparty_id": beta_id},
        "POST /legal-entities/{id}/nothing-to-report": {**march, **why, "account": "58"},
        "PUT /legal-entities/{id}/responsible": {"people": [{"email": "buh@example.com"}]},
        "PATCH /legal-entities/{id}/items-of-91": {"items": [{"name": "Купон", "kind": "INTEREST"}]},
        "PATCH /legal-entities/{id}/loans": {"items": [{"account": "67.03", "due_on": "2030-01-01"}]},
        "PATCH /files/{id}": {"expected_period_end": "2026-03-31"},
        "PUT /charts/{chart}": {"rules": [{"prefix": "103", "account": "51"}]},
        "PUT /statement-lines": {"lines": table["lines"]},
        "PUT /deadline": {**june, "due_on": "2026-07-20"},
        "POST /users": {"email": "buh@example.com", "role": "editor"},
        "POST /closes/{id}/reopen": why,
        "POST /adjustments/{id}/copy": {"period_end": "2026-09-30"},
        **{f"POST /group-{kind}": pair | figures for kind, figures in FIGURES.items()},
    }


def fuzz(operation, url, real):
    """Returns how often each status came back. What it creates is added to `real`, to be deleted later."""
    statuses, random = Counter(), Random(SEED)
    cases = operation.as_strategy() | operation.as_strategy(generation_mode=GenerationMode.NEGATIVE)
    collection = operation.path.split("/")[1]
    if "/postings" in operation.path:
        real = real | real["postings"]

    @seed(SEED)
    @settings(
        max_examples=EXAMPLES,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases)
    def never_500(case):
        for values in (case.path_parameters, case.query):
            for name in values or {}:
                known = real.get(collection if name in ("id", "against") else name)
                # The first case is the simplest valid one: with real values it gets past the checks.
                if known and not statuses:
                    values[name] = known[0]
                elif known and random.random() < 0.8:
                    values[name] = random.choice(known)
        if not statuses and operation.label in real:
            case.body = real[operation.label]
        response = case.call(url, session, headers={"Authorization": f"Bearer {ADMIN_TOKEN}"}, timeout=60)
        statuses[response.status_code] += 1
        if response.status_code == 201 and "{" not in operation.path and "id" in response.json():
            real.setdefault(collection, []).append(response.json()["id"])
        assert response.status_code < 500, f"{response.request.method} {response.request.url} {case.body!r}"

    with requests.Session() as session:
        session.trust_env = False
        never_500()
    return statuses


async def test_no_request_gets_a_500(desk, alpha):
    real = await real_values(desk, alpha)
    schema = schemathesis.openapi.from_dict(await desk.rest.read("/openapi.json")).exclude(path=ENDLESS)
    # The token is ours to give: a request without it reaches no route.
    schema.config.generation.update(with_security_parameters=False)
    # Reads first and deletions last, while there is something to read and to delete.
    operations = sorted(
        (result.ok() for result in schema.get_all_operations()),
        key=lambda operation: (operation.method != "get", operation.method == "delete"),
    )
    async with served(desk.app) as port:
        answers = {
            operation.label: await asyncio.to_thread(fuzz, operation, f"http://127.0.0.1:{port}", real)
            for operation in operations
        }
    print(len(answers), "operations:", sum(answers.values(), Counter()))
    unreached = [label for label, statuses in answers.items() if min(statuses) >= 300]
    assert [label for label in unreached if label.startswith("GET")] == []
    # Random bytes are never a list that could be imported.
    imports = [label for label in answers if label.endswith(("/file", "/import"))]
    unreached = [label for label in unreached if label not in imports]
    print("never got through:", *unreached, sep="\n")
    assert len(unreached) < (len(answers) - len(imports)) / 5, " | ".join(unreached)
