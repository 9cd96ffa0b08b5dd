"""Options and bounds that several commands share."""

from datetime import timedelta
from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]
DATE_FORMATS = ["%Y-%m-%d", "%d.%m.%Y"]
# The bound on any age or wait, so that subtracting it from today still gives a date.
LONGEST = timedelta(days=36500)
Wait = Annotated[float, typer.Option(min=0, help="Stop waiting after this many seconds without an outcome.")]
