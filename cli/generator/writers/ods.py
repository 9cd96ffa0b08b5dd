"""OpenDocument spreadsheets: levels are nested row groups, and runs of empty cells are counted."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, groupby
from xml.sax.saxutils import escape, quoteattr

from cli.generator.grid import GENERAL, RULE_COLOUR, Cell, Grid, Style
from cli.generator.writers.archive import pack

_MEDIA_TYPE = "application/vnd.oasis.opendocument.spreadsheet"
_URN = "urn:oasis:names:tc:opendocument:xmlns"
_NAMESPACES = (
    " ".join(f'xmlns:{name}="{_URN}:{name}:1.0"' for name in ("office", "style", "table", "text"))
    + f' xmlns:number="{_URN}:datastyle:1.0" xmlns:fo="{_URN}:xsl-fo-compatible:1.0"'
)
_PROLOGUE = '<?xml version="1.0" encoding="UTF-8"?>\n'
_MANIFEST = (
    f'{_PROLOGUE}<manifest:manifest xmlns:manifest="{_URN}:manifest:1.0" manifest:version="1.2">'
    f'<manifest:file-entry manifest:full-path="/" manifest:media-type="{_MEDIA_TYPE}"/>'
    '<manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/>'
    "</manifest:manifest>"
)
_ALIGNMENTS = {"left": "start", "center": "center", "right": "end"}
_SPACES = re.compile("^ +| {2,}")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f]")


def write_ods(grids: list[Grid]) -> bytes:
    styles: dict[Style, int] = defaultdict(count(1).__next__)
    tables = "".join(part for grid in grids for part in _table(grid, styles))
    looks = [_style(style, number) for style, number in styles.items()]
    looks += [
        f'<style:style style:name="co{width}" style:family="table-column">'
        f'<style:table-column-properties style:column-width="{width * 0.19:.3f}cm"/></style:style>'
        for width in sorted({float(width) for grid in grids for width in grid.widths})
    ]
    content = (
        f'{_PROLOGUE}<office:document-content {_NAMESPACES} office:version="1.2">'
        f"<office:automatic-styles>{''.join(looks)}</office:automatic-styles>"
        f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
        "</office:document-content>"
    )
    return pack({"mimetype": _MEDIA_TYPE, "META-INF/manifest.xml": _MANIFEST, "content.xml": content})


def _table(grid: Grid, styles: dict[Style, int]) -> Iterator[str]:
    yield f"<table:table table:name={quoteattr(grid.name or '')}>"
    yield from (f'<table:table-column table:style-name="co{float(width)}"/>' for width in grid.widths)
    covered = grid.covered()
    level = 0
    for index, row in enumerate(grid.rows):
        yield "<table:table-row-group>" * (row.level - level)
        yield "</table:table-row-group>" * (level - row.level)
        level = row.level
        yield '<table:table-row table:visibility="collapse">' if row.hidden else "<table:table-row>"
        cells = ["table:covered-" if (index, at) in covered else "table:" for at in range(len(grid.widths))]
        cells = [f"<{prefix}table-cell/>" for prefix in cells]
        for cell in row.cells:
            cells[cell.column] = _cell(cell, styles[cell.style])
        for xml, run in groupby(cells):
            times = len(list(run))
            yield (
                xml.replace("-cell", f'-cell table:number-columns-repeated="{times}"', 1)
                if times > 1
                else xml
            )
        yield "</table:table-row>"
    yield "</table:table-row-group>" * level + "</table:table>"


def _cell(cell: Cell, style: int) -> str:
    start = f'<table:table-cell table:style-name="ce{style}"'
    if cell.width > 1 or cell.height > 1:
        start += f' table:number-columns-spanned="{cell.width}" table:number-rows-spanned="{cell.height}"'
    if not cell.text:
        return f"{start}/>"
    value = '"string"' if cell.number is None else f'"float" office:value="{cell.binary()!r}"'
    lines = escape(_CONTROL.sub("", cell.text)).split("\n")
    paragraphs = "".join(f"<text:p>{_SPACES.sub(_counted, line)}</text:p>" for line in lines)
    return f"{start} office:value-type={value}>{paragraphs}</table:table-cell>"


def _counted(spaces: re.Match[str]) -> str:
    return f'<text:s text:c="{len(spaces[0])}"/>'


def _style(style: Style, number: int) -> str:
    data_style = "" if style.number_format == GENERAL else _number_style(style.number_format, number)
    return (
        f'{data_style}<style:style style:name="ce{number}" style:family="table-cell"'
        + (f' style:data-style-name="N{number}"' if data_style else "")
        + '><style:table-cell-properties style:vertical-align="top"'
        + (' fo:wrap-option="wrap"' if style.wrap else "")
        + (f' fo:border="0.5pt solid #{RULE_COLOUR}"' if style.ruled else "")
        + f'/><style:paragraph-properties fo:text-align="{_ALIGNMENTS[style.align]}"'
        f' fo:margin-left="{style.indent * 0.25}cm"/><style:text-properties fo:font-size="{style.size}pt"'
        f' fo:font-weight="{"bold" if style.bold else "normal"}"/></style:style>'
    )


def _number_style(pattern: str, number: int) -> str:
    digits, _, suffix = pattern.rstrip('"').partition('"')
    whole, _, fraction = digits.partition(".")
    return (
        f'<number:number-style style:name="N{number}"><number:number number:decimal-places="{len(fraction)}"'
        f' number:min-integer-digits="{whole.count("0")}" number:grouping="{str("," in whole).lower()}"/>'
        + (f"<number:text>{suffix}</number:text>" if suffix else "")
        + "</number:number-style>"
    )
