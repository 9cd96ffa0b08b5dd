"""Putting a worker together from the names of its parts."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Collection
from datetime import timedelta
from functools import partial
from typing import Any

from cli.runtime.stages import observed
from cli.runtime.wiring import Wiring
from domain.model.agents import Agent
from domain.model.errors import Outage, Refused
from domain.model.messages import Envelope, Pipeline
from domain.ports.recognizer import Recognized
from domain.usecases.dead_letters import bury
from domain.usecases.recognition import Parser
from domain.usecases.watchdog import Watchdog
from infra.postgres.journals import OUTBOX_CHANNEL
from recognizer.readers.scan import OcrEngineMissing
from recognizer.sandbox import Sandbox
from streams import agents
from streams.app import AgentApp
from streams.chores import Chore, run_relay, run_watchdog
from streams.consume import Route
from streams.faust_patches.transport import Membership
from streams.worker import Worker

PARTS = (*Agent, *Chore)


class _Sandboxes:
    """A recogniser that reads as many files at once as it has sandboxes."""

    def __init__(self, sandboxes: list[Sandbox], install_ocr: bool) -> None:
        self._install_ocr = install_ocr
        # Last in, first out: on a quiet system one warm child does all the work.
        self._idle: asyncio.LifoQueue[Sandbox] = asyncio.LifoQueue()
        for sandbox in sandboxes:
            self._idle.put_nowait(sandbox)

    async def recognize(self, data: bytes, name: str) -> Recognized:
        sandbox = await self._idle.get()
        try:
            return await sandbox.recognize(data, name)
        except OcrEngineMissing:
            if self._install_ocr:
                await asyncio.to_thread(_install_tesseract)
            raise
        finally:
            self._idle.put_nowait(sandbox)


def _install_tesseract() -> None:
    from cli.stack.programs import ensure_tesseract

    try:
        os.environ["OBOROTKA_TESSERACT"] = str(ensure_tesseract())
    except Refused as refusal:
        raise Outage(str(refusal)) from refusal


async def _parser(wiring: Wiring, pipeline: Pipeline, count: int, seconds: float) -> Route[Any]:
    settings = wiring.settings
    sandboxes = [Sandbox(settings.recognizer_memory_mb, seconds) for _ in range(count)]
    for sandbox in sandboxes:
        wiring.resources.push_async_callback(sandbox.close)
    if pipeline == "table":
        await sandboxes[-1].start()
    parser = Parser(
        _Sandboxes(sandboxes, settings.install_ocr),
        await wiring.objects(),
        wiring.log,
        settings.max_file_bytes,
        heartbeat_seconds=settings.job_silence_seconds / 5,
    )
    # Twice the sandboxes, so that one file is fetched or stored while another is read.
    return agents.parser(pipeline, parser, 2 * count)


async def _route(wiring: Wiring, agent: Agent) -> Route[Any]:
    settings = wiring.settings
    match agent:
        case Agent.INTAKE:
            return agents.intake(wiring.uow, await wiring.gate())
        case Agent.RECOGNIZER:
            return await _parser(
                wiring, "table", settings.recognizer_concurrency, settings.recognizer_seconds
            )
        case Agent.OCR:
            return await _parser(wiring, "ocr", settings.ocr_concurrency, settings.ocr_seconds)
        case Agent.STATUS:
            return agents.status(wiring.uow)
        case Agent.MAPPER:
            return agents.mapper(wiring.uow, await wiring.objects(), settings.mapper_concurrency)
        case Agent.FOLLOW_UP:
            return agents.follower(wiring.uow)


async def build_worker(wiring: Wiring, parts: Collection[str]) -> Worker:
    settings, cluster = wiring.settings, wiring.cluster

    async def dead_letter(envelope: Envelope, agent: str, reason: str) -> None:
        await bury(wiring.uow(), envelope, agent, reason)

    apps = []
    for agent in Agent:
        if agent in parts:
            topic, group = cluster.topic(agent.topic), cluster.group(agent)
            membership = Membership(topic, group, cluster.client_options, settings.kafka_session_seconds)
            apps.append(AgentApp(observed(await _route(wiring, agent)), membership, dead_letter))
    chores: list[Callable[[], Awaitable[None]]] = []
    if Chore.OUTBOX in parts:
        chores.append(
            partial(run_relay, wiring.uow, wiring.log, partial(wiring.database.listening, OUTBOX_CHANNEL))
        )
    if Chore.WATCHDOG in parts:
        watchdog = Watchdog(
            wiring.log, await wiring.objects(), timedelta(seconds=settings.job_silence_seconds)
        )
        chores.append(partial(run_watchdog, wiring.uow, watchdog))
    return Worker(apps, chores)
