"""`oborotka verify`: checking the invariants against what is stored, while the system runs.

Each rule sees one snapshot, and results in the bucket never change, so work in progress cannot look broken.
A process holds a few files' rows, or a few companies' books, at a time.
"""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from uuid import UUID

from domain.closes.model import SECTIONS
from domain.closes.ports import UnitOfWork
from domain.directory.views import UNKNOWN_ENTITY
from domain.documents.agents import PARSERS, Agent
from domain.documents.files import Job
from domain.documents.messages import CloseNotice, Outcome, Topic, Undecodable, UploadEvent
from domain.documents.ports.log import Log
from domain.documents.uploads.awaiting_company import AWAITS_COMPANY, awaits_company
from domain.kernel.errors import Outage, Refused
from domain.kernel.findings import Wording
from domain.operations.contents import Checked, Stores, check_file, check_stored_books, missing_uploads
from domain.operations.invariants.closes import check_announced, check_close, check_reports, check_tied
from domain.operations.invariants.decisions import check_decisions, is_decision
from domain.operations.invariants.evidence import FileRecord, Violation
from domain.operations.invariants.history import LOST, check_history
from domain.operations.invariants.progress import Queue, job_in_work, overdue, stranded
from domain.operations.invariants.slots import check_slots
from domain.operations.status import left_out

AGENT_NOT_RUNNING = Wording(
    "AGENT_NOT_RUNNING",
    "No worker runs the {agent} agent, and {lag} message(s) wait for it. Add it to a worker's --only.",
    "Агент {agent} не запущен ни в одном обработчике, его ждут сообщения ({lag}). Добавьте его в --only.",
)

# Agents commit their offsets twice a second.
_CATCH_UP_SECONDS = 2

ShareOut = Callable[
    [Callable[[UUID, Stores], Awaitable[Checked]], list[UUID], Callable[[Checked], None]], Awaitable[None]
]
"""Does the work for each id, in any process and order, and tells each answer."""


@dataclass
class _Seen:
    """What the pass over the files leaves for the later checks."""

    entities: set[UUID] = field(default_factory=set)
    # By the key and size of the upload.
    files: dict[tuple[str, int], UUID] = field(default_factory=dict)
    slow_jobs: list[Job] = field(default_factory=list)


