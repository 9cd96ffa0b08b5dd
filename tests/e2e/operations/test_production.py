"""The processes as production runs them: SASL over TLS with ACLs, Postgres over TLS, the AWS chain, foreign topics.

The tests share one stack of their own, in order, because the last one stops its services.
"""

import asyncio
import json
import re
from contextlib import AsyncExitStack
from pathlib import Path
from types import SimpleNamespace

import certifi
import pytest
import yaml
from aiokafka.admin import NewTopic
from prometheus_client.parser import text_string_to_metric_families

from cli.generator import write
from cli.runtime.wiring import Wiring
from cli.stack.ports import free_port
from cli.stack.services import Services
from cli.stack.system import ProductProcess
from domain.documents.agents import Agent
from domain.documents.messages import Topic
from domain.kernel.errors import Outage
from infra.kafka.cluster import Cluster
from infra.kafka.log import open_admin
from tests.integration.operations.driving import command, environment, report
from tests.support.installation import ADMIN_TOKEN, Installation
from tests.support.rest import Rest, eventually

DOCS = Path(__file__).parents[3] / "docs"


async def grant_documented_rights(kafka):
    grants = re.findall(r"^acls (--.*)", (DOCS / "deploying.md").read_text(), re.M)
    tool = ["org.apache.kafka.tools.AclCommand", "--add", "--allow-principal", f"User:{kafka.sasl_username}"]
    await asyncio.gather(*(asyncio.to_thread(kafka.run_tool, *tool, *grant.split()) for grant in grants))


@pytest.fixture(scope="module")
async def production(tmp_path_factory):
    secured = {"kafka_sasl": True, "kafka_tls": True, "kafka_acls": True, "postgres_tls": True}
    services = Services(tmp_path_factory.mktemp("secure"), **secured)
    async with AsyncExitStack() as running:
        running.callback(services.kill)
        await asyncio.to_thread(services.start)
        kafka, authority = services.kafka, services.folder.certificate()[0]
        await grant_documented_rights(kafka)
        settings = {
            "DATABASE_URL": f"{services.postgres.url}?sslmode=verify-full&sslrootcert={authority}",
            "KAFKA_SERVERS": kafka.secure_servers,
            "KAFKA_SECURITY_PROTOCOL": "SASL_SSL",
            "KAFKA_USERNAME": kafka.sasl_username,
            "KAFKA_PASSWORD": kafka.sasl_password,
            "KAFKA_CA_FILE": str(authority),
            "KAFKA_TOPIC_PREFIX": "books.",
            "KAFKA_CREATE_TOPICS": "false",
            "ADMIN_TOKEN": ADMIN_TOKEN,
            "LOG_LEVEL": "DEBUG",
        }
        installation = Installation({**services.env(), **{f"OBOROTKA_{k}": v for k, v in settings.items()}})
        assert (await command(installation, "migrate")).exit_code == 0
        async with open_admin(Cluster(installation.settings())) as admin:
            assert not await admin.list_topics()
            await admin.create_topics([NewTopic(f"books.{topic}", 2, 1) for topic in Topic])

        aws = {"AWS_ACCESS_KEY_ID": services.s3.access_key, "AWS_SECRET_ACCESS_KEY": services.s3.secret_key}
        ports, logs = (free_port(), free_port()), services.folder.logs
        env = environment(installation, aws, s3_access_key="", s3_secret_key="", worker_port=ports[1])
        api = ProductProcess("api", logs, ports[0], ["api", "--port", str(ports[0])], env)
        worker = ProductProcess("worker", logs, ports[1], ["worker"], env)
        for process in (api, worker):
            running.callback(process.kill)
            process.launch()
        for process in (api, worker):
            await asyncio.to_thread(process.wait_ready)
        headers = {"Authorization": f"Bearer {ADMIN_TOKEN}"}
        rest = await running.enter_async_context(
            Rest(base_url=api.url, headers=headers, timeout=90, trust_env=False)
        )
        alpha = await rest.add_entity()
        file_id = await rest.upload(alpha, report("1.00"))
        await rest.finished(file_id, 120)
        secrets = [ADMIN_TOKEN, kafka.sasl_password, services.postgres.password, *aws.values()]
        yield SimpleNamespace(
            services=services,
            installation=installation,
            api=api,
            worker=worker,
            rest=rest,
            alpha=alpha,
            file_id=file_id,
            secrets=secrets,
        )


