"""A database restored from an older dump catches up from the log, as docs/operations.md says."""

import asyncio
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

from domain.directory.users import FIRST_ADMIN
from domain.documents.agents import Agent
from tests.integration.operations.driving import command, report
from tests.support.desk import open_desk, upstream_event
from tests.support.installation import Installation
from tests.support.system import running_system

FILES = """
SELECT f.id, e.inn, f.name, sha256, uploaded_at, uploaded_by, status, error_code, version_no, superseded_by_file_id
FROM stored_file f JOIN legal_entity e ON e.id = legal_entity_id ORDER BY f.id
"""
DOCUMENTS = "SELECT id, status, is_current, replaced_by_document_id, entries_digest FROM document ORDER BY id"


def documented(page, language, start):
    """The page's block of code that begins so."""
    text = (Path(__file__).parents[3] / "docs" / page).read_text(encoding="utf-8")
    (block,) = re.findall(rf"```{language}\s+({start}.*?)```", text, re.DOTALL)
    return block


async def books(system):
    return [
        await system.sql(query)
        for query in (FILES, DOCUMENTS, "TABLE osv_entry ORDER BY document_id, row_number")
    ]


async def test_an_older_dump_catches_up_on_the_files_uploaded_since(services, tmp_path):
    async with running_system(services) as system:
        rest, (worker,), url = system.rest, system.workers, system.installation.env["OBOROTKA_DATABASE_URL"]

        def shell(script, **options):
            path = os.pathsep.join([str(services.postgres.bin), str(Path(sys.executable).parent), os.defpath])
            env = {**system.installation.process_env(), "PATH": path}
            subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=env, text=True, check=True, **options)

        def make_bi_role():
            shell(f"psql --set=ON_ERROR_STOP=1 {url}", input=documented("sql.md", "sql", "CREATE ROLE"))

        async def announce(entity, content):
            event = await upstream_event(await system.wiring.objects(), entity, content)
            await system.log.publish(event.envelope())
            await rest.finished(event.file_id, 120)
            # Its producer has tidied up since.
            await (await system.wiring.objects()).delete(event.object_key)

        alpha = await rest.add_entity()
        signed = await rest.finished(await rest.upload(alpha, report("1.00")), 120)
        await rest.json("POST", f"/documents/{signed['documents'][0]['id']}/confirm")
        deleted = await rest.finished(await rest.upload(alpha, report("1.00", "58")), 120)
        await rest.json("DELETE", f"/files/{deleted['id']}", 204)
        leaver = await rest.add_user("viewer", all_branches=True)
        os.kill(worker.pid, signal.SIGSTOP)
        await rest.upload(alpha, report("2.00", "62"), "in work at the dump.xlsx")
        await asyncio.to_thread(make_bi_role)
        await asyncio.to_thread(shell, f"pg_dump --format=custom --file=oborotka.dump {url}")
        os.kill(worker.pid, signal.SIGCONT)

        email = (await rest.json("GET", "/me", headers=leaver))["email"]
        assert (await command(system.installation, "users", "revoke", email)).exit_code == 0
        gamma = await rest.add_entity("Гамма")
        await rest.upload(alpha, report("3.00"))
        await announce(alpha, report("4.00"))
        await announce(alpha, report("5.00", "76"))
        await rest.upload(alpha, report("6.00", "76"))
        await rest.upload(alpha, b"a;b\n1;2\n", "no report.csv")
        await rest.upload(gamma, report("7.00", organization="Гамма"))
        await system.drained(seconds=180)
        signature = {"period_end": "2020-03-31", "force": True, "reason": "Срок"}
        await rest.json("POST", "/closes", 201, json=signature)
        await system.drained(seconds=180)
        before = await books(system)
        assert sorted(file["status"] for file in before[0]) == [
            "ERROR",
            *["PROCESSED"] * 4,
            *["SUPERSEDED"] * 3,
        ]

        await asyncio.to_thread(worker.stop)
        server, name = Installation(services.env()), urlsplit(url).path[1:]
        await server.sql(f"DROP DATABASE {name} WITH (FORCE)")
        await server.sql(f"CREATE DATABASE {name}")
        # The new server has never heard of the role.
        await server.sql("DROP ROLE bi")
        await asyncio.to_thread(shell, documented("operations.md", "sh", "pg_restore"))
        await asyncio.to_thread(make_bi_role)
        assert len(await system.sql(FILES)) == 2
        await rest.json("GET", "/me", 401, headers=leaver)
        token = (await command(system.installation, "users", "token", FIRST_ADMIN)).stdout.strip()
        rest.headers["Authorization"] = f"Bearer {token}"
        groups = [word for agent in Agent for word in ("--group", system.wiring.cluster.group(agent))]
        reset = ["--reset-offsets", "--to-earliest", "--all-topics", "--execute"]
        output = await asyncio.to_thread(services.kafka.consumer_groups, *groups, *reset)
        assert "Error" not in output, output
        await system.start(worker)
        await system.drained(seconds=180)

        lacking = (await command(system.installation, "verify", "--json")).stdout.splitlines()[:-1]
        assert sorted(json.loads(line)["code"] for line in lacking) == ["AWAITS_COMPANY", "CLOSE_LOST"]
        await rest.add_entity("Гамма", gamma["inn"])
        await system.drained(seconds=180)
        await rest.json("POST", "/closes", 201, json=signature)

        assert await books(system) == before
        bi = urlsplit(url)._replace(netloc=f"bi:choose%20one@127.0.0.1:{urlsplit(url).port}").geturl()
        assert await Installation({"OBOROTKA_DATABASE_URL": bi}).sql("TABLE reporting.ledger")
        await system.sql("DROP OWNED BY bi")
        await system.sql("DROP ROLE bi")
        result = await command(system.installation, "verify")
        assert result.exit_code == 0, result.output


async def test_a_file_waits_once_for_its_missing_company_however_often_it_is_met(desk, alpha, services):
    event = await desk.event(alpha, report("1.00"))
    await desk.deliver(event)

    async with open_desk(services) as restored:
        await restored.deliver(event, event)
        assert (
            "1 dead letter(s) redriven"
            in (await command(restored.installation, "dlq", "redrive", "--all")).stdout
        )
        await restored.drain()
        await restored.rest.add_entity(alpha["name"], alpha["inn"])
        await restored.drain()

        assert (await restored.rest.card(event.file_id))["status"] == "PROCESSED"
        assert await restored.sql("SELECT 1 FROM dead_letter WHERE resolved_at IS NULL") == []


async def test_an_upstream_return_to_an_earlier_version_is_not_taken_for_a_duplicate_in_the_catch_up(
    desk, alpha, services
):
    events = []
    for amount in ("1.00", "2.00", "1.00"):
        events.append(await desk.event(alpha, report(amount)))
        await desk.deliver(events[-1])
        await desk.drain()
    assert (await desk.rest.card(events[-1].file_id))["status"] == "PROCESSED"

    async with open_desk(services) as restored:
        await restored.rest.add_entity(alpha["name"], alpha["inn"])
        # The intake reads its whole topic before the mapper has superseded anything.
        await restored.deliver(*events)
        await restored.drain()
        assert await restored.sql(FILES) == await desk.sql(FILES)
