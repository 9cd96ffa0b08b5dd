"""Company names and INNs, in the forms in which they are compared."""

import re
from functools import lru_cache

from stdnum.ru import inn as inn_rules

from domain.model.errors import Refused
from domain.model.findings import Wording

INN_FORMAT = Wording(
    "INVALID_INN",
    "The INN «{inn}» must have 10 or 12 digits.",
    "ИНН «{inn}» должен состоять из 10 или 12 цифр.",
)
INN_CHECK_DIGITS = Wording(
    "INVALID_INN", "The INN «{inn}» has wrong check digits.", "В ИНН «{inn}» неверные контрольные цифры."
)

_SHORT_FORMS = (
    "ооо ooo оао зао пао нао ао одо ип пбоюл чп муп гуп фгуп ано нко тсн тсж снт кфх тоо llc ltd jsc"
)
_LONG_FORMS = (
    "общество с (?:ограниченной|дополнительной) ответственностью",
    "(?:(?:открытое|закрытое|публичное|непубличное) )?акционерное общество",
    "индивидуальный предприниматель",
    "(?:муниципальное|(?:федеральное )?государственное) унитарное предприятие",
    "автономная некоммерческая организация",
    "товарищество собственников (?:жилья|недвижимости)",
    "о о о",
)
_FORM = "|".join((*_LONG_FORMS, *_SHORT_FORMS.split()))
_LEGAL_FORM = re.compile(f"^(?:{_FORM})(?: |$)| (?:{_FORM})$")
_WORD = re.compile(r"[^\W_]+")
_INN = re.compile("[0-9]{10}|[0-9]{12}")


@lru_cache(maxsize=16_384)
def normalize_name(name: str) -> str:
    """Drop case, spacing, quotes, ё, punctuation and a legal form at either end. May leave nothing."""
    words = " ".join(_WORD.findall(name.casefold().replace("ё", "е")))
    return _LEGAL_FORM.sub("", words).replace(" ", "")


def valid_inn(text: str) -> str | None:
    """The INN without spaces, or None for junk. All zeros is a placeholder, though its digits check."""
    inn = "".join(text.split())
    return inn if _INN.fullmatch(inn) and int(inn) and inn_rules.is_valid(inn) else None


def require_inn(text: str) -> str:
    """Raises Refused with the reason."""
    if inn := valid_inn(text):
        return inn
    wording = INN_CHECK_DIGITS if _INN.fullmatch("".join(text.split())) else INN_FORMAT
    raise Refused(wording(inn=text))
