"""Workbooks as 1C writes them: a one-cell dimension, no document properties, `true` for 1, BOMs.

No library writes these habits, which are the point, so the XML is spelled out.
"""

import re
from collections import defaultdict
from itertools import count
from xml.sax.saxutils import escape, quoteattr

from xlsxwriter.utility import xl_col_to_name

from cli.generator.grid import GENERAL, RULE_COLOUR, Cell, Grid, Style
from cli.generator.writers.archive import pack

_PROLOGUE = '\ufeff<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_NAMESPACES = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main" xmlns:r="{_RELATIONS}"'
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f]")
_FIRST_OWN_FORMAT = 164


def write_xlsx(grids: list[Grid], *, inline_strings: bool, capital_parts: bool) -> bytes:
    styles: dict[Style, int] = defaultdict(count(1).__next__)
    strings: dict[str, int] | None = None if inline_strings else defaultdict(count().__next__)
    # The parts that the workbook refers to: (kind, path, XML).
    parts = [
        ("worksheet", f"worksheets/sheet{number}.xml", _sheet(grid, styles, strings))
        for number, grid in enumerate(grids, 1)
    ]
    parts.append(("styles", "styles.xml", _styles([Style(size=10), *styles])))
    if strings is not None:
        items = "".join(f"<si>{_text(text)}</si>" for text in strings)
        parts.append(("sharedStrings", "sharedStrings.xml", f"<sst {_NAMESPACES}>{items}</sst>"))
    files = {
        "[Content_Types].xml": _content_types(
            [("sheet.main", "workbook.xml"), *(part[:2] for part in parts)]
        ),
        "_rels/.rels": _relations([("officeDocument", "xl/workbook.xml")]),
        "xl/workbook.xml": _workbook(grids),
        "xl/_rels/workbook.xml.rels": _relations([part[:2] for part in parts]),
    }
    for _, path, xml in parts:
        files["xl/" + (path.replace("shared", "Shared") if capital_parts else path)] = xml
    return pack({name: _PROLOGUE + xml for name, xml in files.items()})


def _text(text: str) -> str:
    escaped = _CONTROL.sub(lambda match: f"_x{ord(match[0]):04X}_", escape(text))
    return f'<t xml:space="preserve">{escaped}</t>'


def _sheet(grid: Grid, styles: dict[Style, int], strings: dict[str, int] | None) -> str:
    letters = [xl_col_to_name(column) for column in range(len(grid.widths))]
    covered: dict[int, list[Cell]] = defaultdict(list)
    for (index, column), style in grid.covered().items():
        covered[index + 1].append(Cell(column, "", style))
    rows, merged = [], []
    for number, row in enumerate(grid.rows, 1):
        rows.append(
            f'<row r="{number}"'
            + (f' ht="{row.height}" customHeight="true"' if row.height else "")
            + (' hidden="true"' if row.hidden else "")
            + (f' outlineLevel="{row.level}">' if row.level else ">")
        )
        for cell in sorted(row.cells + covered.get(number, [])):
            address = f"{letters[cell.column]}{number}"
            start = f'<c r="{address}" s="{styles[cell.style]}"'
            if cell.number is not None:
                rows.append(f'{start} t="n"><v>{cell.binary():.17g}</v></c>')
            elif not cell.text:
                rows.append(f"{start}/>")
            elif strings is None:
                rows.append(f'{start} t="inlineStr"><is>{_text(cell.text)}</is></c>')
            else:
                rows.append(f'{start} t="s"><v>{strings[cell.text]}</v></c>')
            if cell.width > 1 or cell.height > 1:
                corner = f"{letters[cell.column + cell.width - 1]}{number + cell.height - 1}"
                merged.append(f'<mergeCell ref="{address}:{corner}"/>')
        rows.append("</row>\n")
    widths = "".join(
        f'<col min="{number}" max="{number}" width="{width}" customWidth="true"/>'
        for number, width in enumerate(grid.widths, 1)
    )
    orientation = "landscape" if grid.landscape else "portrait"
    return (
        f'<worksheet {_NAMESPACES}><sheetPr><outlinePr summaryBelow="false" summaryRight="false"/>'
        '<pageSetUpPr autoPageBreaks="false" fitToPage="true"/></sheetPr>'
        f'<dimension ref="{letters[-1]}{len(grid.rows)}"/>'
        f"<cols>{widths}</cols><sheetData>\n{''.join(rows)}</sheetData>"
        + (f'<mergeCells count="{len(merged)}">{"".join(merged)}</mergeCells>' if merged else "")
        + '<pageMargins left="0.39" right="0.39" top="0.39" bottom="0.39" header="0" footer="0"/>'
        f'<pageSetup paperSize="9" fitToHeight="0" orientation="{orientation}"/>'
        "</worksheet>"
    )


