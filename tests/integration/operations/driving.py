"""Running the commands, and the API behind a real socket, without starting a process."""

import asyncio
import logging
import os
import socket
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from typer.testing import CliRunner

from cli.generator import Line, from_lines
from cli.main import app
from tests.support.rest import eventually

# The AWS chain is to find what a test gives it, and neither this machine's keys nor its metadata service.
NO_AWS = {
    "AWS_EC2_METADATA_DISABLED": "true",
    **dict.fromkeys(["AWS_SHARED_CREDENTIALS_FILE", "AWS_CONFIG_FILE", "BOTO_CONFIG"], os.devnull),
}


def report(amount, account="60", **form):
    lines = [Line(f"{account}.01", "Бета ООО", "Договор 1", opening="-1500.50", debit=amount)]
    return from_lines(lines, account=account, **form)


def environment(installation, env=None, **settings):
    given = installation.process_env(**settings)
    return {**{k: v for k, v in given.items() if not k.startswith("AWS_")}, **NO_AWS, **(env or {})}


async def command(installation, *arguments, env=None, **settings):
    """Run `oborotka`. Settings go by their lower-case names, and an empty one is unset."""
    whole = {**dict.fromkeys(os.environ), **environment(installation, env, **settings)}
    with own_logging():
        return await asyncio.to_thread(
            CliRunner().invoke, app, list(map(str, arguments)), env=whole, catch_exceptions=False
        )


@contextmanager
def own_logging():
    """Undo the product's set-up of logging afterwards."""
    root = logging.getLogger()
    handlers, level = root.handlers[:], root.level
    try:
        yield
    finally:
        root.handlers = handlers
        root.setLevel(level)


@contextmanager
def closed_port():
    """A loopback port that refuses connections, held so that no other program takes it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@asynccontextmanager
async def served(asgi_app):
    """Yields the loopback port."""
    server = uvicorn.Server(
        uvicorn.Config(asgi_app, log_config=None, lifespan="off", timeout_graceful_shutdown=2)
    )

    async def started():
        return server.started

    with socket.create_server(("127.0.0.1", 0)) as listener:
        serving = asyncio.create_task(server.serve([listener]))
        try:
            await eventually(started)
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            await serving
