"""Invented names and tax numbers. Any likeness to a real company or person is chance."""

from random import Random

from stdnum.ru import inn

from cli.generator.form import CONTRACTS, COUNTERPARTIES

_STEMS = (
    *("Вектор", "Гранит", "Дельта", "Ёлка", "Зенит", "Исток", "Каскад", "Лидер", "Меридиан", "Навигатор"),
    *("Орион", "Прогресс", "Ресурс", "Сфера", "Титан", "Урал", "Форвард", "Холдинг", "Щит", "Юнион"),
)
_TRADES = ("", "строй", "торг", "снаб", "-Сервис", " Плюс", " Групп", "транс", "-М", " 2000", "энерго")
_SURNAMES = ("Образцов", "Примеров", "Тестов", "Макетов", "Эскизов", "Шаблонов", "Пробин", "Чертежов")
_INITIALS = "АБВГДЕИКЛМНОПРСТ"
_COMPANIES = (
    *("{} ООО",) * 5,
    *('ООО "{}"',) * 3,
    "АО «{}»",
    "{} ПАО",
    'Филиал "Северо-Западный" акционерного общества "Производственное объединение {}" в г. Примерске',
)
_FOREIGN = ("Sample Trading Ltd.", "Example & Sons GmbH", "Placeholder Logistics LLC")
_GOODS = (
    *("Стол письменный", "Кресло офисное", "Гвозди 4х100", "Бумага А4; 80 г/м2", "Кабель ВВГ 3х2,5"),
    *('Монитор 24"', "Шкаф архивный", "Краска фасадная", "Ноутбук ProBook 450", "Стеллаж 2000х1000х400"),
    "Система видеонаблюдения в составе: регистратор, восемь камер, источник бесперебойного питания",
)
_PLAIN = {
    "Склады": ("Основной склад", "Склад №2", "Розничный магазин", "Транзитный склад"),
    "Статьи затрат": ("Аренда", "Оплата труда", "Услуги связи", "Прочие затраты", "Амортизация"),
    "Номенклатурные группы": ("Основная номенклатурная группа", "Услуги", "Опт", "Розница"),
    "Подразделение": ("Основное подразделение", "Администрация", "Цех №1", "Отдел продаж"),
    "КФО": ("1", "2", "4", "5"),
}


def invent_inn(seed: int, *, person: bool = False) -> str:
    """An INN with right check digits: 10 digits, or 12 for a person. Seeds below 10**7 never collide."""
    body = f"77{(seed * 7_654_321 + 123_456) % 10**7:07d}"
    if person:
        return f"{body}0{inn.calc_personal_check_digits(f'{body}0')}"
    return f"{body}{inn.calc_company_check_digit(body)}"


def invent_value(rng: Random, field: str, year: int) -> str:
    """A value of the grouping field."""
    if field == COUNTERPARTIES:
        return _counterparty(rng)
    if field == CONTRACTS:
        return _contract(rng, year)
    if field in _PLAIN:
        return rng.choice(_PLAIN[field])
    if field in ("ЦМО", "Работники организаций"):
        return _person(rng)
    if field == "КПС":
        return f"0{rng.randrange(10**15, 10**16)}"
    if field == "Банковские счета":
        return f'40702810{rng.randrange(10**12):012d}, АО "Банк {rng.choice(_STEMS)}"'
    return rng.choice(_GOODS)


def _person(rng: Random) -> str:
    return f"{rng.choice(_SURNAMES)} {rng.choice(_INITIALS)}. {rng.choice(_INITIALS)}."


def _counterparty(rng: Random) -> str:
    kind = rng.random()
    if kind < 0.1:
        return f"ИП {_person(rng)}"
    if kind < 0.13:
        return rng.choice(_FOREIGN)
    return rng.choice(_COMPANIES).format(rng.choice(_STEMS) + rng.choice(_TRADES))


def _contract(rng: Random, year: int) -> str:
    number = rng.randint(1, 9999)
    day = f"{rng.randint(1, 28):02d}.{rng.randint(1, 12):02d}.{year - rng.randint(1, 3)}"
    return rng.choice(
        (
            f"Договор № {number} от {day}",
            f"{number} от {day}",
            f"{number}/{year % 100}-П от {day}",
            f"Счет {number} от {day}",
            "Основной договор",
            "Без договора",
        )
    )
