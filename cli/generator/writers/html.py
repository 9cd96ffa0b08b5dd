"""HTML as 1C writes it: upper-case tags, a table for each title line, levels as padding in a style sheet."""

from html import escape

from cli.generator.grid import RULE_COLOUR, Cell, Grid, Style

_EMPTY = "<SPAN></SPAN>"


def write_html(grid: Grid, encoding: str) -> bytes:
    # A class is named for the first cell that looks so, and a tall row starts classes of its own.
    classes: dict[tuple[int, Style], str] = {}
    covered = grid.covered()
    top = next((index for index, row in enumerate(grid.rows) if len(row.cells) > 2), 0)
    opening = '<TABLE style="width:100%; height:0px; " CELLSPACING=0>\n'
    opening += "".join(f"<COL WIDTH={round(width * 7)}>\n" for width in grid.widths) + "<COL>\n"
    body = [opening]
    for index, row in enumerate(grid.rows):
        if 0 < index <= top:
            body.append("</TABLE>\n" + opening)
        kind = int(any(len(cell.text) > 40 for cell in row.cells))
        body.append(f"<TR CLASS=R{kind}" + (' STYLE="display:none">\n' if row.hidden else ">\n"))
        cells = {cell.column: cell for cell in row.cells}
        for column in range(len(grid.widths)):
            if cell := cells.get(column):
                body.append(_cell(cell, classes.setdefault((kind, cell.style), f"R{index}C{column}")))
            elif (index, column) not in covered:
                body.append(f"<TD>{_EMPTY}</TD>\n")
        body.append(f"<TD>{_EMPTY}</TD>\n<TD></TD>\n</TR>\n")
    rules = "".join(f"tr.R{kind} td.{name}{{ {_css(style)} }}\n" for (kind, style), name in classes.items())
    charset = {"utf-8-sig": "utf-8", "cp1251": "windows-1251"}.get(encoding, encoding)
    page = (
        '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.0 Transitional//EN">\n<HTML>\n<HEAD>\n'
        f'<META HTTP-EQUIV="Content-Type" CONTENT="text/html; CHARSET={charset}"/>\n<TITLE></TITLE>\n'
        f'<STYLE TYPE="text/css">\ntr.R0{{ height: 16px; }}\ntr.R1{{ height: 31px; }}\n{rules}'
        "table {table-layout: fixed; padding: 0; padding-left: 2px; border-collapse:collapse; }\n"
        "td { padding: 0; padding-left: 2px; overflow:hidden; vertical-align: bottom;}\n"
        f"</STYLE>\n</HEAD>\n<BODY>\n{''.join(body)}</TABLE>\n</BODY>\n</HTML>"
    )
    return page.replace("\n", "\r\n").encode(encoding, "xmlcharrefreplace")


def _cell(cell: Cell, name: str) -> str:
    spans = f" COLSPAN={cell.width}" if cell.width > 1 else ""
    spans += f" ROWSPAN={cell.height}" if cell.height > 1 else ""
    words = cell.text.lstrip(" ")
    text = "&nbsp;" * (len(cell.text) - len(words)) + escape(words, quote=False).replace("\n", "<BR>")
    if text and cell.style.bold and cell.style.align == "left":
        text = f'<SPAN STYLE="white-space:nowrap;max-width:0px;">{text}</SPAN>'
    return f'<TD CLASS="{name}"{spans}>{text or _EMPTY}</TD>\n'


def _css(style: Style) -> str:
    rules = [f"font-family: Arial; font-size: {style.size}pt; color: #{style.colour}; vertical-align: top;"]
    if style.bold:
        rules.append("font-weight: bold;")
    if style.fill:
        rules.append(f"background-color: #{style.fill};")
    if style.align != "left":
        rules.append(f"text-align: {style.align};")
    if style.indent:
        rules.append(f"padding-left: {2 + 3 * style.indent}px;")
    if style.ruled:
        rules += [f"border-{side}: #{RULE_COLOUR} 1px solid;" for side in ("left", "top", "bottom", "right")]
    return " ".join(rules)
