"""Random uploads, confirmations and deletions, with messages repeated and reordered, against a plain model."""

import asyncio
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from random import Random
from uuid import UUID

import pytest

from cli.generator import generate, quarter
from domain.model.messages import RecognitionReport, UploadEvent

ACCOUNTS = ("60", "62", "76")
START = datetime(2026, 7, 1, tzinfo=UTC)


@dataclass
class File:
    order: tuple[datetime, UUID]
    quarter: int
    mismatched: dict[str, bool]
    accepted: bool = False
    mapped: bool = False
    deleted: bool = False
    confirmed: set[str] = field(default_factory=set)

    @property
    def id(self):
        return str(self.order[1])

    def is_sound(self, account):
        return not self.mismatched[account] or account in self.confirmed


class Model:
    """Says what must be so from the definitions alone, with no memory of how it came about."""

    def __init__(self):
        self.files = {}

    def mapped(self):
        return sorted((f for f in self.files.values() if f.mapped and not f.deleted), key=lambda f: f.order)

    def slot(self, file, account):
        return [
            other for other in self.mapped() if other.quarter == file.quarter and account in other.mismatched
        ]

    def holders(self, file, account):
        """Those that hold the slot in turn: the sound ones, and any that no sound one precedes."""
        slot = self.slot(file, account)
        return [
            f
            for n, f in enumerate(slot)
            if f.is_sound(account) or not any(e.is_sound(account) for e in slot[:n])
        ]

    def successor(self, file, account):
        return next((holder for holder in self.holders(file, account) if holder.order > file.order), None)

    def replaced_by(self, file):
        return [
            old
            for old in self.mapped()
            if any(self.successor(old, account) is file for account in old.mismatched)
        ]

    def version(self, file):
        return 1 + max(map(self.version, self.replaced_by(file)), default=0)

    def card(self, file):
        successors = [self.successor(file, account) for account in file.mismatched]
        last = max(successors, key=lambda f: f.order).id if all(successors) else None
        documents = {
            account: (
                self.holders(file, account)[-1] is file,
                successor and successor.id,
                account in file.confirmed,
            )
            for account, successor in zip(file.mismatched, successors, strict=True)
        }
        return "SUPERSEDED" if last else "PROCESSED", self.version(file), last, documents


class Run:
    def __init__(self, desk, entity, seed):
        self.desk, self.entity, self.random, self.model = desk, entity, Random(seed), Model()
        self.pending = []

    async def upload(self):
        random = self.random
        # Few distinct moments, so that file ids have ties to break.
        order = START + timedelta(minutes=random.randrange(8)), UUID(int=random.getrandbits(128))
        accounts = random.sample(ACCOUNTS, random.choice([1, 1, 2, 3]))
        file = File(
            order, random.choice([1, 1, 1, 2]), {account: random.random() < 0.3 for account in accounts}
        )
        sheets = [
            generate(
                random.getrandbits(32),
                rows=5,
                account=account,
                sheet_name=account,
                period=quarter(2026, file.quarter),
                organization="ООО Чужая" if mismatched else "ООО Альфа",
            )
            for account, mismatched in file.mismatched.items()
        ]
        self.model.files[file.id] = file
        event = await self.desk.event(self.entity, sheets, file_id=order[1], uploaded_at=order[0])
        self.pending.append((self.desk.intake, event))

    async def deliver(self, repeat=0.25):
        """A few messages at once, picked at random. Some stay to be delivered again."""
        self.random.shuffle(self.pending)
        batch, self.pending = self.pending[:3], self.pending[3:]
        self.pending += [delivery for delivery in batch if self.random.random() < repeat]
        await asyncio.gather(*(handle(message) for handle, message in batch))
        for handle, message in batch:
            file = self.model.files[str(message.file_id)]
            file.accepted |= isinstance(message, UploadEvent)
            file.mapped |= handle is self.desk.mapper and message.status == "done"
        for message in await self.desk.take():
            if not isinstance(message, RecognitionReport) or message.status != "processing":
                self.pending += [
                    (handle, message)
                    for handle in self.desk.handlers[message.topic]
                    if message.topic != "osv.mapping.outcomes"
                ]

    async def confirm(self):
        if files := self.model.mapped():
            file = self.random.choice(files)
            document = self.random.choice((await self.desk.rest.card(file.id))["documents"])
            account = document["osv_account_code"]
            await self.desk.rest.json(
                "POST", f"/documents/{document['id']}/confirm", 409 if account in file.confirmed else 200
            )
            file.confirmed.add(account)

    async def delete(self):
        if files := [file for file in self.model.files.values() if file.accepted and not file.deleted]:
            file = self.random.choice(files)
            refused = bool(file.confirmed or self.model.replaced_by(file))
            await self.desk.rest.json("DELETE", f"/files/{file.id}", 409 if refused else 204)
            file.deleted = not refused

    async def compare(self):
        path = f"/legal-entities/{self.entity['id']}/files"
        cards = (await self.desk.rest.read(path, include_superseded=True))["items"]
        file_of = {document["id"]: card["id"] for card in cards for document in card["documents"]}
        actual = {
            card["id"]: (
                card["status"],
                card["version_no"],
                card["superseded_by_file_id"],
                {
                    d["osv_account_code"]: (
                        d["is_current"],
                        file_of.get(d["replaced_by_document_id"]),
                        d["status"] == "CONFIRMED",
                    )
                    for d in card["documents"]
                },
            )
            for card in cards
            if card["documents"]
        }
        assert actual == {file.id: self.model.card(file) for file in self.model.mapped()}
        assert {card["id"] for card in cards} == {
            f.id for f in self.model.files.values() if f.accepted and not f.deleted
        }


@pytest.mark.parametrize("seed", range(5))
async def test_versions_depend_on_upload_order_alone(desk, alpha, seed):
    run = Run(desk, alpha, seed)
    for step in run.random.choices([run.upload, run.deliver, run.confirm, run.delete], [5, 10, 2, 2], k=70):
        await step()
        await run.compare()
    while run.pending:
        await run.deliver(repeat=0)
    await run.compare()

    assert all(file.mapped or file.deleted for file in run.model.files.values())
    assert max(map(run.model.version, run.model.mapped())) > 2
    uploads = await desk.sql("SELECT object_id FROM audit_log WHERE action = 'FILE_UPLOAD'")
    assert sorted(str(row["object_id"]) for row in uploads) == sorted(run.model.files)
