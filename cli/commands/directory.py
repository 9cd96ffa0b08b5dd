"""`oborotka entities` and `oborotka chart`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from cli.runtime.terminal import fail, failing_if_refused, run_wired, say
from domain.directory.lists import Grid, read_accounts, read_entities
from domain.kernel.access import SYSTEM
from domain.kernel.findings import Finding

T = TypeVar("T")

entities = typer.Typer(help="The group's legal entities.", no_args_is_help=True)
chart = typer.Typer(help="The chart of accounts.", no_args_is_help=True)

ListFile = Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="CSV or a workbook.")]

Remap = Annotated[bool, typer.Option(help="Map the stored documents that this affects again.")]

_MAX_BYTES = 10 * 2**20


@entities.command("import")
def import_entities(file: ListFile, remap: Remap = True) -> None:
    """Add or update entities from a list with the columns Наименование and ИНН.

    It may also have Филиал, Синонимы, «В группе с», «В группе по», Страна, Валюта and «Обособленные подразделения».
    """
    from domain.filing import imports

    listing = _read(file, read_entities)
    listed = listing.items.values()
    counts, effect = run_wired(lambda wiring: imports.import_and_relink(wiring.uow(), listed, remap=remap))
    for finding in effect.findings:
        say(f"{finding.code}: {finding.message}")
    for document in effect.frozen:
        account = document.osv_account_code or "(all)"
        say(f"Document {document.id}, account {account}, is signed: reopen its period to link its rows.")
    if effect.documents:
        when = "are being mapped again" if remap else "will change at the next `oborotka replay`"
        say(f"{effect.documents} stored document(s) {when}.")
    summary = ", ".join(f"{counts[kind]} {kind}" for kind in ("added", "changed", "unchanged"))
    _finish(f"Entities: {summary}", listing.problems)


@chart.command("import")
def import_chart(file: ListFile, remap: Remap = True) -> None:
    """Add or rename accounts from a list with the columns Код and Наименование, such as 1C's План счетов."""
    from domain.filing import imports

    listing = _read(file, read_accounts)
    changed = run_wired(
        lambda wiring: imports.import_chart(wiring.uow(), listing.items.values(), remap=remap)
    )
    _finish(f"Accounts: {len(listing.items)} read, {changed} added or renamed", listing.problems)


@chart.command("map")
def map_chart(
    name: Annotated[
        str, typer.Argument(help="A country's code, or a name that companies give as their chart.")
    ],
    file: ListFile,
) -> None:
    """Replace the table that maps another chart onto the Russian one. Its columns: «Свой счет», «Российский счет»."""
    from domain.directory import chart_edits

    rules = _read(file, chart_edits.rules_in)
    table = run_wired(lambda wiring: chart_edits.set_table(wiring.uow(), SYSTEM, name, rules))
    say(f"The table {table.name} has {len(table.rules)} row(s).")


def _read(file: Path, read: Callable[[list[Grid]], T]) -> T:
    from recognizer.lists import read_grids

    if file.stat().st_size > _MAX_BYTES:
        fail(f"A list may be {_MAX_BYTES // 2**20} MiB at most.")
    with failing_if_refused():
        return read(read_grids(file.read_bytes(), file.name))


def _finish(summary: str, problems: list[Finding]) -> None:
    """The good lines are in; exit 1 says that there were others."""
    for problem in problems:
        say(f"line {problem.row_number}: {problem.code}: {problem.message}")
    say(f"{summary}; {len(problems)} bad line(s).")
    raise typer.Exit(1 if problems else 0)
