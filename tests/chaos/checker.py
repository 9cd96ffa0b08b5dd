"""What clients were told, set against the final state. It uses none of the product's rules."""

import hashlib
from collections import Counter, defaultdict
from datetime import datetime
from itertools import pairwise

from domain.model.agents import Agent
from domain.model.messages import DeadLetterNotice, Outcome, RecognitionRequest
from tests.chaos.history import History, Told
from tests.chaos.plan import SWALLOWED, Truth
from tests.chaos.state import FinalState
from tests.support.rest import leaf_totals


class Checker:
    def __init__(self, history: History, state: FinalState):
        self._history, self._state = history, state
        self._sendings = {sending.name: sending for sending in history.sendings}
        self._cards = state.cards
        self._documents = {each["id"]: each for card in state.cards.values() for each in card["documents"]}
        self._gone = state.admitted.keys() - state.cards.keys()

    def violations(self):
        checks = (
            *(self._admissions, self._deletions, self._contents, self._versions, self._confirmations),
            *(self._audit, self._outcomes, self._dead_letters, self._deliveries, self._watchdog),
        )
        return [violation for check in checks for violation in check()]

    def _file(self, file_id):
        return self._sendings[self._state.admitted[file_id]].file

    def _messages(self, contract):
        log = self._state.log[contract.topic]
        return [contract.decode(each.value) for each in log if not self._is_poison(each)]

    def _is_poison(self, envelope):
        return (envelope.key, envelope.value) in self._history.poison

    def _admissions(self):
        admitted = self._state.admitted
        times = Counter(admitted.values())
        refusals = {
            str(each.file_id): each.error_code for each in self._messages(Outcome) if each.event == "REFUSED"
        }
        for name, sending in self._sendings.items():
            if sending.told is Told.YES and admitted.get(sending.file_id) != name:
                refusal = refusals.get(sending.file_id)
                yield f"lost file: {name} ({sending.file_id}) is not there; its refusal is {refusal}"
            if times[name] > (sending.told is not Told.NO):
                yield f"extra file: {name} was told {sending.told} and got in {times[name]} time(s)"
            original = sending.duplicate_of
            if original and (original not in admitted or self._file(original) is not sending.file):
                yield f"false duplicate: {name} is no copy of {original}"
        live = Counter(self._file(key) for key, card in self._cards.items() if card["status"] == "PROCESSED")
        yield from (f"extra file: {file.label} has {n} live copies" for file, n in live.items() if n > 1)

    def _deletions(self):
        deletes = self._history.deletes
        for file_id in self._gone:
            if not {Told.YES, Told.UNKNOWN} & set(deletes.get(file_id, ())):
                yield f"lost file: nobody deleted {self._state.admitted[file_id]}"
        for file_id, card in self._cards.items():
            if Told.YES in deletes.get(file_id, ()):
                yield f"undeleted: {card['name']} is back"

    def _contents(self):
        for file_id, card in self._cards.items():
            name, file, sending = card["name"], self._file(file_id), self._sendings[card["name"]]
            at = datetime.fromisoformat(card["uploaded_at"])
            if not sending.began <= at <= (sending.ended or at):
                yield f"wrong order: {name} is dated outside its request"
            if card["sha256"] != hashlib.sha256(file.content).hexdigest():
                yield f"wrong bytes: {name}"
            if card["status"] in ("UPLOADED", "PROCESSING"):
                yield f"stuck: {name} is {card['status']}, its job {card['job']['status']}"
            elif file.sheets and card["status"] == "ERROR":
                yield f"healthy file in ERROR: {name}, {card['error_code']}"
            elif not file.sheets and "not a trial balance" not in (card["error_message"] or ""):
                yield f"wrong reason: {name} is {card['status']}, {card['error_code']}"
            elif self._stored_sheets(card) != sorted(file.sheets.items()):
                yield f"wrong sums: {name} has {self._stored_sheets(card)}, not {file.sheets}"
        if (shown := sum(map(len, self._state.entries.values()))) != self._state.stored_rows:
            yield f"stray rows: {self._state.stored_rows} are stored and {shown} belong to a file"

    def _stored_sheets(self, card):
        entries = [(each["osv_account_code"], self._state.entries[each["id"]]) for each in card["documents"]]
        return sorted((account, Truth(len(rows), leaf_totals(rows))) for account, rows in entries)

    def _in_upload_order(self):
        return sorted(
            self._cards.values(), key=lambda card: (datetime.fromisoformat(card["uploaded_at"]), card["id"])
        )

    def _successors(self):
        """The model: in each slot, the files that remain replace one another in upload order."""
        slots = defaultdict(list)
        for card in self._in_upload_order():
            file = self._file(card["id"])
            for document in card["documents"]:
                slots[file.company, file.period, document["osv_account_code"]].append(document)
        return {old["id"]: new for slot in slots.values() for old, new in pairwise(slot)}

    def _versions(self):
        successors, cards = self._successors(), self._in_upload_order()
        order, versions = [card["id"] for card in cards], dict.fromkeys(self._cards, 1)
        for card in filter(lambda card: card["documents"], cards):
            replacing = []
            for document in card["documents"]:
                new = successors.get(document["id"])
                if (document["is_current"], document["replaced_by_document_id"]) != (
                    not new,
                    new and new["id"],
                ):
                    yield f"wrong current document: account {document['osv_account_code']} of {card['name']}"
                replacing.append(new and new["stored_file_id"])
            for newer in filter(None, replacing):
                versions[newer] = max(versions[newer], versions[card["id"]] + 1)
            last = max(replacing, key=order.index) if all(replacing) else None
            expected = ("SUPERSEDED" if last else "PROCESSED", last, versions[card["id"]])
            if (found := (card["status"], card["superseded_by_file_id"], card["version_no"])) != expected:
                yield f"wrong version: {card['name']} is {found}, not {expected}"

    def _confirmations(self):
        confirms = self._history.confirms
        for document_id, answers in confirms.items():
            if Told.YES in answers and self._documents.get(document_id, {}).get("status") != "CONFIRMED":
                yield f"lost confirmation: {document_id}"
        for document_id, document in self._documents.items():
            if document["status"] != "CONFIRMED":
                if document["status"] != "RECOGNIZED":
                    yield f"healthy document is {document['status']}: {document_id}"
            elif not {Told.YES, Told.UNKNOWN} & set(confirms.get(document_id, ())):
                yield f"extra confirmation: {document_id}"
            elif self._state.entries[document_id] != self._history.confirmed_entries[document_id]:
                yield f"confirmed document changed: {document_id}"

    def _audit(self):
        confirmed = [each for each in self._documents.values() if each["status"] == "CONFIRMED"]
        due = {
            *(("FILE_UPLOAD", file_id, None) for file_id in self._state.admitted),
            *(("FILE_DELETE", file_id, None) for file_id in self._gone),
            *(("DOCUMENT_CONFIRM", each["id"], each["stored_file_id"]) for each in confirmed),
            *(
                ("FILE_REPLACE", new["stored_file_id"], self._documents[old]["stored_file_id"])
                for old, new in self._successors().items()
            ),
        }
        for record in due | self._state.audit.keys():
            # A replacement that a late file has since relinked did happen.
            may_stand = record in due or record[0] not in ("FILE_UPLOAD", "FILE_DELETE", "DOCUMENT_CONFIRM")
            if (times := self._state.audit[record]) != int(may_stand):
                yield f"wrong audit: {record} is written {times} time(s)"

    def _outcomes(self):
        outcomes = self._messages(Outcome)
        published = {(str(each.file_id), each.event) for each in outcomes}
        published |= {(str(each.file_id), each.error_code) for each in outcomes if each.event == "REFUSED"}
        refused = [each for each in self._sendings.values() if each.file.route not in ("http", "event")]
        due = {
            *((key, "FAILED" if card["error_code"] else "MAPPED") for key, card in self._cards.items()),
            *((file_id, "DELETED") for file_id in self._gone),
            *((sending.file_id, sending.file.route) for sending in refused),
        }
        yield from (f"no outcome: {event} of {file_id}" for file_id, event in due - published)

    def _dead_letters(self):
        letters, read_topics = self._state.dead_letters, {agent.topic for agent in Agent}
        poison = {each for topic in read_topics for each in self._state.log[topic] if self._is_poison(each)}
        announced = {(n.source_topic, n.partition, n.offset) for n in self._messages(DeadLetterNotice)}
        for letter in poison | set(letters):
            place = (letter.topic.value, letter.partition, letter.offset)
            if letter not in poison:
                yield f"healthy message in the dead letters: {place}"
            elif letters.count(letter) != 1 or place not in announced:
                yield f"poison not set aside once, with its bytes and a notice: {place}"

    def _deliveries(self):
        for agent in Agent:
            for each in self._state.log[agent.topic]:
                if (agent, each.partition, each.offset) not in self._state.witnessed:
                    yield f"lost message: {agent} never finished offset {each.offset} of partition {each.partition}"

    def _watchdog(self):
        asked_again = {str(each.file_id) for each in self._messages(RecognitionRequest) if each.attempt > 1}
        for file_id, card in self._cards.items():
            if SWALLOWED in card["name"] and file_id not in asked_again:
                yield f"the watchdog overlooked {card['name']}"
