"""The account that an analysis by analytics (анализ субконто) names in its «Отбор»."""

import re

from recognizer.table.account_codes import code_in

_ONE_ACCOUNT = re.compile(
    r"""(?:^|\s(?:и|і|and)\s)(?:сч[её]т|рахунок|account)\s
    (?:равно|дорівнює|equals?(?:\sto)?|в\sгруппе(?:\sиз\sсписка)?|в\sсписке|в\sиерархии|=)\s?
    (?:["«](?P<quoted>[^"«»;]{1,200})["»]|(?P<bare>[\w.]{1,20})(?=$|\s(?:и|і|and)\s))""",
    re.I | re.X,
)
_LEADING_AND = re.compile(r"^\s*(?:и|і|and)\s", re.I)
_EITHER = re.compile(r"\s(?:или|або|or)\s", re.I)


def split_account(conditions: str) -> tuple[str | None, str | None]:
    """The one account that the conditions choose, and the other conditions."""
    match = None if _EITHER.search(conditions) else _ONE_ACCOUNT.search(conditions)
    label = (match["quoted"] or match["bare"]) if match else ""
    code = None if re.search(r", ?\d", label) else code_in(label)
    if not (match and code):
        return None, conditions
    rest = conditions[: match.start()] + conditions[match.end() :]
    return code, _LEADING_AND.sub("", rest).strip() or None
