"""Putting a worker together from the names of its parts."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Collection
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any
from uuid import UUID

from cli.programs.install import ensure_tesseract
from cli.runtime.child import Child
from cli.runtime.child_work import map_large, refresh_books, refresh_statements
from cli.runtime.stages import observed
from cli.runtime.wiring import Wiring
from domain.books.projection import Refresh
from domain.books.rows_in_hand import take_rows
from domain.chasing.delivery import deliver_next
from domain.chasing.reminding import Reminders
from domain.documents.agents import Agent
from domain.documents.jobs.dead_letters import bury
from domain.documents.jobs.recognition import Parser, was_deleted
from domain.documents.jobs.watchdog import Watchdog
from domain.documents.messages import Envelope, Pipeline
from domain.filing.mapper import Mapper
from domain.kernel.errors import Outage, Refused
from infra.postgres.journals import OUTBOX_CHANNEL, OUTCOMES_CHANNEL
from infra.postgres.live import CHANGES_CHANNEL
from infra.smtp import SmtpServer
from recognizer.pool import SandboxPool
from recognizer.sandbox import Sandbox
from streams import agents
from streams.app import AgentApp
from streams.chores import (
    Chore,
    run_books_fill,
    run_mail,
    run_relay,
    run_reminders,
    run_statements_fill,
    run_watchdog,
)
from streams.consume import Route
from streams.faust_patches.transport import Membership
from streams.right_of_way import RightOfWay
from streams.worker import Worker

PARTS = (*Agent, *Chore)


async def _install_tesseract() -> None:
    try:
        os.environ["OBOROTKA_TESSERACT"] = str(await asyncio.to_thread(ensure_tesseract))
    except Refused as refusal:
        raise Outage(str(refusal)) from refusal


async def _parser(wiring: Wiring, pipeline: Pipeline, count: int, seconds: float) -> Route[Any]:
    settings = wiring.settings
    pool = SandboxPool(
        partial(Sandbox, settings.recognizer_memory_mb, seconds),
        count,
        settings.recognizer_quick_seconds,
        _install_tesseract if settings.install_ocr else None,
    )
    wiring.resources.push_async_callback(pool.close)
    if pipeline == "table":
        await pool.start()
    parser = Parser(
        pool,
        await wiring.objects(),
        wiring.just_written,
        wiring.log,
        lambda file_id: was_deleted(wiring.uow(), file_id),
        settings.max_file_bytes,
        heartbeat_seconds=settings.job_silence_seconds / 5,
    )
    # Twice a lane, so that one file is fetched or stored while another is read.
    return agents.parser(pipeline, parser, 2 * count)


async def _mapper(wiring: Wiring, child: Child) -> Mapper:
    return Mapper(
        wiring.uow,
        await wiring.objects(),
        wiring.just_written,
        lambda report: child.run(partial(map_large, report)),
    )


def _refresh_in(child: Child, wiring: Wiring) -> Refresh:
    async def refresh(entity_id: UUID) -> None:
        await child.run(partial(refresh_books, entity_id, in_hand=take_rows(wiring.just_written, entity_id)))

    return refresh


async def _route(wiring: Wiring, agent: Agent, child: Child) -> Route[Any]:
    settings = wiring.settings
    match agent:
        case Agent.INTAKE:
            return agents.intake(wiring.uow, await wiring.upload_store())
        case Agent.RECOGNIZER:
            return await _parser(
                wiring, "table", settings.recognizer_concurrency, settings.recognizer_seconds
            )
        case Agent.OCR:
            return await _parser(wiring, "ocr", settings.ocr_concurrency, settings.ocr_seconds)
        case Agent.STATUS:
            return agents.status(wiring.uow)
        case Agent.MAPPER:
            return agents.mapper(await _mapper(wiring, child), settings.mapper_concurrency)
        case Agent.REMAPPER:
            return agents.remapper(await _mapper(wiring, child))
        case Agent.FOLLOW_UP:
            return agents.follower(wiring.uow)
        case Agent.BOOKS:
            return agents.books(wiring.book_keeper, _refresh_in(child, wiring))


async def _mail_chores(wiring: Wiring) -> list[Callable[[], Awaitable[None]]]:
    settings = wiring.settings
    objects = await wiring.objects() if settings.s3_bucket else None
    reminders = Reminders(wiring.uow, wiring.snapshot, objects, settings.url)
    deliver = partial(deliver_next, wiring.uow, SmtpServer(settings))
    return [partial(run_mail, deliver), partial(run_reminders, reminders.send_due)]


async def build_worker(wiring: Wiring, parts: Collection[str]) -> Worker:
    settings, cluster = wiring.settings, wiring.cluster

    async def dead_letter(envelope: Envelope, agent: str, reason: str) -> None:
        await bury(wiring.uow(), envelope, agent, reason)

    # A large result would hold the interpreter's lock for seconds, and the books a third of the time in a close.
    child = Child(settings, settings.mapper_memory_mb)
    wiring.resources.callback(child.close)
    right_of_way, apps = RightOfWay(), []
    for agent in Agent:
        if agent in parts:
            topic, group = cluster.topic(agent.topic), cluster.group(agent)
            membership = Membership(topic, group, cluster.client_options, settings.kafka_session_seconds)
            route = await _route(wiring, agent, child)
            if agent in (Agent.RECOGNIZER, Agent.MAPPER):
                route = right_of_way.given_to(route)
            elif agent is Agent.REMAPPER:
                route = right_of_way.yielded_by(route)
            route = replace(observed(route), set_aside_seconds=settings.set_aside_seconds)
            apps.append(AgentApp(route, membership, dead_letter))
    chores: list[Callable[[], Awaitable[None]]] = []
    if Chore.OUTBOX in parts:
        chores.append(
            partial(run_relay, wiring.uow, wiring.log, partial(wiring.database.listening, OUTBOX_CHANNEL))
        )
    if Chore.OUTBOX in parts and settings.smtp_host:
        chores += await _mail_chores(wiring)
    if Chore.WATCHDOG in parts:
        watchdog = Watchdog(
            wiring.log, await wiring.objects(), timedelta(seconds=settings.job_silence_seconds)
        )
        chores.append(partial(run_watchdog, wiring.uow, watchdog))
    if Agent.BOOKS in parts:
        chores.append(partial(run_books_fill, wiring.book_keeper, _refresh_in(child, wiring)))
        news = partial(wiring.database.listening, OUTCOMES_CHANNEL, CHANGES_CHANNEL)
        fill_some = partial(
            wiring.statement_keeper.fill_some,
            lambda entity_id: child.run(partial(refresh_statements, entity_id)),
        )
        chores.append(partial(run_statements_fill, fill_some, news))
    return Worker(apps, chores)
