"""The agents. Each reads one topic in a consumer group of its own, and hands every message to one use case.

An agent is a plain function of a message, which the Faust agent of `AgentApp` calls through the consume loop.
Decoding, retries, dead letters and offsets are the loop's. Each function here binds one agent to what it needs.
"""

from collections.abc import Callable

from domain.books.ports import UnitOfWork
from domain.books.projection import BookKeeper, Refresh
from domain.documents.agents import PARSERS, Agent
from domain.documents.jobs.follow_up import follow_up
from domain.documents.jobs.recognition import Parser
from domain.documents.jobs.statuses import update_statuses
from domain.documents.messages import Outcome, Pipeline, RecognitionReport, RecognitionRequest, UploadEvent
from domain.documents.uploads.admission import UploadStore
from domain.documents.uploads.intake import take_in
from domain.filing.mapper import Mapper
from streams.batches import Batches
from streams.bursts import Bursts
from streams.consume import Route
from streams.turns import MessageTurn

NewUnitOfWork = Callable[[], UnitOfWork]

# Each takes a connection, and may wait for a lock.
_ALONE_AT_ONCE = 4
_MAPPED_TOGETHER = 16


def intake(uow: NewUnitOfWork, upload_store: UploadStore) -> Route[UploadEvent]:
    batches = Batches[UploadEvent](lambda events: take_in(uow(), upload_store, events, wait=False))

    async def take_in_upload(event: UploadEvent, turn: MessageTurn) -> bool | None:
        accepted = await batches.handle(event, turn)
        if accepted is None:
            (accepted,) = await take_in(uow(), upload_store, [event])
        return accepted

    return Route(Agent.INTAKE, UploadEvent, take_in_upload, concurrency=3)


def parser(pipeline: Pipeline, parser: Parser, concurrency: int) -> Route[RecognitionRequest]:
    return Route(
        PARSERS[pipeline],
        RecognitionRequest,
        parser.recognize,
        concurrency,
        wants=lambda request: request.pipeline == pipeline,
        give_up=parser.give_up,
    )


def status(uow: NewUnitOfWork) -> Route[RecognitionReport]:
    batches = Batches[RecognitionReport](lambda reports: update_statuses(uow(), reports, wait=False))

    async def record_status(report: RecognitionReport, turn: MessageTurn) -> bool | None:
        changed = await batches.handle(report, turn)
        if changed is None:
            (changed,) = await update_statuses(uow(), [report])
        return changed

    return Route(Agent.STATUS, RecognitionReport, record_status, _ALONE_AT_ONCE, lambda each: not each.bulk)


def mapper(mapper: Mapper, concurrency: int) -> Route[RecognitionReport]:
    batches = Batches(mapper.map_batch, _MAPPED_TOGETHER)

    async def map_result(report: RecognitionReport, turn: MessageTurn) -> bool:
        stored = await batches.handle(report, turn)
        if stored is None:
            stored = await mapper.map_alone(report, turn)
        return stored

    return Route(
        Agent.MAPPER,
        RecognitionReport,
        map_result,
        concurrency,
        wants=lambda report: report.status != "processing" and not report.bulk,
        give_up=mapper.give_up,
        must_succeed=lambda report: report.is_relinking,
    )


def remapper(mapper: Mapper) -> Route[RecognitionReport]:
    """One file at a time, so that live files have the rest of the worker. One given up would keep its stale links."""
    return Route(
        Agent.REMAPPER,
        RecognitionReport,
        mapper.map_alone,
        concurrency=1,
        wants=lambda report: report.bulk,
        must_succeed=lambda report: report.is_relinking,
    )


def follower(uow: NewUnitOfWork) -> Route[Outcome]:
    batches = Batches[Outcome](lambda outcomes: follow_up(uow(), outcomes))

    async def announce_outcome(outcome: Outcome, turn: MessageTurn) -> bool:
        if await batches.handle(outcome, turn) is None:
            await follow_up(uow(), [outcome])
        return True

    return Route(Agent.FOLLOW_UP, Outcome, announce_outcome, _ALONE_AT_ONCE)


def books(keeper: BookKeeper, refresh: Refresh) -> Route[Outcome]:
    """It reads the documents as they are now, so the order of outcomes and their repeats cannot matter."""
    bursts = Bursts(refresh, keeper.has_files_in_work)

    async def keep_books(outcome: Outcome, turn: MessageTurn) -> bool:
        if outcome.legal_entity_id and outcome.may_change_books:
            turn.leave_place()
            await bursts.refreshed(outcome.legal_entity_id)
        return bool(outcome.document_ids)

    return Route(Agent.BOOKS, Outcome, keep_books, concurrency=2)
