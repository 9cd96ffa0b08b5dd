"""Has a release fill an installation, and saves its database, topics and bucket with what its API answered.

It runs in the release's own tree, so all that it imports, `tests.support` included, is the release's.
"""

import asyncio
import json
import subprocess
import sys
import tempfile
from base64 import b64encode
from collections import defaultdict
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from cli.generator import Line, from_lines, generate, invent_inn, near_miss, quarter, spoil, write
from cli.stack.services import Services
from domain.agents import Agent
from domain.messages import Envelope, Topic
from tests.support.desk import upstream_event
from tests.support.rest import eventually
from tests.support.system import running_system

ALPHA, BETA, GAMMA = 'ООО "Альфа"', 'ООО "Бета"', 'АО "Гамма"'
BETAS_BOOKS = [
    Line("51", opening="10000.00", debit="2500.25", credit="700.00"),
    Line("60.01", "Поставщик ООО", "Договор 7", opening="-900.00", debit="700.00", credit="1200.10"),
    Line("62.01", "Альфа ООО", "Договор 1", opening="3000.00", debit="4000.00", credit="2500.25"),
    Line("62.01", "Покупатель АО", "Договор 2", opening="150.55"),
    Line("80", opening="-12250.55"),
    Line("90.01", credit="4000.00"),
    Line("90.02", debit="1200.10"),
]
LONG_AGO = datetime(2026, 4, 10, 9, tzinfo=UTC)


def report(organization, account, amount, **form):
    lines = [
        Line(f"{account}.01", "Бета ООО", "Договор 1", opening="-3000.00", debit=amount, credit="4000.00")
    ]
    return from_lines(lines, organization=organization, account=account, **form)


async def finished_work(system, alpha, beta, gamma):
    rest = system.rest

    async def load(entity, content, name):
        return await rest.finished(await rest.upload(entity, content, name), 120)

    async def confirm(card):
        await rest.json("POST", f"/documents/{card['documents'][0]['id']}/confirm")

    chart = from_lines(BETAS_BOOKS, organization=BETA, account=None, fields=())
    debtors = from_lines(
        [line for line in BETAS_BOOKS if line.account == "62.01"], organization=BETA, account="62"
    )
    await confirm(await load(beta, chart, "ОСВ.xlsx"))
    await load(beta, write(debtors, "csv"), "ОСВ 62.csv")

    await confirm(await load(alpha, report(ALPHA, "60", "1.00"), "confirmed, then replaced.xlsx"))
    await load(alpha, report(ALPHA, "60", "2.00"), "to be replaced after the upgrade.xlsx")
    await load(
        alpha, [report(ALPHA, "66", "3.00"), report(ALPHA, "67", "4.00", sheet_name="67")], "two sheets.xlsx"
    )
    await load(alpha, report(ALPHA, "66", "5.00"), "replaces one sheet.xlsx")
    await load(alpha, report("ООО Чужая", "67", "6.00"), "waits, as it names another.xlsx")
    await load(
        alpha, spoil(generate(seed=1, rows=12, organization=ALPHA, account="76")), "does not add up.xlsx"
    )
    await load(alpha, near_miss("account_card"), "error.xlsx")
    deleted = await load(alpha, report(ALPHA, "58", "7.00"), "deleted.xlsx")
    await rest.json("DELETE", f"/files/{deleted['id']}", 204)

    # Later rules judge these differently. An upgrade alone must not.
    await load(
        gamma, from_lines(BETAS_BOOKS[:2], organization=GAMMA, account=None, fields=()), "unbalanced.xlsx"
    )
    await load(gamma, report(GAMMA, "60", "8.00"), "whole.xlsx")
    await load(gamma, report(GAMMA, "60", "9.00", filter='Контрагенты Равно "Бета ООО"'), "filtered.xlsx")
    await load(gamma, report(GAMMA, "62", "10.00"), "money.xlsx")
    labelled = write(report(GAMMA, "62", "11.00", indicators=("BU",)), "csv", encoding="utf-8")
    await load(gamma, labelled.replace("БУ".encode(), "НУ".encode()), "tax only.csv")
    founders = [Line("75.01", opening="500.00", analytics={"Учредители": ALPHA})]
    await load(
        gamma, from_lines(founders, organization=GAMMA, account="75", fields=("Учредители",)), "75.xlsx"
    )

    objects = await system.wiring.objects()
    for entity in (gamma, {"inn": invent_inn(99)}):
        event = await upstream_event(objects, entity, report(GAMMA, "66", "12.00"), uploaded_at=LONG_AGO)
        await system.log.publish(event.envelope())
    await system.log.publish(Envelope(Topic.UPLOADS, None, b"not a message"))
    await system.drained(seconds=180)


