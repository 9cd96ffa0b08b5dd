"""The admin's settings of the reconciliation: the tolerance, the table of classes, and what a signature asks."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

from domain.directory.classes import ClassRules, ClassTable, SettlementClass, standard_rules
from domain.directory.policy import Policy
from domain.kernel.access import Role, User
from domain.kernel.accounts import require_account
from domain.kernel.audit import Action, Details, deed
from domain.kernel.entered import EnteredAmount
from domain.kernel.errors import Refused
from domain.kernel.findings import Wording
from domain.reconciliation.ports import UnitOfWork
from domain.reconciliation.views import ClassRule, ReconciliationSettings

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
_CHANGED = Wording(
    Action.POLICY_UPDATE, "The reconciliation's settings were changed.", "Изменены настройки сверки."
)


MAX_CLASS_RULES = 1000


@with_config(ConfigDict(extra="forbid"))
class SettingsChanges(TypedDict, total=False):
    tolerance: Annotated[EnteredAmount, Field(ge=0)]
    materiality: Annotated[EnteredAmount, Field(ge=0)]
    second_person: bool
    deferred_tax_percent: Annotated[EnteredAmount, Field(ge=0, le=100)]
    classes: Annotated[list[ClassRule], Field(max_length=MAX_CLASS_RULES)] | None


async def read_settings(uow: UnitOfWork) -> ReconciliationSettings:
    return _shown(uow, await uow.policy.get())


async def change_settings(uow: UnitOfWork, user: User, changes: SettingsChanges) -> ReconciliationSettings:
    """They apply to every period that is not signed. Raises Forbidden or Refused."""
    user.require(Role.ADMIN)
    async with uow:
        # A sign-off must read its reconciliation and its consolidation under the same settings.
        await uow.closes.lock(shared=True)
        await uow.policy.lock()
        before = await uow.policy.get()
        plain: dict[str, Any] = {name: value for name, value in changes.items() if name != "classes"}
        policy = replace(before, **plain)
        if "classes" in changes:
            policy = replace(policy, rules=_rules(changes["classes"]))
        if not ClassTable(policy.rules, uow.policy.debt_roots).debt_roots:
            raise Refused(NO_DEBT_ACCOUNTS())
        if policy != before:
            await uow.policy.put(policy)
            was, now = (Details.of("reconciliation_settings", _shown(uow, each)) for each in (before, policy))
            await uow.audit.record(deed(_CHANGED(), user, uow.now(), before=was, after=now))
            await uow.commit()
    return _shown(uow, policy)


def _rules(listed: Sequence[ClassRule] | None) -> ClassRules | None:
    if listed is None:
        return None
    rules: dict[str, SettlementClass | None] = {}
    for rule in listed:
        code = require_account(rule.account)
        if rules.setdefault(code, rule.kind) != rule.kind:
            raise Refused(LISTED_TWICE(account=code))
    return None if rules == standard_rules() else rules


def _shown(uow: UnitOfWork, policy: Policy) -> ReconciliationSettings:
    rules = standard_rules() if policy.rules is None else policy.rules
    return ReconciliationSettings(
        **vars(policy),
        classes=[ClassRule(account=account, kind=rules[account]) for account in sorted(rules)],
        classes_are_standard=policy.rules is None,
        debt_accounts=sorted(ClassTable(policy.rules, uow.policy.debt_roots).debt_roots),
    )
