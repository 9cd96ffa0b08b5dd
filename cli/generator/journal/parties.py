"""The invented companies of a group, and the outsiders that they deal with."""

from itertools import product

from cli.generator.journal.records import Company
from cli.generator.names import invent_inn

_LETTERS = (
    *("Альфа", "Бета", "Гамма", "Дельта", "Эпсилон", "Дзета", "Тета", "Йота", "Каппа", "Лямбда"),
    *("Омикрон", "Сигма", "Тау", "Ипсилон", "Омега"),
)
_TRADES = (
    *("Холдинг", "Логистик", "Трейд", "Металл", "Сервис", "Энерго", "Агро", "Проект", "Финанс", "Ритейл"),
    *("Девелопмент", "Телеком", "Медиа", "Фарм", "Авто", "Лес"),
)
_BRANCHES = ("Москва", "Урал", "Сибирь")
_FIRST_COMPANY_INN = 8_000_000
_FIRST_OUTSIDER_INN = 8_900_000

OUTSIDERS = tuple(
    Company(f"{form} «{stem}{trade}»", invent_inn(_FIRST_OUTSIDER_INN + index), f"{stem}{trade} {form}")
    for index, (stem, (trade, form)) in enumerate(
        product(
            ("Вектор", "Гранит", "Зенит", "Исток", "Каскад", "Меридиан", "Орион", "Титан"),
            (("снаб", "ООО"), ("торг", "ООО"), (" Групп", "АО")),
        )
    )
)
OWNER = Company(
    "Примеров Петр Ильич", invent_inn(_FIRST_OUTSIDER_INN - 1, person=True), "Примеров Петр Ильич"
)
"""Owns the parent, and owned each company that joins later."""


def invent_companies(count: int) -> list[Company]:
    """The same companies for every seed. Their spellings differ from their names in form only."""
    return [_company(index) for index in range(count)]


def _company(index: int) -> Company:
    # 15 and 16 have no common factor, so every pairing comes once before the first repeats.
    title = f"{_LETTERS[index % len(_LETTERS)]} {_TRADES[index % len(_TRADES)]}"
    prefix = "".join(word[0] for word in title.split())
    if repeat := index // (len(_LETTERS) * len(_TRADES)):
        title += f" {repeat + 1}"
    form = "АО" if index % 4 == 1 else "ООО"
    spelling = (f"{title} {form}", f"{title.upper()} {form}", f'{form} "{title}"')[index % 3]
    branch = _BRANCHES[index // 2 % len(_BRANCHES)]
    return Company(
        f"{form} «{title}»", invent_inn(_FIRST_COMPANY_INN + index), spelling, branch, f"{prefix}00"
    )
