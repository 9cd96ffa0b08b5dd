"""The product in this process, on real Postgres and S3, with the test in the broker's place.

No message moves until the test delivers it, so a test can choose any order, repeat one or lose one.
"""

from contextlib import asynccontextmanager, nullcontext
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import httpx

from api.app import create_app
from cli.generator import write
from cli.maintenance.sharing import Processes
from cli.runtime.wiring import Wiring
from domain.documents.jobs.outbox import relay
from domain.documents.jobs.recognition import Parser, was_deleted
from domain.documents.messages import (
    CONTRACTS,
    Outcome,
    RecognitionReport,
    RecognitionRequest,
    Topic,
    UploadEvent,
)
from domain.kernel.cache import Cache
from domain.operations.verification import Verification
from recognizer.recognize import recognize
from recognizer.sandbox import Recognized
from streams import agents
from tests.support.agents import handler, mapper_in_process, turn_alone
from tests.support.installation import ADMIN_TOKEN, fresh_installation
from tests.support.memory.log import MemoryLog
from tests.support.rest import Rest

_CONTRACT_OF = {contract.topic: contract for contract in CONTRACTS}


class InProcessRecognizer:
    async def recognize(self, data, name):
        recognition = recognize(data, name)
        return Recognized(recognition.to_json(), recognition.needs_check, [])

    def slow_lane(self):
        return nullcontext(self)


def parser_in_process(uow, objects, log, max_file_bytes):
    return Parser(
        InProcessRecognizer(),
        objects,
        Cache(0),
        log,
        lambda file_id: was_deleted(uow(), file_id),
        max_file_bytes,
        60,
    )


class Desk:
    def __init__(self, installation, wiring, upload_store, app):
        self.installation, self.wiring, self.upload_store, self.app = installation, wiring, upload_store, app
        self.uow, self.objects, self.sql = wiring.uow, upload_store.objects, installation.sql
        self.rest = Rest(
            transport=httpx.ASGITransport(app),
            base_url="http://127.0.0.1",
            headers={"Authorization": f"Bearer {ADMIN_TOKEN}"},
        )
        self.log = MemoryLog()
        self._taken = 0
        self.parser = parser_in_process(self.uow, self.objects, self.log, upload_store.max_file_bytes)
        self.intake = handler(agents.intake(self.uow, upload_store))
        self.status = handler(agents.status(self.uow))
        self.mapper = handler(agents.mapper(mapper_in_process(self.uow, self.objects), 1))
        self.handlers = {
            Topic.UPLOADS: [self.intake],
            Topic.REQUESTS: [self.recognize],
            Topic.RESULTS: [self.status, self.mapper],
            Topic.OUTCOMES: [handler(agents.follower(self.uow)), self.keep_books],
        }

    async def recognize(self, request):
        return await self.parser.recognize(request, turn_alone())

    async def keep_books(self, outcome):
        """As the agent does, without its wait for the company's other files."""
        if outcome.legal_entity_id and outcome.may_change_books:
            await self.wiring.book_keeper.refresh(outcome.legal_entity_id)

    async def take(self, contract=None):
        """The messages published since the last call. Those of another contract are dropped."""
        while await relay(self.uow(), self.log):
            pass
        fresh, self._taken = self.history(self._taken), len(self.log.history)
        return [message for message in fresh if contract in (None, type(message))]

    def history(self, start=0):
        return [_CONTRACT_OF[envelope.topic].decode(envelope.value) for envelope in self.log.history[start:]]

    async def deliver(self, *messages):
        for message in messages:
            for handle in self.handlers.get(message.topic, []):
                await handle(message)

    async def drain(self):
        """Deliver until nothing is left, and return the outcomes that went by."""
        outcomes = []
        while messages := await self.take():
            await self.deliver(*messages)
            outcomes += [message for message in messages if isinstance(message, Outcome)]
        return outcomes

    async def load(self, entity, content, name="ОСВ.xlsx", **options):
        """Upload, let it run its course, and return the file's id."""
        file_id = await self.rest.upload(entity, content, name, **options)
        await self.drain()
        return file_id

    async def request(self, entity, content, name="ОСВ.xlsx", **options):
        """Upload, and return the recognition request undelivered."""
        await self.rest.upload(entity, content, name, **options)
        (request,) = await self.take(RecognitionRequest)
        return request

    async def recognized(self, request):
        """Serve the request, and return its result undelivered."""
        await self.recognize(request)
        (report,) = [each for each in await self.take(RecognitionReport) if each.status != "processing"]
        return report

    async def answer(self, request, result, status="done", **fields):
        """Store a result (a model or bytes) as a parser elsewhere would, and return its report undelivered."""
        key = request.result_prefix + "outside.json"
        await self.objects.put(
            key, result if isinstance(result, bytes) else result.model_dump_json().encode()
        )
        return report_on(request, status, **{"result_key": key, **fields})

    async def violations(self, stuck_after=900, **options):
        """What `oborotka verify` finds."""
        share_out = Processes(self.wiring, 1).share_out
        verification = Verification(
            self.wiring, share_out, self.log, timedelta(seconds=stuck_after), **options
        )
        return [violation async for violation in verification.violations()]

    async def event(self, entity, content, **fields):
        return await upstream_event(self.objects, entity, content, **fields)


def report_on(request, status, **fields):
    return RecognitionReport(file_id=request.file_id, job_id=request.job_id, status=status, **fields)


async def upstream_event(objects, entity, content, **fields):
    """Put bytes or generated report(s) under incoming/, and return the event that announces them."""
    key = f"incoming/erp/{uuid4()}.xlsx"
    await objects.put(key, content if isinstance(content, bytes) else write(content))
    usual = {"file_id": uuid4(), "name": "ОСВ.xlsx", "object_key": key, "uploaded_at": datetime.now(UTC)}
    return UploadEvent(**{**usual, "legal_entity_inn": entity["inn"], **fields})


@asynccontextmanager
async def open_desk(services, **settings):
    async with (
        fresh_installation(services, topics=False, **settings) as installation,
        Wiring(installation.settings()) as wiring,
    ):
        backend = replace(await wiring.backend(), recognizer=InProcessRecognizer())
        yield Desk(installation, wiring, await wiring.upload_store(), create_app(backend))
