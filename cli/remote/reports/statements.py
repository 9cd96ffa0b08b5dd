"""A balance sheet and a P&L in the terminal."""

import textwrap
from collections.abc import Iterator, Sequence
from datetime import date

from cli.remote.reports.printed import Item, PrintedReport
from domain.consolidation.views import GroupStatements
from domain.statements.forms import Heading, heading_of, with_sections
from domain.statements.views import CompanyStatements, Comparative, StatementLine, Statements

_SECTIONS = {"1600": "ASSETS", "1700": "EQUITY AND LIABILITIES"}
_TEXT_WIDTH = 100


def printed_statements(answer: Item, *, of_group: bool) -> PrintedReport:
    if of_group:
        group = GroupStatements.model_validate(answer)
        heading = Heading("The group", group.period_end, None, group.currency, group.is_signed)
        text = list(statements_text(group, heading))
    else:
        company = CompanyStatements.model_validate(answer)
        text = list(statements_text(company, heading_of(company)))
    return PrintedReport(text[0], answer, {}, text=text)


def statements_text(statements: Statements, heading: Heading) -> Iterator[str]:
    """Lines with nothing on them are left out, and so are comparatives of which nothing is known."""
    day = heading.period_end
    yield heading.name + (f", INN {heading.inn}" if heading.inn else "")
    state = "Signed. " if heading.is_signed else ""
    yield f"{state}In {heading.currency or 'roubles'}. Management reporting on РСБУ figures, not for filing."
    yield from _form("Balance sheet", day, statements.balance_sheet)
    yield from _form("Profit and loss, the year to date", day, statements.profit_and_loss)
    if any(line.amount is None for line in statements.lines.values()):
        yield from (
            "",
            "~ is a provisional figure, and ? one that is not known. Each waits for the notes beside it.",
        )
    elif statements.findings:
        yield ""
    for number, each in enumerate(statements.findings, 1):
        note = f"[{number}] {each.code}{' (waived)' if each.is_waived else ''}: {each.message}"
        yield from textwrap.wrap(note, _TEXT_WIDTH, subsequent_indent="    ")


def _form(title: str, day: date, lines: Sequence[StatementLine]) -> Iterator[str]:
    earlier = [
        at
        for at in range(len(lines[0].comparatives))
        if any(line.comparatives[at].amount is not None for line in lines)
    ]
    rows = [[title, str(day), *(str(lines[0].comparatives[at].period_end) for at in earlier), ""]]
    for sections, line in with_sections(lines):
        rows += [[_SECTIONS[each], *[""] * (len(earlier) + 2)] for each in sections if each in _SECTIONS]
        comparatives = [line.comparatives[at] for at in earlier]
        if line.is_total or line.amount != 0 or any(each.amount or each.provisional for each in comparatives):
            code = line.code if line.code.isdigit() else ""
            name = f"{code:<4} {'' if line.is_total else '  '}{line.name_en}"
            notes = "".join(f"[{at + 1}]" for at in line.waits_for)
            rows.append([name, _shown(line), *map(_shown, comparatives), notes])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield ""
    for at, (name, *amounts, notes) in enumerate(rows):
        cells = [amount.rjust(width) for amount, width in zip(amounts, widths[1:], strict=False)]
        yield "  ".join((name.ljust(max(widths[0], 46)), *cells, notes)).rstrip()
        if at == 0:
            yield "-" * (max(widths[0], 46) + sum(width + 2 for width in widths[1:-1]))


def _shown(figure: StatementLine | Comparative) -> str:
    if figure.amount is not None:
        return f"{figure.amount + 0:,.2f}"
    return "?" if figure.provisional is None else f"~{figure.provisional + 0:,.2f}"
