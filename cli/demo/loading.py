"""Loading the demo through REST, as any user's files arrive."""

import time
from collections.abc import Iterable
from datetime import date
from hashlib import sha256
from pathlib import Path
from uuid import UUID

from pydantic_core import to_jsonable_python

from cli.demo import kazakh
from cli.demo.books import ALPHA, COMPANIES, KAPPA, YEAR, Company
from cli.demo.group import HOLDINGS, PLANTED, DemoFile, card_files, corrected_files, demo_files, demo_group
from cli.remote.client import Client
from cli.remote.outcomes import read_file
from cli.runtime.terminal import fail, say
from domain.directory.views import EntityView
from domain.documents.files import MAPPED, UNFINISHED
from domain.documents.model import DocumentStatus
from domain.documents.views import FileView
from domain.kernel.errors import Refused
from domain.kernel.findings import Finding
from domain.kernel.paging import Page

_POLL_SECONDS = 0.2
_CARDS_FOLDER = "cards"
_EVERYONE = (*COMPANIES, KAPPA)


def load_demo(client: Client, wait: float) -> bool:
    """Returns whether every file was processed within `wait` seconds. Raises Refused or Outage."""
    by_inn = {entity.inn: entity.id for entity in client.entities()}
    if KAPPA.inn not in by_inn and ALPHA.inn in by_inn and _stored_files(client, by_inn[ALPHA.inn]):
        say(
            "The demo of an earlier release is here, with other books. Load this one into a new installation."
        )
        return False
    invented = {company.inn for company in _EVERYONE}
    if by_inn.keys() - invented and invented - by_inn.keys():
        say(
            "This installation has other companies, and the demo's invented figures would be added to theirs. "
            "Load it into an empty one: oborotka up --demo --data-dir NEW_FOLDER"
        )
        return False
    entities = _register(client, by_inn)
    stored = {company: _stored_files(client, entity_id) for company, entity_id in entities.items()}
    known = {company: {card.sha256: card.id for card in cards} for company, cards in stored.items()}
    sent = [
        (file, file_id)
        for file in demo_files()
        for file_id in _send(client, entities[file.company], file, known[file.company])
    ]
    deadline = time.monotonic() + wait
    for _, file_id in sent:
        while time.monotonic() < deadline and read_file(client, file_id).status in UNFINISHED:
            time.sleep(_POLL_SECONDS)
    # Only now are the statuses final: a later file can replace an earlier one.
    if not all([_conclude(client, file, read_file(client, file_id)) for file, file_id in sent]):  # noqa: C419
        say("Some files are not processed. Is a worker running? Running this again is safe.")
        return False
    _enter_due_dates(client, entities.values())
    _enter_rates(client)
    _enter_holdings(client, entities)
    for period in demo_group().quarters:
        _accept_estimates(client, period.end)
    say(f"\nThe first quarter of {YEAR} is confirmed. To be found in the second:")
    for fault in PLANTED:
        say(f"  - {fault}")
    return True


def save_corrections(folder: Path) -> None:
    try:
        for place, files in ((folder, corrected_files()), (folder / _CARDS_FOLDER, card_files())):
            place.mkdir(parents=True, exist_ok=True)
            for file in files:
                (place / f"{file.company.short_name} {file.name}").write_bytes(file.versions[-1])
    except OSError as error:
        fail(f"Cannot write the corrected files: {error}")
    say(f"The corrected files, to drop on the companies' rows in the console: {folder}")
    say(f"The account cards that name the invoice in transit: {folder / _CARDS_FOLDER}")


def _register(client: Client, by_inn: dict[str, UUID]) -> dict[Company, UUID]:
    for company in _EVERYONE:
        if company.inn not in by_inn:
            body = to_jsonable_python(company, include={"name", "inn", "branch", "country", "member_from"})
            by_inn[company.inn] = EntityView.model_validate(client.post("/legal-entities", body)).id
    return {company: by_inn[company.inn] for company in _EVERYONE}


def _enter_due_dates(client: Client, entity_ids: Iterable[UUID]) -> None:
    """A loan on 67 has no line of the balance sheet until its date is known."""
    for entity_id in entity_ids:
        path = f"/legal-entities/{entity_id}/loans"
        loans = client.get(path, period_end=f"{YEAR}-06-30")["items"]
        undated = [each for each in loans if each["account"].startswith("67") and not each["due_on"]]
        if undated:
            client.patch(path, {"items": [each | {"due_on": f"{YEAR + 3}-12-31"} for each in undated]})


def _enter_rates(client: Client) -> None:
    entered = {each["period_end"] for each in client.get("/rates", currency=kazakh.TENGE)["items"]}
    for rate in kazakh.RATES:
        if str(rate.period_end) not in entered:
            client.post("/rates", to_jsonable_python(rate._asdict()))


def _enter_holdings(client: Client, entities: dict[Company, UUID]) -> None:
    """The parent has always owned the others whole and at par, which needs no entry."""
    entered = {each["company_id"] for each in client.get("/holdings")["items"]}
    for company, terms in HOLDINGS.items():
        if str(entities[company]) not in entered:
            parties = {"owner_id": entities[ALPHA], "company_id": entities[company]}
            client.post("/holdings", to_jsonable_python({**parties, **terms}))


def _accept_estimates(client: Client, period_end: date) -> None:
    """The demo has trial balances only. Its stock is asked for once its sales are known, hence two rounds."""
    if not client.get("/group-sales", period_end=period_end)["items"]:
        for _ in range(2):
            for finding in client.get("/consolidation", period_end=period_end)["findings"]:
                if estimate := finding["estimate"]:
                    client.post(f"/group-{estimate['kind']}", estimate)


def _stored_files(client: Client, entity_id: UUID) -> list[FileView]:
    page = client.get(f"/legal-entities/{entity_id}/files", include_superseded=True, limit=2000)
    return Page[FileView].model_validate(page).items


def _send(client: Client, entity_id: UUID, file: DemoFile, known: dict[str, UUID]) -> list[UUID]:
    """The ids of its versions. One older than a version already in is not sent: it would become current."""
    ids = [known.get(sha256(content).hexdigest()) for content in file.versions]
    for position, content in enumerate(file.versions):
        if not any(ids[position:]):
            answer = client.drop(file.name, content, legal_entity_id=entity_id, period_end=file.period_end)
            if answer.refusal:
                raise Refused(Finding.model_validate(answer.refusal.model_dump()))
            ids[position] = answer.file_id
    return [file_id for file_id in ids if file_id]


def _conclude(client: Client, file: DemoFile, card: FileView) -> bool:
    """Confirm what the demo has as signed off, and print the outcome."""
    results = [card.error_message] if card.error_message else []
    for document in card.documents:
        status = document.status
        if file.confirmed and document.is_current and status is DocumentStatus.RECOGNIZED:
            client.post(f"/documents/{document.id}/confirm")
            status = DocumentStatus.CONFIRMED
        results.append(f"{document.osv_account_code or 'whole chart'} {status}")
    say(f"{card.status} {file.company.name}, {card.name}: {', '.join(results) or 'in work'}")
    return card.status in MAPPED
