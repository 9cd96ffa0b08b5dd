"""Chooses the tree: by outline levels, indents or leading spaces where they add up, else by the sums."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from recognizer.sheet import Sheet
from recognizer.table.arithmetic import Arithmetic, Violation
from recognizer.table.columns import Columns
from recognizer.table.items import Item, link
from recognizer.table.roles import Roles

# A workbook's outline stops here; rows that lie deeper differ by their indent alone.
_DEEPEST_OUTLINE = 7


@dataclass(slots=True)
class Tree:
    violations: list[Violation]
    #: A row that the sums would also allow in another place.
    doubt: Item | None = None
    #: Whether the file's own levels or indents gave the tree.
    marked: bool = True
    #: For a tree from the sums, whether all its leaves are equally deep.
    regular: bool = True


def build_tree(
    sheet: Sheet,
    columns: Columns,
    items: Sequence[Item],
    totals: Sequence[Item],
    roles: Roles,
    rounding: Decimal,
) -> Tree:
    """Link the items, give them their roles, and check the result."""

    def arrange(depths: Sequence[float]) -> list[Violation]:
        link(items, depths)
        roles.assign(items)
        return list(Arithmetic(items, totals, rounding).in_tree())

    def settled(violations: list[Violation], doubt: Item | None = None) -> Tree:
        violations += Arithmetic(items, totals, rounding).in_rows()
        return Tree(sorted(violations, key=lambda violation: violation.row.row_number), doubt)

    if not items:
        return settled(arrange([]))
    trusted = None
    for depths in _marked_depths(sheet, columns, items):
        if not arrange(depths):
            return settled([])
        # A stray space or indent on a few rows is no hierarchy.
        if trusted is None and 4 * depths.count(min(depths)) <= 3 * len(depths):
            trusted = depths
    from recognizer.table.sum_tree import recover_tree

    recovered = recover_tree(items, totals[-1] if totals else None, roles, rounding)
    if trusted is None or (recovered.regular and not recovered.doubt):
        violations = arrange(recovered.depths)
        if trusted is None or not violations:
            return replace(settled(violations, recovered.doubt), marked=False, regular=recovered.regular)
    return settled(arrange(trusted))


def _marked_depths(sheet: Sheet, columns: Columns, items: Sequence[Item]) -> Iterator[Sequence[float]]:
    """Each different thing that the file says about depth, the most reliable first."""
    offered: list[Sequence[float]] = []
    for depths in _marks(sheet, columns, [item.head.row_number - 1 for item in items]):
        if min(depths) != max(depths) and depths not in offered:
            offered.append(depths)
            yield depths


def _marks(sheet: Sheet, columns: Columns, indexes: list[int]) -> Iterator[Sequence[float]]:
    levels, indents = sheet.levels, sheet.indents
    if levels:
        outline = [levels[index] for index in indexes]
        if indents and max(outline) >= _DEEPEST_OUTLINE:
            yield [
                level + indents[index] / 1e4 * (level >= _DEEPEST_OUTLINE)
                for level, index in zip(outline, indexes, strict=True)
            ]
        yield outline
    if indents:
        yield [indents[index] for index in indexes]
    labels = [sheet.cell(index, columns.label) for index in indexes]
    yield [len(label) - len(label.lstrip()) if isinstance(label, str) else 0 for label in labels]
    if columns.grouped:
        yield [max((at for at in columns.grouped if sheet.text(index, at)), default=0) for index in indexes]
