"""One sheet to its documents: usually one, more where reports are pasted under each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain, islice
from math import gcd

from domain.model.errors import Refused
from domain.model.findings import Finding
from domain.model.recognition import AMOUNT_FIELDS, MONEY_TYPES, RecognizedDocument
from domain.osv.accounts import normalize_account_code
from recognizer.sheet import Sheet, cell_name, cell_text
from recognizer.table import doubts, fields
from recognizer.table.account_codes import family
from recognizer.table.body import Body, read_body
from recognizer.table.columns import Columns, find_columns
from recognizer.table.hierarchy import build_tree
from recognizer.table.indicators import CURRENCY, QUANTITY, data_type_of
from recognizer.table.items import Item, of_type
from recognizer.table.labels import (
    complete_expanded_total,
    mark_nameless_total,
    mark_periods,
    restore_codes,
    unmark_foreign_totals,
)
from recognizer.table.look_alikes import other_report, why_no_table
from recognizer.table.roles import Roles, finish_rows
from recognizer.table.title import Title, lines_between, read_title

MAX_CHECKS = 100
_TITLE_ROWS = 40


@dataclass(slots=True)
class Reading:
    documents: list[RecognizedDocument] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)


def interpret(sheet: Sheet) -> Reading:
    """Raises Refused, saying what the sheet is instead, if it holds no trial balance."""
    columns = find_columns(sheet)
    if columns is None:
        raise Refused(why_no_table(sheet))
    reading = Reading()
    start = 0
    while columns:
        lines = lines_between(sheet, start, columns.top)[-_TITLE_ROWS:]
        title = read_title(lines, lines_between(sheet, columns.top, columns.body), scanned=sheet.scanned)
        body = read_body(sheet, columns, title)
        if refusal := other_report(sheet, columns, lines):
            if not reading.documents:
                raise Refused(refusal)
            reading.warnings.append(doubts.ROWS_IGNORED(sheet=sheet.name, row_number=columns.top + 1))
        else:
            table = _Table(sheet, columns, title, body)
            place = f"{sheet.name or ''}!{cell_name(columns.top, columns.label)}".lstrip("!")
            reading.documents.append(table.document(place if reading.documents else sheet.name))
            reading.warnings += table.warnings()
        start, columns = body.end, body.following
    return reading


class _Table:
    def __init__(self, sheet: Sheet, columns: Columns, title: Title, body: Body) -> None:
        self._sheet, self._columns, self._title, self._body = sheet, columns, title, body
        self._schema = list(columns.fields)
        if title.fields and not fields.analytics(self._schema):
            self._schema = [fields.ACCOUNT_FIELD, *title.fields]
        mark_periods(body.items, self._schema)
        restore_codes(sheet, columns, body.items)
        unmark_foreign_totals(of_type(body.items, "TOTAL"))
        mark_nameless_total(body.items)
        self._totals = of_type(body.items, "TOTAL")
        complete_expanded_total(self._totals)
        self._items = [item for item in body.items if item.head.row_type != "TOTAL"]
        self._tree = build_tree(sheet, columns, self._items, self._totals, self._roles(), self._rounding())
        self._roots = [item for item in self._items if item.parent is None]

    def document(self, locator: str | None) -> RecognizedDocument:
        header = self._title.header.model_copy()
        if not self._title.whole_chart and not header.account_code_raw and len(self._roots) == 1:
            header.account_code_raw = self._roots[0].head.account_code_raw
        if not header.filter and not self._body.following:
            footer = lines_between(self._sheet, self._body.end, self._body.end + _TITLE_ROWS)
            header.filter = read_title(footer, scanned=self._sheet.scanned).header.filter
        rows = finish_rows(self._body.items)
        # The rows are right by construction; validating them would double the time.
        return RecognizedDocument.model_construct(
            locator=locator and cell_text(locator),
            header=header,
            group_schema=self._schema,
            checks=self._checks(header.account_code_raw),
            rows=rows,
        )

    def warnings(self) -> Iterator[Finding]:
        name, body = self._sheet.name, self._body
        if self._title.scale != 1:
            yield doubts.AMOUNTS_SCALED(sheet=name, scale=self._title.scale)
        if body.stray_row:
            yield doubts.ROWS_IGNORED(sheet=name, row_number=body.stray_row)
        if self._columns.unread:
            yield doubts.COLUMNS_IGNORED(sheet=name, captions=", ".join(self._columns.unread))
        if self._items and not self._totals and not self._may_be_cut_short():
            yield doubts.NO_TOTAL(sheet=name, row_number=body.end)
        if self._items and not any(kind in MONEY_TYPES for item in self._items for kind in item.figures):
            yield doubts.NO_MONEY_ROWS(sheet=name, found=", ".join(self._items[0].figures))

    def _roles(self) -> Roles:
        """The rows' own account wins over a title that names another."""
        account = self._title.header.account_code_raw
        first = self._items[0].code if self._items else None
        if account and first and self._columns.fields[:1] == (fields.ACCOUNT_FIELD,):
            account = account if family(first) == family(account) else first
        return Roles(self._schema, account)

    def _rounding(self) -> Decimal:
        """The last decimal place that a report in thousands prints, in roubles."""
        if self._title.scale == 1:
            return Decimal(0)
        rows = (
            row for item in self._body.items for row in item.rows if row.data_type not in (QUANTITY, CURRENCY)
        )
        kopecks = (int((getattr(row, name) or 0) * 100) for row in rows for name in AMOUNT_FIELDS)
        digits = str(gcd(self._title.scale * 100, *kopecks))
        step = 10 ** (len(digits) - len(digits.rstrip("0")))
        return Decimal(step) / 100 if step > 1 else Decimal(0)

    def _checks(self, account: str | None) -> list[Finding]:
        name = self._sheet.name
        doubted = list(self._doubts(account))
        unreadable = (
            doubts.UNREADABLE_AMOUNT(
                sheet=name,
                row_number=index + 1,
                cell=cell_name(index, column),
                text=self._sheet.text(index, column)[:60],
            )
            for index, column in self._body.unreadable
        )
        violated = (violation.finding(name) for violation in self._tree.violations)
        checks = list(islice(chain(doubted, unreadable, violated), MAX_CHECKS))
        if more := len(doubted) + len(self._body.unreadable) + len(self._tree.violations) - len(checks):
            checks.append(doubts.MORE_CHECKS(sheet=name, count=more))
        return checks

    def _doubts(self, account: str | None) -> Iterator[Finding]:
        name = self._sheet.name
        if self._sheet.scanned:
            yield doubts.OCR(sheet=name)
        accounts = of_type(self._items, "ACCOUNT")
        families = {family(item.code or "") for item in accounts}
        whole_chart = len(families) > (0 if self._title.whole_chart else 1)
        if self._title.several_accounts or (self._items and not account and not whole_chart):
            yield doubts.ACCOUNT_UNKNOWN(sheet=name)
        if account and accounts and family(code := accounts[0].code or "") != family(account):
            yield doubts.ACCOUNT_MISMATCH(
                sheet=name, row_number=accounts[0].head.row_number, title=account, row=code
            )
        # With the labels' column deleted, the indicators' stands in its place.
        if self._items and all(not item.head.name or data_type_of(item.head.name) for item in self._items):
            yield doubts.NO_LABELS(sheet=name, column=cell_name(0, self._columns.label).removesuffix("1"))
        if self._tree.doubt:
            yield doubts.AMBIGUOUS_TREE(sheet=name, row_number=self._tree.doubt.head.row_number)
        if self._may_be_cut_short():
            yield doubts.NO_TOTAL(sheet=name, row_number=self._body.end)
        for item in islice(self._without_parent_rows(), 1):
            yield doubts.FLAT_LIST(sheet=name, row_number=item.head.row_number)
        for period in islice(_periods_over_analytics(self._items), 1):
            yield doubts.PERIOD_NOT_INNERMOST(sheet=name, row_number=period.head.row_number)

    def _without_parent_rows(self) -> Iterator[Item]:
        """Items whose outer fields, in columns beside them, have no rows of their own and would be lost."""
        for item in self._items if self._columns.grouped else ():
            columns = (self._columns.label, *self._columns.grouped)
            values = {self._sheet.text(item.head.row_number - 1, column) for column in columns}
            above: Item | None = item
            while above:
                values -= {above.head.name, above.head.account_code_raw}
                above = above.parent
            if values - {""}:
                yield item

    def _may_be_cut_short(self) -> bool:
        """A workbook that is cut short does not open. Text does; only the row of the whole account vouches for it."""
        if self._totals or self._sheet.levels is not None:
            return False
        only = self._roots[0] if len(self._roots) == 1 else None
        if not (only and only.children and only.head.row_type == "ACCOUNT"):
            return True
        last = self._items[-1].head
        named = fields.analytics(self._schema)
        reaches_leaf = last.row_type == "PERIOD" or not named or last.group_field == named[-1]
        whole = normalize_account_code(only.code) == normalize_account_code(
            self._title.header.account_code_raw
        )
        return not (whole and reaches_leaf)


def _periods_over_analytics(items: Sequence[Item]) -> Iterator[Item]:
    for item in of_type(items, "PERIOD"):
        if item.children and item.children[0].head.row_type != "PERIOD":
            yield item
