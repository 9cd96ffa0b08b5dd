"""Depths where the file marks none: accounts nest by code, periods by date, and the rest by their sums."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from recognizer.table.account_codes import (
    could_be_sub_account,
    extends,
    fills_zeros,
    is_budget,
    is_off_balance,
)
from recognizer.table.dates import Dates, read_period
from recognizer.table.items import NOTHING, Item, add_up
from recognizer.table.roles import Roles
from recognizer.table.sum_levels import Clues, Levels, recover_levels
from recognizer.table.words import plain


def recover_tree(items: Sequence[Item], total: Item | None, roles: Roles, rounding: Decimal) -> Levels:
    things = [item for item in items if item.head.row_type != "PERIOD"]
    split = {item for item, after in pairwise(items) if after.head.row_type == "PERIOD"}
    clues = Clues(items[0].head.data_type, len(roles.fields), rounding, split)
    accounts = [] if roles.above_account else _account_positions(things, roles)
    depths = _account_depths(things, accounts, clues.data_type)
    tree = Levels([])
    for account, stop in pairwise([-1, *accounts, len(things)]):
        whole, top = (things[account], depths[things[account]] + 1) if account >= 0 else (total, 0)
        if run := things[account + 1 : stop]:
            levels = recover_levels(run, None if account < 0 and accounts else whole, clues)
            depths.update((item, top + depth) for item, depth in zip(run, levels.depths, strict=True))
            tree.doubt = tree.doubt or levels.doubt
            tree.regular &= levels.regular
    tree.depths = _with_periods(items, depths)
    return tree


def _account_positions(things: Sequence[Item], roles: Roles) -> list[int]:
    """A contract may be numbered like an account, but accounts come once each and in order."""
    positions: list[int] = []
    seen: set[str] = set()
    last = None
    for at, item in enumerate(things):
        code = item.code
        if not code or not roles.names_account(code) or (code in seen and roles.fields):
            continue
        if last is None:
            fits = at == 0 or "." in code
        elif roles.account is not None:
            fits = could_be_sub_account(code, last)
        else:
            fits = not roles.fields or "." in code or is_off_balance(code) or _follows(code, last)
        if fits:
            positions.append(at)
            seen.add(last := code)
    return positions


def _follows(code: str, last: str) -> bool:
    """Codes of one digit are those that a spreadsheet has robbed of a zero."""
    root = last.partition(".")[0]
    return len(code) <= max(len(root), 2) and (code.zfill(len(root)) > root or root == "000")


def _account_depths(things: Sequence[Item], positions: list[int], data_type: str) -> dict[Item, int]:
    accounts = [things[at] for at in positions]
    # Only a row with no analytics of its own can head other accounts without being their prefix.
    heads = {
        things[at]
        for index, (at, after) in enumerate(pairwise(positions))
        if after == at + 1 and _heads_zero_group(accounts, index, data_type)
    }
    depths: dict[Item, int] = {}
    path: list[Item] = []
    for account in accounts:
        code = account.code or ""
        while path and not (
            extends(code, path[-1].code or "")
            or (path[-1] in heads and fills_zeros(code, path[-1].code or ""))
        ):
            path.pop()
        depths[account] = len(path)
        path.append(account)
    return depths


def _heads_zero_group(accounts: Sequence[Item], index: int, data_type: str) -> bool:
    code = accounts[index].code or ""
    if is_budget(code):
        return True
    group = []
    for account in accounts[index + 1 : index + 101]:
        if not fills_zeros(account.code or "", code):
            break
        group.append(account.figures.get(data_type) or NOTHING)
    own = accounts[index].figures.get(data_type) or NOTHING
    levels = 2 if (accounts[index + 1].code or "").endswith("0") and code.endswith("00") else 1
    return bool(group) and add_up(group) in (own, add_up([own] * levels))


def _with_periods(items: Sequence[Item], depths: dict[Item, int]) -> list[int]:
    """A period row belongs to the row above it, or to the longer period above it that contains it."""
    result = []
    depth = -1
    path: list[Dates | None] = []
    for item in items:
        if item in depths:
            depth, path = depths[item], []
            result.append(depth)
            continue
        dates = read_period(plain(item.head.name).split(" за ")[-1], whole=True)
        while path and not _contains(path[-1], dates):
            path.pop()
        path.append(dates)
        result.append(depth + len(path))
    return result


def _contains(outer: Dates | None, inner: Dates | None) -> bool:
    if not (outer and inner and outer[0] and inner[0]):
        return False
    return outer != inner and outer[0] <= inner[0] and inner[1] <= outer[1]
