"""Countries and currencies, by their ISO codes and by the names that people write for them."""

import csv
import re
from functools import cache, lru_cache
from importlib.resources import files

from domain.kernel.errors import Refused
from domain.kernel.findings import Wording

RUSSIA, ROUBLE = "RU", "RUB"
BELARUSIAN_ROUBLE = "BYN"
# The code that ISO 4217 has for no currency.
NOT_STATED = "XXX"

NOT_A_COUNTRY = Wording(
    "INVALID_COUNTRY",
    "«{text}» is not a country that we know. Give its two-letter code, such as KZ.",
    "Страна «{text}» не распознана. Укажите её двухбуквенный код, например KZ.",
)
NOT_A_CURRENCY = Wording(
    "INVALID_CURRENCY",
    "«{text}» is not a currency that we know. Give its three-letter code, such as KZT.",
    "Валюта «{text}» не распознана. Укажите её трёхбуквенный код, например KZT.",
)
CURRENCY_NEEDED = Wording(
    "INVALID_CURRENCY",
    "Give the currency in which a company of the country {country} keeps its books.",
    "Укажите валюту, в которой ведёт учёт организация из страны {country}.",
)


@cache
def _countries() -> list[dict[str, str]]:
    return list(csv.DictReader(files(__package__).joinpath("countries.csv").read_text("utf-8").splitlines()))


def usual_currency(country: str) -> str | None:
    return next((row["currency"] for row in _countries() if row["code"] == country), None)


def currency_of_country(country: str) -> str:
    """Raises Refused for a country that is not listed."""
    if (currency := usual_currency(country)) is None:
        raise Refused(CURRENCY_NEEDED(country=country))
    return currency


def home_of(currency: str) -> str | None:
    return next((row["code"] for row in _countries() if row["currency"] == currency), None)


def require_country(text: str) -> str:
    """Its code. Raises Refused."""
    for row in _countries():
        if _is_among(text, row["names"]):
            return row["code"]
    if not re.fullmatch("[A-Za-z]{2}", text.strip()):
        raise Refused(NOT_A_COUNTRY(text=text))
    return text.strip().upper()


@lru_cache(maxsize=1024)
def currency_named(text: str, country: str = RUSSIA) -> str | None:
    """By its name, sign or number, if it is listed. A bare «руб.» is the rouble of `country`."""
    if _is_among(text, "руб|рубль|рубли|rouble|ruble"):
        return own_rouble(usual_currency(country))
    return next((row["currency"] for row in _countries() if _is_among(text, row["currency_names"])), None)


def require_currency(text: str, country: str = RUSSIA) -> str:
    """Its code. Raises Refused."""
    code = currency_named(text, country) or text.strip().upper()
    if not re.fullmatch("[A-Z]{3}", code) or code == NOT_STATED:
        raise Refused(NOT_A_CURRENCY(text=text))
    return code


def own_rouble(currency: str | None) -> str:
    """What «руб.» means to a company that keeps its books in `currency`."""
    return BELARUSIAN_ROUBLE if currency == BELARUSIAN_ROUBLE else ROUBLE


def _is_among(text: str, names: str) -> bool:
    return " ".join(text.replace(".", " ").casefold().split()) in names.casefold().split("|")
