"""The admin's settings of the reconciliation: the tolerance and the table of classes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from typing_extensions import TypedDict

from domain.model.access import Role, User
from domain.model.audit import Action, AuditRecord, Details
from domain.model.errors import Refused
from domain.model.findings import Wording
from domain.reconciliation.cards import ClassRule, ReconciliationSettings
from domain.reconciliation.classes import ClassRules, SettlementClass, canonical, standard_rules
from domain.reconciliation.group import Group
from domain.reconciliation.ports import Policy

NOT_AN_ACCOUNT = Wording(
    "INVALID_ACCOUNT",
    "«{account}» is not the code of a balance sheet account, such as 76.09.",
    "«{account}» не похоже на код балансового счёта, например 76.09.",
)
LISTED_TWICE = Wording(
    "ACCOUNT_LISTED_TWICE",
    "Account {account} is listed with two different classes.",
    "Для счёта {account} указаны два разных вида расчётов.",
)
NO_DEBT_ACCOUNTS = Wording(
    "NO_DEBT_ACCOUNTS",
    "This table leaves no account that holds debts, so nothing would be reconciled.",
    "В этой таблице не остаётся ни одного счёта с задолженностью: сверять будет нечего.",
)

_CODE = re.compile(r"(?!00)[0-9]{2,4}(\.\w{1,4}){0,3}")


class SettingsChanges(TypedDict, total=False):
    tolerance: Decimal
    # The whole table; None is the standard one.
    classes: list[ClassRule] | None


def require_account(text: str) -> str:
    """The code as the books spell it. A decimal comma, as the number pad types it, is a dot. Raises Refused."""
    code = canonical(text.replace(",", "."))
    if not _CODE.fullmatch(code):
        raise Refused(NOT_AN_ACCOUNT(account=text))
    return code


async def read_settings(group: Group) -> ReconciliationSettings:
    async with group.uow() as uow:
        return _shown(group, await uow.group.policy())


async def change_settings(group: Group, user: User, changes: SettingsChanges) -> ReconciliationSettings:
    """They apply to every period that is not signed. Raises Forbidden or Refused."""
    user.require(Role.ADMIN)
    async with group.uow() as uow:
        # A sign-off must read its reconciliation and its consolidation under the same settings.
        await uow.closes.lock(shared=True)
        await uow.group.lock(None)
        before = await uow.group.policy()
        policy = replace(before, tolerance=changes.get("tolerance", before.tolerance))
        if "classes" in changes:
            policy = replace(policy, rules=_rules(changes["classes"]))
        if not group.table_of(policy).debt_roots:
            raise Refused(NO_DEBT_ACCOUNTS())
        if policy != before:
            await uow.group.put_policy(policy)
            record = AuditRecord(
                Action.POLICY_UPDATE,
                user.audit_id,
                object_id=None,
                description="The reconciliation's settings were changed.",
                description_ru="Изменены настройки сверки.",
                created_at=uow.now(),
                before_value=Details.of("reconciliation_settings", _shown(group, before)),
                after_value=Details.of("reconciliation_settings", _shown(group, policy)),
            )
            await uow.audit.record(record)
            await uow.commit()
    return _shown(group, policy)


def _rules(listed: Sequence[ClassRule] | None) -> ClassRules | None:
    if listed is None:
        return None
    rules: dict[str, SettlementClass | None] = {}
    for rule in listed:
        code = require_account(rule.account)
        if rules.setdefault(code, rule.kind) != rule.kind:
            raise Refused(LISTED_TWICE(account=code))
    return None if rules == standard_rules() else rules


def _shown(group: Group, policy: Policy) -> ReconciliationSettings:
    rules = standard_rules() if policy.rules is None else policy.rules
    return ReconciliationSettings(
        tolerance=policy.tolerance,
        classes=[ClassRule(account=account, kind=rules[account]) for account in sorted(rules)],
        classes_are_standard=policy.rules is None,
        debt_accounts=sorted(group.table_of(policy).debt_roots),
    )
