"""Account codes: how they are spelt, which lies within which, and which stand off the balance."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache

from domain.kernel.errors import Refused
from domain.kernel.findings import Wording

_BUDGET = re.compile(r"[1-5]\d\d\.(?:\d\d|\d?[^\W\d]\d?)(?:\.|$)")


# The line of the books that balances a report in thousands. No chart of accounts has such an account.
ROUNDING = "ROUNDING"
# On the Russian chart, the accounts of another one that its table lacks stand under this.
UNMAPPED = "UNMAPPED"


class Chart(StrEnum):
    """How a chart of accounts numbers them. One code can mean different things in two charts."""

    #: Russia and Belarus: 60 > 60.01. Off the balance are 001 to 099 and codes of letters.
    DOTTED = "DOTTED"
    #: Russian public bodies: 101.00 > 101.30 > 101.34. Codes of two digits are off the balance.
    BUDGET = "BUDGET"
    #: Ukraine: 6 > 63 > 631. Class 0 is off the balance.
    UNDOTTED = "UNDOTTED"
    #: Kazakhstan, Kyrgyzstan and Uzbekistan: 1200 > 1270 > 1274.
    FOUR_DIGIT = "FOUR_DIGIT"


def chart_of(codes: Iterable[str | None]) -> Chart:
    """The numbering that most of a company's codes follow. Give them as printed, not normalised."""
    distinct = {code for code in codes if code and account_root(code)}
    if _lists_classes(distinct):
        return Chart.UNDOTTED
    votes = Counter(filter(None, map(_only_chart_with, distinct)))
    if votes[Chart.UNDOTTED] and any(len(code) == 4 and code[:3] in distinct for code in distinct):
        votes[Chart.UNDOTTED] += votes.pop(Chart.FOUR_DIGIT, 0)
    return max(Chart, key=lambda chart: votes[chart])


def _lists_classes(codes: set[str]) -> bool:
    """Whether each code of two digits stands beside its class, as 63 beside 6, and no code has a dot."""
    pairs = {code for code in codes if len(code) == 2 and code[0] != "0"}
    return bool(pairs) and all(code[0] in codes for code in pairs) and not any("." in code for code in codes)


@lru_cache(maxsize=4096)
def normalize_account_code(raw: str | None, chart: Chart = Chart.DOTTED) -> str | None:
    """Pad the first two numeric segments to two digits: `60.1` is `60.01`, and `76.07.1` stays.

    In an undotted chart a single digit is a class of accounts, and stays as it is.
    """
    if raw is None or not raw.strip():
        return None
    if chart is Chart.UNDOTTED and len(raw.strip()) == 1:
        return raw.strip()
    segments = raw.strip().split(".")
    padded = [segment.zfill(2) if _is_number(segment) else segment for segment in segments[:2]]
    return ".".join(padded + segments[2:])


def account_root(code: str | None) -> str | None:
    """The first segment of a normalised code, or None if it is not numeric (`МЦ.04`)."""
    root = (code or "").partition(".")[0]
    return root if _is_number(root) else None


@lru_cache(maxsize=1 << 16)
def is_within(code: str, outer: str, chart: Chart = Chart.DOTTED) -> bool:
    """Whether `code` is `outer` or one of its sub-accounts, at any depth.

    The two codes are enough, except where they start with a zero: 011 is within 01 only in an undotted chart.
    """
    if code == outer or code.startswith(f"{outer}."):
        return True
    if _BUDGET.match(code):
        return bool(_BUDGET.match(outer)) and code.startswith(outer[:4] + outer[4:].rstrip("0"))
    root = account_root(code)
    if root is None or not _is_number(outer):
        return False
    if len(root) == len(outer) == 4:
        # 1000 is the group of 1010 to 1090, and stands beside 1200.
        return root.startswith(outer[:2] + outer[2:].rstrip("0"))
    return root.startswith(outer) and (chart is Chart.UNDOTTED or not outer.startswith("0"))


