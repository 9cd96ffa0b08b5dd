"""Account codes as labels and titles print them."""

import re

from recognizer.table.words import cyrillic

_SEGMENTS = r"(?:\.[0-9A-ZА-ЯЁ]{1,4}){1,3}"
_LETTERS = "(?:МЦ|НЕ|ГТД|КВ|РВ|ОТ|УСН)(?=$|,)"
CODE = rf"[0-9]{{1,4}}(?:{_SEGMENTS})?|[А-ЯЁ]{{1,4}}[0-9]{{0,2}}\.[0-9]{{1,3}}(?:{_SEGMENTS})?|{_LETTERS}"
# The code alone, or with the account's name: «76.02, Расчеты», «51 Расчетные счета», «01.1 (по счету: 01)».
_LABEL = re.compile(rf"({CODE})(?:$|, |,\D|\.? (?:[-–] )?[А-ЯЁA-Z(«\"])")


def code_in(label: str) -> str | None:
    """The code that a row's label could be. Whether it is one depends on where the row stands."""
    match = _LABEL.match(label)
    return match and cyrillic(match[1].lower()).upper()


def family(code: str) -> str:
    """What all accounts of one tree share. A four-digit chart nests 1210 under 1200 under 1000."""
    root = code.partition(".")[0]
    return f"{root[0]}xxx" if len(root) == 4 and root.isdigit() else root.lstrip("0")


def could_be_sub_account(code: str, parent: str) -> bool:
    """A bare `10` under account 10 is the name of a warehouse or a contract."""
    return family(code) == family(parent) and ("." in code or len(code) == 4)


def extends(code: str, parent: str) -> bool:
    return family(code) == family(parent) and code.lstrip("0").startswith(f"{parent.lstrip('0')}.")


def fills_zeros(code: str, parent: str) -> bool:
    """As 101.34 does of 101.30, and that of 101.00. In the commercial chart 10.11 is no child of 10.10."""
    stem = parent.rstrip("0")
    return (
        family(code) == family(parent)
        and code != parent
        and len(code) == len(parent)
        and code.startswith(stem)
    )


def is_budget(code: str) -> bool:
    return re.match(r"[1-5]\d\d\.", code) is not None


def is_off_balance(code: str) -> bool:
    return re.match(r"0\d\d|\D", code) is not None and code != "000"


def is_settlement(code: str) -> bool:
    """Whether the account is kept by counterparty and contract."""
    return family(code) in ("58", "60", "62", "66", "67", "76")