async def scrape(production, process):
    """Samples by name and label values, the labels in alphabetical order."""
    response = await production.rest.get(f"{process.url}/metrics", headers={"Authorization": ""})
    assert response.status_code == 200
    return {
        (sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value
        for family in text_string_to_metric_families(response.text)
        for sample in family.samples
    }


async def until_scraped(production, process, expected):
    async def matching():
        samples = await scrape(production, process)
        return samples if expected.items() <= samples.items() else None

    return await eventually(matching, 120)


async def test_a_file_goes_through_over_tls_and_sasl(production):
    assert (await production.rest.card(production.file_id))["status"] == "PROCESSED"
    sessions = (
        "SELECT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = 'oborotka'"
    )
    assert {row["ssl"] for row in await production.installation.sql(sessions)} == {True}
    assert "books.osv.uploads has retention.ms=604800000" in production.worker.output()
    assert (await command(production.installation, "verify")).exit_code == 0


async def test_a_certificate_of_postgres_that_fails_its_check_is_named_at_the_start_and_waited_out_later(
    production,
):
    url = f"{production.services.postgres.url}?sslmode=verify-full&sslrootcert={certifi.where()}"
    result = await command(production.installation, "worker", database_url=url)
    assert result.exit_code == 2
    assert re.match("OBOROTKA_DATABASE_URL: .*certificate verify failed", result.stderr)
    async with Wiring(production.installation.settings(database_url=url)) as wiring:
        with pytest.raises(Outage):
            await wiring.database.ping()


async def test_every_stage_logs_one_json_line_with_the_ids_of_the_file_and_its_request(production):
    def lines():
        return [
            json.loads(line) for line in (production.api.output() + production.worker.output()).splitlines()
        ]

    def stages():
        own = [line for line in lines() if line.get("file_id") == production.file_id]
        return sorted(line["stage"] for line in own if "stage" in line and line["level"] == "info")

    async def all_there():
        return len(set(stages())) == 7

    await eventually(all_there)
    assert stages() == ["books", "follow-up", "intake", "mapper", "recognizer", "status", "upload"]
    (request_id,) = {line.get("request_id") for line in lines() if line.get("file_id") == production.file_id}
    assert request_id


async def test_both_processes_serve_every_metric_that_the_alerts_name(production):
    at_rest = {
        ("oborotka_files", "PROCESSED"): 1,
        ("oborotka_oldest_unfinished_file_seconds",): 0,
        ("oborotka_outbox_messages",): 0,
        ("oborotka_dead_letters",): 0,
        **{("oborotka_service_up", service): 1 for service in ("postgres", "kafka", "s3")},
        **{("oborotka_consumer_lag", agent): 0 for agent in Agent},
        **{("oborotka_consumer_members", agent): 1 for agent in Agent},
    }
    upload = {("oborotka_http_request_seconds_count", "upload_files", "202"): 1}
    idle = (Agent.OCR, Agent.REMAPPER)
    stages = {("oborotka_stage_seconds_count", agent): int(agent not in idle) for agent in Agent}
    served = {
        **await until_scraped(production, production.api, at_rest | upload),
        **await until_scraped(production, production.worker, at_rest | stages),
    }
    (group,) = yaml.safe_load((DOCS / "alerts.yml").read_text())["groups"]
    named = {name for rule in group["rules"] for name in re.findall(r"oborotka_\w+", rule["expr"])}
    ours = {name for name, *_ in served if name.startswith("oborotka_")}
    assert named and named <= ours
    manual = (DOCS / "operations.md").read_text()
    documented = set(re.findall(r"`(oborotka_\w+)`", manual.partition("### Metrics")[2]))
    assert documented == {re.sub("_(bucket|sum|count)$", "", name) for name in ours if "_created" not in name}
    assert [rule["alert"] for rule in group["rules"] if not rule["annotations"].get("action")] == []


async def test_the_documented_rights_are_enough_for_every_command_and_open_nothing_else(production):
    installation, broker = production.installation, production.services.kafka.brokers[0]
    for arguments in (["status"], ["replay", "--since", "2020-01-01"], ["purge", "--dry-run"]):
        result = await command(installation, *arguments)
        assert result.exit_code == 0, result.output
    assert "Denied" not in broker.output()

    granted, other = [
        await command(installation, "migrate", kafka_create_topics=True, kafka_topic_prefix=prefix)
        for prefix in ("books.osv.again.", "other.")
    ]

    assert granted.exit_code == 0, granted.output
    assert other.exit_code == 2 and "TopicAuthorizationFailed" in other.stderr
    assert "Denied" in broker.output()


@pytest.mark.parametrize(
    ("process", "wrong", "named"),
    [
        ("api", {"kafka_password": "hunter2-hunter2"}, "KAFKA_PASSWORD"),
        ("worker", {"kafka_password": "hunter2-hunter2"}, "KAFKA_PASSWORD"),
        ("worker", {"kafka_username": "nobody"}, "KAFKA_USERNAME"),
        ("worker", {"kafka_sasl_mechanism": "SCRAM-SHA-256"}, "KAFKA_SASL_MECHANISM"),
        ("worker", {"kafka_ca_file": ""}, "KAFKA_CA_FILE"),
        ("worker", {"kafka_ca_file": __file__}, "KAFKA_CA_FILE"),
        ("worker", {"kafka_cert_file": __file__}, "KAFKA_CERT_FILE"),
        (
            "worker",
            {"kafka_security_protocol": "SASL_PLAINTEXT", "kafka_ca_file": ""},
            "KAFKA_SECURITY_PROTOCOL",
        ),
        (
            "worker",
            {"kafka_security_protocol": "SSL", "kafka_username": "", "kafka_password": ""},
            "KAFKA_SECURITY_PROTOCOL",
        ),
    ],
)
async def test_what_the_broker_rejects_is_named(production, process, wrong, named):
    result = await command(production.installation, process, **wrong)
    assert result.exit_code == 2
    assert f"OBOROTKA_{named}" in result.stderr.splitlines()[-1]
    assert [secret for secret in (*production.secrets, "hunter2") if secret in result.output] == []


async def test_the_api_starts_and_serves_through_outages_which_the_metrics_show_and_no_secret_is_logged(
    production,
):
    services, api, rest = production.services, production.api, production.rest
    services.kafka.kill()
    services.s3.kill()
    api.kill()
    await asyncio.to_thread(api.start)
    assert await rest.entries((await rest.document(production.file_id))["id"])
    refused = await rest.submit(production.alpha, ("a.xlsx", write(report("2.00"))))
    assert refused.json()["detail"]["rejected"][0]["code"] == "STORAGE_UNAVAILABLE"
    up = {("oborotka_service_up", "postgres"): 1, ("oborotka_service_up", "kafka"): 0}
    samples = await until_scraped(production, production.worker, {**up, ("oborotka_service_up", "s3"): 0})
    assert ("oborotka_consumer_lag", "mapper") not in samples
    ready = [await rest.get(f"{process.url}/readyz") for process in (api, production.worker)]
    assert [each.status_code for each in ready] == [200, 503]

    await asyncio.to_thread(services.s3.start)
    await rest.upload(production.alpha, report("2.00"))
    samples = await until_scraped(production, api, {**up, ("oborotka_outbox_messages",): 2})
    assert samples["oborotka_oldest_unfinished_file_seconds",] > 0

    services.postgres.kill()
    samples = await until_scraped(production, api, {("oborotka_service_up", "postgres"): 0})
    assert ("oborotka_dead_letters",) not in samples
    assert [(await rest.get(path)).status_code for path in ("/healthz", "/readyz")] == [200, 503]

    logs = api.log.read_text() + production.worker.log.read_text()
    assert "OBOROTKA_S3_ENDPOINT: no answer" in logs
    assert [secret for secret in production.secrets if secret in logs] == []
