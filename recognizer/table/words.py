"""Puts captions, titles and indicator names into the one form in which they are matched."""

import re
from difflib import get_close_matches
from functools import lru_cache

from recognizer.sheet import Cell, cell_text

_CYRILLIC = re.compile("[а-я]")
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


def plain(cell: Cell, *, scanned: bool = False) -> str:
    """Lower case, with ё as е and Latin look-alikes in a Russian word as Cyrillic.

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
    if scanned and len(word) > 3:
        return next(iter(get_close_matches(cyrillic(word), _KNOWN_WORDS, n=1, cutoff=0.75)), word)
    return word
