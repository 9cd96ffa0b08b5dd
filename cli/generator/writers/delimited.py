"""A sheet saved as text: what each cell shows, and no trace of the levels."""

import csv
import io

from cli.generator.grid import Grid


def write_delimited(grid: Grid, delimiter: str, encoding: str) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(grid.texts())
    return text.getvalue().encode(encoding)