async def unfinished_work(system, alpha):
    """Leaves a file at each stage. Returns the debit turnover of each, by its id."""
    turnovers = {}

    async def upload(account, amount, name):
        turnovers[await system.rest.upload(alpha, report(ALPHA, account, amount), name)] = amount

    async def published():
        return not await system.sql("SELECT FROM outbox")

    await system.start(worker := system.new_worker("recognizer,status,outbox"))
    await upload("60", "2500.25", "recognised, not mapped.xlsx")
    await system.drained([Agent.RECOGNIZER, Agent.STATUS], 180)
    await asyncio.to_thread(worker.stop)

    await system.start(worker := system.new_worker("outbox"))
    await upload("62", "20.02", "requested, not recognised.xlsx")
    await eventually(published)
    await asyncio.to_thread(worker.stop)

    await upload("73", "30.03", "in the outbox.xlsx")
    announced = report(ALPHA, "60", "40.04", period=quarter(2026, 2))
    event = await upstream_event(await system.wiring.objects(), alpha, announced, uploaded_at=LONG_AGO)
    await system.log.publish(event.envelope())
    return turnovers | {str(event.file_id): "40.04"}


async def answers(rest, entities):
    paths = ["/legal-entities", "/users", "/audit?limit=2000"]
    for entity in entities:
        paths.append(files := f"/legal-entities/{entity['id']}/files?include_superseded=true")
        for card in (await rest.json("GET", files))["items"]:
            paths.append(f"/files/{card['id']}")
            for document in card["documents"]:
                paths += [f"/documents/{document['id']}", f"/documents/{document['id']}/entries"]
    return {path: await rest.json("GET", path) for path in paths}


async def log_contents(system):
    def text(data):
        return None if data is None else b64encode(data).decode()

    return {
        "partitions": system.wiring.settings.kafka_partitions,
        "topics": {
            topic: [
                (each.partition, text(each.key), text(each.value)) async for each in system.log.read(topic)
            ]
            for topic in Topic
        },
        "committed": {agent: (await system.log.progress(agent)).committed for agent in Agent},
    }


async def save(services, target):
    async with running_system(services) as system:
        rest, objects = system.rest, await system.wiring.objects()
        entities = [
            await rest.add_entity(name, invent_inn(number), branch)
            for number, (name, branch) in enumerate([(ALPHA, "Москва"), (BETA, "Казань"), (GAMMA, None)], 1)
        ]
        await rest.post(f"/legal-entities/{entities[2]['id']}/aliases", json={"alias": "Гамма-Холдинг"})
        viewer = await rest.add_user("viewer", ["Казань"])
        await finished_work(system, *entities)
        await asyncio.to_thread(system.workers[0].stop)
        in_work = await unfinished_work(system, entities[0])

        closing = defaultdict(Decimal)
        for line in BETAS_BOOKS:
            closing[line.account[:2]] += line.movement("BU").amounts().closing
        truth = {"in_work": in_work, "viewer": viewer, "beta": entities[1]["id"], "betas_closing": closing}
        truth["dead_letters"] = (await system.run("dlq", "list", "--json")).stdout.splitlines()
        url = system.installation.env["OBOROTKA_DATABASE_URL"]
        parts = {"answers": await answers(rest, entities), "log": await log_contents(system), "truth": truth}
        with ZipFile(target, "w", ZIP_DEFLATED) as archive:
            dump = subprocess.check_output([services.postgres.bin / "pg_dump", "--no-owner", url])
            archive.writestr("database.sql", dump)
            labels = parts["labels"] = {}
            async for each in objects.under(""):
                archive.writestr(f"bucket/{each.key}", await objects.get(each.key, each.size))
                labels[each.key] = dict(await objects.labels(each.key))
            for name, part in parts.items():
                archive.writestr(f"{name}.json", json.dumps(part, ensure_ascii=False, default=str))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="oborotka-release-") as folder, Services(Path(folder)) as running:
        asyncio.run(save(running, Path(sys.argv[1], "installation.zip")))
