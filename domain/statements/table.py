"""The table of lines: which line takes which balance, and which total takes which line."""

import csv
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cache, lru_cache
from importlib.resources import files
from itertools import product
from typing import NamedTuple

from pydantic import BaseModel, Field

from domain.kernel.accounts import ROUNDING, canonical, is_within, root_of
from domain.statements.inputs import MAX_NAME, Name
from domain.statements.units import Gap, GroupAccount, Unit, Unknown
from domain.statements.views import ItemKind, Side, Term

ASSETS, EQUITY_AND_LIABILITIES, NET_PROFIT = "1600", "1700", "2400"
UNALLOCATED = "UNALLOCATED"
# On 90, 91 or 99, what no line of the P&L takes.
RESULT_UNALLOCATED = "RESULT_UNALLOCATED"
PROFIT_OWNERS = "PROFIT_OWNERS"

Condition = Side | Term | ItemKind
CONDITIONS: dict[str, Condition] = {each.lower(): each for each in (*Side, *Term, *ItemKind)}


class Form(StrEnum):
    BALANCE_SHEET = "BALANCE_SHEET"
    PROFIT_AND_LOSS = "PROFIT_AND_LOSS"


class TableLine(BaseModel, frozen=True):
    code: Name
    part_of: Name | None = Field(default=None, description="The total that it is added into.")
    accounts: str = Field(
        default="",
        max_length=4 * MAX_NAME,
        description="With commas between them, each with at most one of the words `debit`, `credit`, `long`, "
        "`short`, `dividends`, `interest` and `other`. The longest code that fits a balance takes it.",
    )
    name: Name
    name_en: Name = ""


class TableOfLines(BaseModel):
    lines: list[TableLine]
    is_standard: bool


class Rule(NamedTuple):
    line: str
    account: str
    condition: Condition | None


def _line(code: str, part_of: str | None, account: str, name: str, name_en: str) -> TableLine:
    return TableLine(code=code, part_of=part_of, accounts=account, name=name, name_en=name_en)


GROUP_LINES = (
    _line("1105", "1100", GroupAccount.GOODWILL, "Гудвил", "Goodwill"),
    _line(
        "TRANSLATION_RESERVE",
        "1300",
        GroupAccount.TRANSLATION_RESERVE,
        "Разницы от пересчета в рубли",
        "Translation reserve",
    ),
    _line("NCI", "1300", GroupAccount.NCI, "Неконтролирующие доли", "Non-controlling interests"),
    _line(PROFIT_OWNERS, None, "", "в том числе на долю собственников группы", "Of the group's owners"),
    _line("PROFIT_NCI", None, "", "на неконтролирующие доли", "Of the non-controlling interests"),
)
# Shown only while something stands on them. They keep 1600 equal to 1700, and 2400 to the books' result.
LEFT_OVER_LINES = (
    _line(UNALLOCATED, ASSETS, "", "Не разнесено по строкам", "Not allocated to a line"),
    _line(ROUNDING, ASSETS, ROUNDING, "Округление до тысяч", "Rounding to thousands"),
    _line(RESULT_UNALLOCATED, NET_PROFIT, "", "Не разнесено по строкам", "Not allocated to a line"),
)
_RESULTS = ("90", "91", "99")
_GAPS_KEPT = 1000


def rules_of(line: TableLine) -> list[Rule]:
    """Of a line as it is stored: `editing.py` brings what people type to that spelling."""
    rules = []
    for each in filter(None, line.accounts.split(", ")):
        account, _, word = each.partition(" ")
        rules.append(Rule(line.code, account, CONDITIONS.get(word)))
    return rules


