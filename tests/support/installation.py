"""A fresh, migrated installation on services that others share: its own database and topics."""

import asyncio
import os
import subprocess
import sys
from contextlib import asynccontextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit
from uuid import uuid4

import asyncpg

from cli.maintenance.migrate import install
from cli.runtime.wiring import Wiring
from cli.stack.services import Services
from infra.kafka.topics import create_topics
from infra.settings import ENV_PREFIX, Settings

ADMIN_TOKEN = "obo_the-admin-token-of-the-tests"
OBOROTKA = [sys.executable, "-P", "-m", "cli"]
_COMMANDS_WITHOUT_KAFKA = ("chart", "entities", "ingest", "report", "users")
_making_template = asyncio.Lock()


@dataclass
class Installation:
    env: dict[str, str]
    services: Services | None = None
    """Whose Kafka to start when something first needs it."""

    def start_kafka(self):
        """Only the first call starts it, so a test that has killed a broker does not get it back."""
        services, self.services = self.services, None
        if services:
            services.add_kafka()

    def settings(self, **overrides):
        values = {name.removeprefix(ENV_PREFIX).lower(): value for name, value in self.env.items()}
        return Settings(**{**values, **overrides})

    def process_env(self, *, with_kafka=True, **overrides):
        """The environment of a product process. Overrides are settings, by their lower-case names."""
        if with_kafka:
            self.start_kafka()
        ambient = {name: value for name, value in os.environ.items() if not name.startswith(ENV_PREFIX)}
        cache = {name: os.environ[name] for name in ["OBOROTKA_CACHE_DIR"] if name in os.environ}
        settings = {ENV_PREFIX + name.upper(): str(value) for name, value in overrides.items()}
        return {**ambient, **cache, **self.env, **settings}

    async def run(self, *arguments, **overrides):
        """Run an `oborotka` command to its end."""
        return await asyncio.to_thread(
            subprocess.run,
            [*OBOROTKA, *map(str, arguments)],
            env=self.process_env(with_kafka=arguments[0] not in _COMMANDS_WITHOUT_KAFKA, **overrides),
            capture_output=True,
            text=True,
            timeout=180,
        )

    async def sql(self, query, *values):
        connection = await asyncpg.connect(self.env["OBOROTKA_DATABASE_URL"])
        try:
            return await connection.fetch(query, *values)
        finally:
            await connection.close()

    async def tables(self, *, with_row_versions=False):
        """Every business table and the audit log. With row versions, even an idle rewrite shows."""
        names = [
            "upload_verdict",
            "s3_object",
            "stored_file",
            "recognition_job",
            "document",
            "osv_entry",
            "audit_log",
        ]
        version = "xmin::text || " if with_row_versions else ""
        return {
            name: sorted(row[0] for row in await self.sql(f"SELECT {version}t::text FROM {name} t"))
            for name in names
        }


@asynccontextmanager
async def fresh_installation(services, *, topics=True, migrated=True, **overrides):
    """Without `topics`, Kafka is not started until a product process is. Overrides are settings, in lower case."""
    name = f"t{uuid4().hex[:12]}"
    shared, installation = Installation(services.env()), _installation(services, name, overrides)
    template = await _migrated_template(services) if migrated else "template1"
    await shared.sql(f"CREATE DATABASE {name} TEMPLATE {template}")
    if topics:
        await asyncio.to_thread(installation.start_kafka)
    if migrated and topics:
        async with Wiring(installation.settings(kafka_create_topics=True)) as wiring:
            await create_topics(wiring.cluster, wiring.settings)
    yield installation
    await shared.sql(f"DROP DATABASE {name} WITH (FORCE)")


async def _migrated_template(services):
    """Copying a database is several times quicker than migrating one."""
    name, shared = "migrated", Installation(services.env())
    async with _making_template:
        if not await shared.sql("SELECT FROM pg_database WHERE datname = $1", name):
            await shared.sql(f"CREATE DATABASE {name}")
            template = _installation(services, name, {})
            async with Wiring(template.settings(kafka_create_topics=False)) as wiring:
                await install(wiring)
            # A copy would hand out the values that the template has logged ahead, and again after a crash.
            await template.sql("SELECT setval(sequencename::text, last_value) FROM pg_sequences")
    return name


def _installation(services, name, overrides):
    settings = {
        "database_url": urlsplit(services.postgres.url)._replace(path=f"/{name}").geturl(),
        "kafka_topic_prefix": f"{name}.",
        "kafka_partitions": 3,
        "admin_token": ADMIN_TOKEN,
        "token": ADMIN_TOKEN,
        **overrides,
    }
    env = {ENV_PREFIX + name.upper(): str(value) for name, value in settings.items()}
    return Installation({**services.env(), **env}, services)
