"""Some analytics keep no balances: those of revenue, of costs and of cash flow.

The report does not say which. If most rows of one field under an account lack balances, the field keeps none;
if only one row does, someone has erased them.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from recognizer.table.account_codes import is_settlement
from recognizer.table.fields import is_unnamed
from recognizer.table.items import Item, has_balances

#: An account's row, and one grouping field under it (or one level, where the fields have no names).
_Tier = tuple[Item | None, str | int]


class TurnoversOnly:
    """The items of a linked tree that are right to show turnovers without balances."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._items = items

    def __contains__(self, item: Item) -> bool:
        head = item.head
        if head.row_type == "TOTAL":
            return bool(self._items) and self._items[0] in self
        settles = head.row_type in ("COUNTERPARTY", "CONTRACT") and is_settlement(head.account_code_raw or "")
        if head.row_type == "ACCOUNT" or settles:
            return False
        account, _ = tier = _tier(item)
        with_balances, unbalanced = (census[tier] for census in self._census)
        if unbalanced == 1 and account and not has_balances(account.head):
            # Nothing offsets this row to the account's zero balance.
            return False
        return not with_balances or unbalanced > with_balances

    @cached_property
    def _census(self) -> tuple[Counter[_Tier], Counter[_Tier]]:
        """By tier: the items that show balances, and those without any whose turnovers call for one."""
        with_balances, unbalanced = Counter[_Tier](), Counter[_Tier]()
        for item in self._items:
            if has_balances(item.head):
                with_balances[_tier(item)] += 1
            elif item.head.turnover_debit != item.head.turnover_credit:
                unbalanced[_tier(item)] += 1
        return with_balances, unbalanced


def _tier(item: Item) -> _Tier:
    account = item.parent
    while account and account.head.row_type != "ACCOUNT":
        account = account.parent
    field = item.head.group_field
    return account, field if field and not is_unnamed(field) else item.head.level