class LineTable:
    """An admin's lines, with those of the group and of what is left over, which are not theirs to remove."""

    def __init__(self, lines: Sequence[TableLine]) -> None:
        self.own_lines = tuple(lines)
        self.lines = {line.code: line for line in _with_fixed_lines(lines)}
        self.totals = {line.part_of for line in self.lines.values() if line.part_of}
        self._rules: dict[Form, list[Rule]] = {form: [] for form in Form}
        for line in (*lines, *GROUP_LINES, *LEFT_OVER_LINES):
            self._rules[self.form_of(line.code)] += rules_of(line)
        # There are units by the thousand, and few distinct places.
        self._line_at = cache(self._find_line)
        # Likewise gaps: a group may have one for each pair.
        self._in_doubt = lru_cache(_GAPS_KEPT)(self._find_in_doubt)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LineTable) and self.own_lines == other.own_lines

    def __hash__(self) -> int:
        return hash(self.own_lines)

    def lineage(self, code: str) -> list[str]:
        """The line, then the totals that it is in."""
        codes = [code]
        while total := self.lines[codes[-1]].part_of:
            codes.append(total)
        return codes

    def form_of(self, code: str) -> Form:
        on_balance = self.lineage(code)[-1] in (ASSETS, EQUITY_AND_LIABILITIES)
        return Form.BALANCE_SHEET if on_balance else Form.PROFIT_AND_LOSS

    def sign_of(self, code: str) -> int:
        """What debit less credit is multiplied by on that line."""
        return 1 if self.lineage(code)[-1] in (ASSETS, GroupAccount.PROFIT_NCI) else -1

    def line_of(self, unit: Unit, form: Form) -> str | None:
        """None for a balance that is no income or cost, in the P&L."""
        return self._line_at(form, unit.account, (unit.side, unit.term, unit.item_kind))

    def _find_line(self, form: Form, account: str, place: tuple[Condition | None, ...]) -> str | None:
        if account == GroupAccount.PROFIT_NCI:
            return account if form is Form.PROFIT_AND_LOSS else self._line_at(form, "99", place)
        code = canonical(account) if account[:1].isdigit() else account
        if len(root_of(code)) > 2 and code[:1].isdigit():
            # 1010 of another chart is no sub-account of our 10.
            return UNALLOCATED if form is Form.BALANCE_SHEET else None
        fitting = [
            rule
            for rule in self._rules[form]
            if is_within(code, rule.account) and rule.condition in (None, *place)
        ]
        if fitting:
            return max(fitting, key=lambda rule: (len(rule.account), rule.condition is not None)).line
        if form is Form.BALANCE_SHEET:
            return UNALLOCATED
        return RESULT_UNALLOCATED if any(is_within(code, each) for each in _RESULTS) else None

    def lines_in_doubt(self, gap: Gap) -> frozenset[str]:
        """The lines and totals that the gap could change. A total stands if the money cannot leave it."""
        if gap.accounts is None:
            return frozenset(self.lines)
        return self._in_doubt(gap.unknown, frozenset(gap.accounts), gap.stands_on)

    def _find_in_doubt(
        self, unknown: Unknown, accounts: frozenset[str], stands_on: str | None
    ) -> frozenset[str]:
        doubted: set[str] = set()
        for form in Form:
            reached = list(accounts)
            if unknown in (Unknown.AMOUNT, Unknown.SUB_ACCOUNT):
                reached += [
                    rule.account for rule in self._rules[form] if _is_under_any(rule.account, accounts)
                ]
                reached += [stands_on] if stands_on else []
            for choice in self._choices(form, unknown, reached):
                lineages = [set(self.lineage(code)) if code else set() for code in choice]
                doubted |= set.union(*lineages) - set.intersection(*lineages)
        if doubted & {NET_PROFIT, GroupAccount.PROFIT_NCI}:
            doubted |= {PROFIT_OWNERS, GroupAccount.PROFIT_NCI}
        return frozenset(doubted)

    def _choices(self, form: Form, unknown: Unknown, accounts: list[str]) -> Iterable[set[str | None]]:
        """Sets of lines, any of which may be the one that should take some balance. None is no line."""
        choices: dict[object, set[str | None]] = {}
        for account, side, term, item in product(accounts, Side, Term, ItemKind):
            place = {Unknown.SUB_ACCOUNT: account, Unknown.SIDE: side, Unknown.TERM: term, Unknown.ITEM: item}
            known = tuple(value for what, value in place.items() if what is not unknown)
            choice = choices.setdefault(known, {None} if unknown is Unknown.AMOUNT else set())
            choice.add(self._line_at(form, account, (side, term, item)))
        return choices.values()


def _is_under_any(account: str, outers: Iterable[str]) -> bool:
    return any(is_within(account, outer) for outer in outers)


def _with_fixed_lines(lines: Sequence[TableLine]) -> list[TableLine]:
    goodwill, *others = GROUP_LINES
    placed = list(lines) if any(line.code == goodwill.code for line in lines) else [goodwill, *lines]
    for line in (*others, *LEFT_OVER_LINES):
        codes = [each.code for each in placed]
        placed.insert(codes.index(line.part_of) if line.part_of else len(placed), line)
    return placed


@cache
def standard_table() -> LineTable:
    rows = csv.DictReader(files(__package__).joinpath("lines.csv").read_text("utf-8").splitlines())
    return LineTable([TableLine.model_validate(row | {"part_of": row["part_of"] or None}) for row in rows])
