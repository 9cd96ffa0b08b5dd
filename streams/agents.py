"""Each agent is one contract and one use case."""

from collections.abc import Callable

from domain.model.agents import PARSERS, Agent
from domain.model.messages import Outcome, Pipeline, RecognitionReport, RecognitionRequest, UploadEvent
from domain.ports.objects import ObjectStore
from domain.ports.records import UnitOfWork
from domain.usecases.admission import Gate
from domain.usecases.follow_up import follow_up
from domain.usecases.intake import take_in
from domain.usecases.mapping import map_report
from domain.usecases.recognition import Parser
from domain.usecases.statuses import record_report
from streams.consume import Route

NewUnitOfWork = Callable[[], UnitOfWork]


def intake(uow: NewUnitOfWork, gate: Gate) -> Route[UploadEvent]:
    return Route(Agent.INTAKE, UploadEvent, lambda event: take_in(uow(), gate, event), concurrency=3)


def parser(pipeline: Pipeline, parser: Parser, concurrency: int) -> Route[RecognitionRequest]:
    """Tables and scans share a topic but not a group, so each passes over the other's requests at once."""

    async def serve(request: RecognitionRequest) -> None:
        if request.pipeline == pipeline:
            await parser.serve(request)

    return Route(PARSERS[pipeline], RecognitionRequest, serve, concurrency)


def status(uow: NewUnitOfWork) -> Route[RecognitionReport]:
    return Route(Agent.STATUS, RecognitionReport, lambda report: record_report(uow(), report), concurrency=4)


def mapper(uow: NewUnitOfWork, objects: ObjectStore, concurrency: int) -> Route[RecognitionReport]:
    return Route(
        Agent.MAPPER, RecognitionReport, lambda report: map_report(uow(), objects, report), concurrency
    )


def follower(uow: NewUnitOfWork) -> Route[Outcome]:
    return Route(Agent.FOLLOW_UP, Outcome, lambda outcome: follow_up(uow(), outcome), concurrency=2)