def is_off_balance(code: str, chart: Chart = Chart.DOTTED) -> bool:
    """Whether the account is kept by single entry, outside the equality of debit and credit.

    `00` and `000`, against which opening balances are entered, are on the balance in every chart.
    """
    root = account_root(code)
    if root is None:
        return root_of(code) not in (ROUNDING, UNMAPPED)
    if root in ("00", "000"):
        return False
    if chart is Chart.UNDOTTED:
        return root.startswith("0")
    return (len(root) == 3 and root.startswith("0")) or (chart is Chart.BUDGET and len(root) < 3)


def _only_chart_with(code: str) -> Chart | None:
    """The chart that a code gives away. `60` and `001` occur in several."""
    root = code.partition(".")[0]
    if _BUDGET.match(code):
        return Chart.BUDGET
    if len(root) == 4:
        return Chart.FOUR_DIGIT
    if len(root) == 3:
        return None if root.startswith("0") else Chart.UNDOTTED
    # A budget chart has dots in its off-balance accounts too, but few of those go past 45.
    return Chart.DOTTED if "." in code and root.zfill(2) > "45" else None


def _is_number(segment: str) -> bool:
    return segment.isascii() and segment.isdigit()


def root_of(account: str) -> str:
    return account.partition(".")[0]


def overlap(one: str | None, other: str | None) -> bool:
    """Whether two accounts share a sub-account. None is the whole chart."""
    return one is None or other is None or is_within(one, other) or is_within(other, one)


_CYRILLIC = str.maketrans("ABCEHKMOPTX", "АВСЕНКМОРТХ")


def canonical(account: str) -> str:
    """The code as the table spells it: `76.ab` typed on a Latin keyboard is `76.АВ`."""
    return (normalize_account_code(account) or "").upper().translate(_CYRILLIC)


NOT_AN_ACCOUNT = Wording(
    "INVALID_ACCOUNT",
    "«{account}» is not the code of a balance sheet account, such as 76.09.",
    "«{account}» не похоже на код балансового счёта, например 76.09.",
)
_CODE = re.compile(r"(?!00)[0-9]{2,4}(\.\w{1,4}){0,3}")


def require_account(text: str) -> str:
    """The code as the books spell it. A decimal comma, as the number pad types it, is a dot. Raises Refused."""
    code = canonical(text.replace(",", "."))
    if not _CODE.fullmatch(code):
        raise Refused(NOT_AN_ACCOUNT(account=text))
    return code


# The rest is for codes as printed, where a label that looks like a sub-account may be a warehouse or a contract.
# So these ask for more than `is_within` does.


def top_account(code: str) -> str:
    """What all accounts of one tree share. A four-digit chart nests 1210 under 1200 under 1000."""
    root = code.partition(".")[0]
    return f"{root[0]}xxx" if len(root) == 4 and root.isdigit() else root.lstrip("0")


def share_a_report(code: str, other: str, chart: Chart) -> bool:
    """Whether both could stand in the report on one account, which may also show the accounts above it."""
    if chart is Chart.UNDOTTED:
        return is_within(code, other[:2], chart) or is_within(other, code, chart)
    return top_account(code) == top_account(other)


def could_be_sub_account(code: str, parent: str, chart: Chart = Chart.DOTTED) -> bool:
    """A bare `10` under account 10 is the name of a warehouse or a contract."""
    if chart is Chart.UNDOTTED:
        return extends(code, parent, chart)
    return top_account(code) == top_account(parent) and ("." in code or len(code) == 4)


def extends(code: str, parent: str, chart: Chart = Chart.DOTTED) -> bool:
    """Whether `code` is `parent` with a further segment or, in an undotted chart, with further digits."""
    if chart is Chart.UNDOTTED:
        return code != parent and code.startswith(parent)
    return top_account(code) == top_account(parent) and code.lstrip("0").startswith(f"{parent.lstrip('0')}.")


def fills_zeros(code: str, parent: str) -> bool:
    """As 101.34 does of 101.30, and that of 101.00. In the commercial chart 10.11 is no child of 10.10."""
    stem = parent.rstrip("0")
    return (
        top_account(code) == top_account(parent)
        and code != parent
        and len(code) == len(parent)
        and code.startswith(stem)
    )


def is_budget(code: str) -> bool:
    return re.match(r"[1-5]\d\d\.", code) is not None
