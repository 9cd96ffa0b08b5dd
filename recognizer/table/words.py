"""Puts captions, titles and indicator names into the one form in which they are matched."""

import re
from difflib import get_close_matches
from functools import lru_cache

from recognizer.sheet import Cell, cell_text

_CYRILLIC = re.compile("[а-яі]")
_WORD = re.compile(r"[^\W\d_]+")
_LOOK_ALIKES = str.maketrans("abcehkmoptxy", "авсенкмортху")
_LONGEST = 600
_KNOWN_WORDS = re.findall(
    r"\w+",
    """оборотно сальдовая ведомость счет счету счета сальдо начало конец период периода оборот обороты
    дебет кредит показатели наименование субконто контрагенты договоры итого развернутое выводимые
    данные единица измерения отбор детализация квартал полугодие месяцев сумма количество валюте валюта
    январь февраль март апрель июнь июль август сентябрь октябрь ноябрь декабрь
    января февраля марта апреля июня июля августа сентября октября ноября декабря""",
)
# Ukrainian words of a report's title and header, which are matched as their Russian twins.
_UKRAINIAN = dict(
    re.findall(
        r"(\w+)=(\w+)",
        """сальдова=сальдовая відомість=ведомость рахунок=счет рахунку=счету рахунком=счету рахунка=счета
        рахунках=счетам рахунками=счетам субрахунок=субсчет обороти=обороты аналіз=анализ
        картка=карточка початок=начало початкове=начальное поч=нач кінець=конец кінцеве=конечное
        кін=кон залишок=остаток період=период періоду=периода поточне=текущее загальний=общий
        аналітика=аналитика показники=показатели показник=показатель найменування=наименование
        назва=наименование договори=договоры договір=договор постачальники=поставщики
        покупці=покупатели підрозділи=подразделения статті=статьи працівники=работники
        основні=основные засоби=средства банківські=банковские партії=партии організація=организация
        підприємство=предприятие відбір=отбор одиниця=единица виміру=измерения вимірювання=измерения
        виведені=выводимые дані=данные бухгалтерського=бухгалтерского розгорнуте=развернутое
        разом=итого сума=сумма кількість=количество валюті=валюте з=с рр=гг рік=год року=года
        півріччя=полугодие місяців=месяцев місяці=месяца і=i іі=ii ііі=iii іv=iv січень=январь
        січня=января лютий=февраль лютого=февраля березень=март березня=марта квітень=апрель
        квітня=апреля травень=май травня=мая червень=июнь червня=июня липень=июль липня=июля
        серпень=август серпня=августа вересень=сентябрь вересня=сентября жовтень=октябрь
        жовтня=октября листопад=ноябрь листопада=ноября грудень=декабрь грудня=декабря""",
    )
)


def plain(cell: Cell, *, scanned: bool = False) -> str:
    """Lower case, with ё as е and Latin look-alikes in a Russian word as Cyrillic.

    The words of a Ukrainian report become their Russian twins.

    In scanned text, a word that nearly spells one of the report's own words becomes that word.
    """
    return _plain(cell_text(cell)[:_LONGEST], scanned)


def cyrillic(text: str) -> str:
    """Read every Latin look-alike in lower-case text as Cyrillic."""
    return text.translate(_LOOK_ALIKES)


@lru_cache(maxsize=4096)
def _plain(text: str, scanned: bool) -> str:
    text = " ".join(text.lower().replace("ё", "е").split())
    return _WORD.sub(lambda word: _mend(word[0], scanned), text)


def _mend(word: str, scanned: bool) -> str:
    if _CYRILLIC.search(word):
        word = cyrillic(word)
        # Ukrainian is often typed with a Latin i.
        word = _UKRAINIAN.get(word.replace("i", "і"), word)
    if scanned and len(word) > 3:
        return next(iter(get_close_matches(cyrillic(word), _KNOWN_WORDS, n=1, cutoff=0.75)), word)
    return word