def _styles(styles: list[Style]) -> str:
    formats = list(dict.fromkeys(style.number_format for style in styles if style.number_format != GENERAL))
    ids = {pattern: number for number, pattern in enumerate(formats, _FIRST_OWN_FORMAT)}
    patterns = [f'<numFmt numFmtId="{ids[code]}" formatCode={quoteattr(code)}/>' for code in formats]
    fonts = [
        f'<font><name val="Arial"/><b val="{str(style.bold).lower()}"/>'
        f'<color rgb="{style.colour}"/><sz val="{style.size}"/></font>'
        for style in styles
    ]
    colours = list(dict.fromkeys(style.fill for style in styles if style.fill))
    fills = [f'<fill><patternFill patternType="{kind}"/></fill>' for kind in ("none", "gray125")]
    fills += [
        f'<fill><patternFill patternType="solid"><fgColor rgb="{colour}"/></patternFill></fill>'
        for colour in colours
    ]
    sides = "".join(
        f'<{side} style="thin"><color rgb="{RULE_COLOUR}"/></{side}>'
        for side in ("left", "right", "top", "bottom")
    )
    looks = [
        f'<xf numFmtId="{ids.get(style.number_format, 0)}" fontId="{index}" borderId="{int(style.ruled)}" '
        f'fillId="{colours.index(style.fill) + 2 if style.fill else 0}" xfId="0" applyAlignment="true">'
        f'<alignment horizontal="{style.align}" vertical="top" wrapText="{str(style.wrap).lower()}"'
        + (f' indent="{style.indent}"/></xf>' if style.indent else "/></xf>")
        for index, style in enumerate(styles)
    ]
    sections = {
        "numFmts": patterns,
        "fonts": fonts,
        "fills": fills,
        "borders": ["<border/>", f"<border>{sides}</border>"],
        "cellStyleXfs": ['<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>'],
        "cellXfs": looks,
        "cellStyles": ['<cellStyle name="Normal" xfId="0" builtinId="0"/>'],
    }
    body = "".join(f'<{tag} count="{len(items)}">{"".join(items)}</{tag}>' for tag, items in sections.items())
    return f"<styleSheet {_NAMESPACES}>{body}</styleSheet>"


def _workbook(grids: list[Grid]) -> str:
    sheets = titles = ""
    for index, grid in enumerate(grids):
        name = grid.name or ""
        sheets += f'<sheet name={quoteattr(name)} sheetId="{index + 1}" r:id="rId{index + 1}"/>'
        if grid.repeated:
            quoted = escape(name.replace("'", "''"))
            titles += (
                f'<definedName name="_xlnm.Print_Titles" localSheetId="{index}">'
                f"'{quoted}'!${grid.repeated.start + 1}:${grid.repeated.stop}</definedName>"
            )
    names = f"<definedNames>{titles}</definedNames>" if titles else ""
    return f'<workbook {_NAMESPACES}><sheets>{sheets}</sheets>{names}<calcPr refMode="R1C1"/></workbook>'


def _relations(targets: list[tuple[str, str]]) -> str:
    items = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{path}"/>'
        for number, (kind, path) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{items}</Relationships>'


def _content_types(parts: list[tuple[str, str]]) -> str:
    items = "".join(
        f'<Override PartName="/xl/{path}" '
        f'ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>'
        for kind, path in parts
    )
    return (
        f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{items}</Types>'
    )
