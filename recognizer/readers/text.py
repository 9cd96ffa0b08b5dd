"""CSV and tab-separated text."""

import csv
import re
from io import StringIO
from itertools import islice

from charset_normalizer import from_bytes

from domain.model.errors import Refused
from domain.model.findings import Wording
from recognizer.limits import MAX_ROWS, check_extent
from recognizer.readers.damage import refusing_damage
from recognizer.sheet import Cell, Sheet

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1251", "cp866"]
_DELIMITERS = "\t;|,"
_SAMPLE_CHARACTERS = 64 * 1024
_EXCEL_HINT = re.compile(r'"?sep=(.)"?(?:\r\n|\r|\n)', re.I)

UNKNOWN_ENCODING = Wording(
    "DAMAGED_FILE",
    "The file is not text in UTF-8, UTF-16 or Windows-1251. Save it again in one of them.",
    "Файл не является текстом в UTF-8, UTF-16 или Windows-1251. Сохраните его в одной из этих кодировок.",
)


def decode(data: bytes) -> str:
    # Columns of digits and separators look like noise to the default threshold.
    best = from_bytes(data, cp_isolation=_ENCODINGS, threshold=10).best()
    if best is None:
        raise Refused(UNKNOWN_ENCODING())
    return str(best).removeprefix("\ufeff")


def read_text(data: bytes) -> list[Sheet]:
    """One sheet whose rows are the file's records; a quoted cell may hold line breaks."""
    text = decode(data)
    with refusing_damage():
        if hint := _EXCEL_HINT.match(text):
            text = text[hint.end() :]
        records = csv.reader(StringIO(text, newline=""), delimiter=hint[1] if hint else _delimiter(text))
        rows: list[list[Cell]] = [[*record] for record in islice(records, MAX_ROWS + 1)]
    check_extent(len(rows), max(map(len, rows), default=0))
    return [Sheet(None, rows)]


def _delimiter(text: str) -> str:
    """The comma comes last, since it also stands in every Russian amount, which misleads `csv.Sniffer`."""
    sample = text[:_SAMPLE_CHARACTERS]
    split = {
        delimiter: sum(
            len(record) > 1 for record in csv.reader(StringIO(sample, newline=""), delimiter=delimiter)
        )
        for delimiter in _DELIMITERS
    }
    return next(delimiter for delimiter in _DELIMITERS if 2 * split[delimiter] >= max(split.values()))
