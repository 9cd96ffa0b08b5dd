"""`oborotka pull`."""

import os
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.commands.options import DATE_FORMATS, Wait
from cli.runtime.terminal import configured, fail, progress_bar, say

if TYPE_CHECKING:
    from cli.pull.companies import Company
    from cli.pull.infobase import Infobase
    from cli.remote.client import Client


def pull(
    url: Annotated[str, typer.Argument(metavar="URL", help="The 1C base, as https://HOST/BASE.")],
    period_end: Annotated[
        datetime | None, typer.Option(formats=DATE_FORMATS, help="The last day of the period to collect.")
    ] = None,
    entity: Annotated[str | None, typer.Option(metavar="INN", help="Only this company.")] = None,
    division: Annotated[
        list[str] | None,
        typer.Option(help="The division that takes whatever the base keeps under no division's name."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", file_okay=False, help="Save the workbooks in this folder, and send nothing."
        ),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Only test the address, the rights and the published objects.")
    ] = False,
    timeout: Annotated[
        float,
        typer.Option(min=0.1, max=86400, metavar="SECONDS", help="How long 1C may take over one answer."),
    ] = 600,
    wait: Wait = 600,
) -> None:
    """Fetch what the companies owe from a 1C base, prove it, and upload it. Exit 1 unless all of it is in."""
    from cli.pull.check import check_companies, check_objects
    from cli.pull.destinations import Folder, Upload
    from cli.pull.infobase import Infobase
    from cli.pull.odata import PullFailed, connected, root_of_interface
    from cli.pull.run import as_1c_answers, pull_companies
    from cli.remote.client import open_client
    from domain.kernel.periods import YEARS
    from infra.settings import BadSetting

    try:
        root = root_of_interface(url)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="URL") from None
    if not (period_end or check):
        raise typer.BadParameter("it is needed, unless you only --check", param_hint="--period-end")
    day, divisions = (period_end or datetime.now().astimezone()).date(), division or []
    if day.year not in YEARS:
        raise typer.BadParameter(f"the year must be {YEARS[0]} to {YEARS[-1]}", param_hint="--period-end")

    with configured() as settings, open_client(settings) as client:
        if not (user := os.environ.get("OBOROTKA_1C_USER")):
            raise BadSetting("1c_user", "is not set")
        try:
            with connected(root, user, os.environ.get("OBOROTKA_1C_PASSWORD", ""), timeout) as odata:
                with as_1c_answers():
                    base = Infobase(odata)
                    if check:
                        check_objects(base)
                    companies = _companies(client, base, entity, divisions)
                if check:
                    sound = check_companies(base, companies, day, divisions)
                else:
                    with progress_bar() as bar:
                        destination = Folder(output, root) if output else Upload(client, root, bar, wait)
                        sound = pull_companies(client, base, companies, day, divisions, destination, bar)
        except (PullFailed, OSError) as failure:
            fail(f"FAILED {failure}")
    raise typer.Exit(0 if sound else 1)


def _companies(client: "Client", base: "Infobase", inn: str | None, divisions: list[str]) -> list["Company"]:
    """At least one. Raises PullFailed, and Refused for an unknown INN."""
    from cli.pull.companies import companies_in
    from cli.pull.odata import PullFailed
    from cli.remote.client import company_by_inn
    from domain.directory.model import LegalEntity

    views = [company_by_inn(client.entities(), inn)] if inn else client.entities()
    companies = companies_in(base, [LegalEntity(**dict(view)) for view in views])
    ours = {organisation for company in companies for organisation in company.organisations}
    for each in base.organisations:
        if each not in ours and not inn:
            say(
                f"SKIPPED «{each.name}»: no company that you see has its tax number, {each.tax_number or 'none'}."
            )
    if not companies:
        raise PullFailed(
            f"No organisation of the base has the tax number {inn or 'of any of your companies'}."
        )
    for name in divisions:
        if not any(company.entity.division_named(name) for company in companies):
            raise PullFailed(f"No company of this base lists the division «{name}».")
    return companies