@dataclass
class Verification:
    stores: Stores
    share_out: ShareOut
    log: Log
    stuck_after: timedelta
    with_rows: bool = True
    counts: Counter[str] = field(default_factory=Counter)
    """What has been looked at so far: `files`, `in_work`, `documents`, `rows` and `closes`.

    `behind` are the documents whose links lag the directory, though they are neither signed nor set aside.
    """
    unchecked: list[str] = field(default_factory=list)
    """What could not be looked at, and why."""

    async def violations(self, inn: str | None = None) -> AsyncIterator[Violation]:
        """Raises Refused for an unknown INN, and Outage if Postgres or S3 fails."""
        uow = self.stores.uow()
        only = await _entity_id(uow, inn) if inn else None
        # A missing bucket would otherwise read as every object missing.
        await (await self.stores.objects()).ping()

        # The log first: whatever it tells of was committed before.
        seen, decisions = _Seen(), {} if only else await self._decisions()
        async for record in self.stores.inspection.file_records(only):
            for violation in self._file(record, seen, uow.now()):
                yield violation
            for violation in check_decisions(record, decisions.get(record.file_id, [])):
                yield violation
        for entity_id in seen.entities:
            for violation in check_slots(await self.stores.inspection.related_files(entity_id)):
                yield violation
        for file_id in await self.stores.inspection.known_only_to_audit(only):
            yield Violation(LOST(), file_id)
        for violation in await self._contents(seen) if self.with_rows else []:
            yield violation
        for violation in [] if only else await self._closes(uow) + await self._awaiting_companies():
            yield violation
        async for violation in self._stuck(seen.slow_jobs, uow.now()):
            yield violation
        for violation in await self._agents_left_out():
            yield violation

    async def _decisions(self) -> dict[UUID, list[Outcome]]:
        by_file = defaultdict(list)
        try:
            async for envelope in self.log.read(Topic.OUTCOMES):
                with suppress(Undecodable):
                    if is_decision(outcome := Outcome.decode(envelope.value)):
                        by_file[outcome.file_id].append(outcome)
        except Outage as outage:
            self.unchecked.append(f"deletions and withdrawals against the log ({outage})")
            return {}
        return by_file

    async def _awaiting_companies(self) -> list[Violation]:
        violations = []
        async for letter in self.stores.inspection.dead_letters():
            if awaits_company(letter):
                event = UploadEvent.decode(letter.value)
                violations.append(Violation(AWAITS_COMPANY(inn=event.legal_entity_inn), event.file_id))
        return violations

    async def _agents_left_out(self) -> list[Violation]:
        try:
            agents = {agent: await self.log.progress(agent) for agent in Agent}
        except Outage:
            # What is stored can be verified without Kafka. `status` reports the outage.
            return []
        return [
            Violation(AGENT_NOT_RUNNING(agent=each, lag=agents[each].lag), None) for each in left_out(agents)
        ]

    def _file(self, record: FileRecord, seen: _Seen, now: datetime) -> list[Violation]:
        violations = list(check_history(record))
        if record.file is None:
            return violations
        self.counts["files"] += 1
        seen.entities.add(record.file.legal_entity_id)
        seen.files[record.file.object_key, record.file.size_bytes] = record.file_id
        if job := job_in_work(record):
            self.counts["in_work"] += 1
            if finding := stranded(record, job):
                violations.append(Violation(finding, record.file_id))
            elif now - job.heard_at > self.stuck_after:
                seen.slow_jobs.append(job)
        return violations

    async def _contents(self, seen: _Seen) -> list[Violation]:
        violations = await missing_uploads(seen.files, self.stores)
        damaged = set()

        def note(checked: Checked) -> None:
            self.counts.update(checked.counts)
            if checked.violations:
                violations.extend(checked.violations)
                damaged.add(checked.entity_id)

        await self.share_out(check_file, list(seen.files.values()), note)
        # Books differ from rows that were edited, and one fault should be reported once.
        await self.share_out(check_stored_books, sorted(seen.entities - damaged), note)
        return violations

    async def _closes(self, uow: UnitOfWork) -> list[Violation]:
        # The log first: whatever it tells of was committed before.
        notices = await self._close_notices()
        async with uow:
            stored = await uow.closes.versions()
        violations = list(check_announced(notices, stored))
        for period_end in sorted({close.period_end for close in stored}):
            async with uow:
                await uow.closes.lock(shared=True)
                closes = await uow.closes.versions(period_end)
                tied = await uow.documents.tied_to_close(period_end)
            for close in closes:
                async with uow:
                    sections = await uow.closes.parts(close.id, SECTIONS)
                    signed = await uow.closes.documents(close.id)
                    edited = [*check_close(close, sections, signed)] or await check_reports(uow, close)
                self.counts["closes"] += 1
                violations += edited
                if close is closes[0]:
                    violations += check_tied(close, signed, tied)
        return violations

    async def _close_notices(self) -> list[CloseNotice]:
        notices = []
        try:
            async for envelope in self.log.read(Topic.CLOSES):
                with suppress(Undecodable):
                    notices.append(CloseNotice.decode(envelope.value))
        except Outage as outage:
            self.unchecked.append(f"the closes against the log ({outage})")
        return notices

    async def _stuck(self, suspects: list[Job], now: datetime) -> AsyncIterator[Violation]:
        queues = await self._queues() if suspects else None
        for suspect in suspects:
            # Read after the offsets: whatever an agent did before it committed shows here.
            record = await self.stores.inspection.file_record(suspect.stored_file_id)
            if record and job_in_work(record) == suspect and (finding := overdue(suspect, queues, now)):
                yield Violation(finding, record.file_id)

    async def _queues(self) -> dict[Agent, Queue] | None:
        try:
            # The parsers first: whatever they answered before committing is below the later ends.
            agents = (*PARSERS.values(), Agent.STATUS, Agent.MAPPER)
            before = {agent: await self.log.progress(agent) for agent in agents}
            after = dict(before)
            if behind := [agent for agent in (Agent.STATUS, Agent.MAPPER) if before[agent].lag]:
                await asyncio.sleep(_CATCH_UP_SECONDS)
                after |= {agent: await self.log.progress(agent) for agent in behind}
        except Outage:
            return None
        return {agent: Queue(now, now.has_reached(before[agent].end)) for agent, now in after.items()}


async def _entity_id(uow: UnitOfWork, inn: str) -> UUID:
    async with uow:
        entity = await uow.directory.by_inn(inn)
    if entity is None:
        raise Refused(UNKNOWN_ENTITY(inn=inn))
    return entity.id
