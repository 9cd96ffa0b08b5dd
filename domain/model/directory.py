"""The group's own companies and its chart of accounts: what mapping links rows to."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from typing import Self
from uuid import UUID, uuid5

from domain.model.names import normalize_name, valid_inn

_ACCOUNTS = UUID("5d0c1c0e-6f0b-4b55-9d0e-6b1c7a0a5c01")


@dataclass(frozen=True)
class LegalEntity:
    id: UUID
    name: str
    inn: str
    branch: str | None
    aliases: list[str]
    # Its first and last day in the group. Outside them it owes no report and is an outsider.
    member_from: date | None = None
    member_to: date | None = None

    def is_member_on(self, day: date) -> bool:
        return (self.member_from or date.min) <= day <= (self.member_to or date.max)

    def answers_to(self, name: str) -> bool:
        key = normalize_name(name)
        return bool(key) and any(key == normalize_name(own) for own in (self.name, *self.aliases))

    def formerly(self, name: str) -> Self:
        """Reports of earlier periods still carry a former name, so it stays as an alias."""
        known = self.answers_to(name) or not normalize_name(name)
        return self if known else replace(self, aliases=[*self.aliases, name])


@dataclass(frozen=True)
class Account:
    code: str
    name: str

    @property
    def id(self) -> UUID:
        """Derived from the code, so that importing a chart again relinks nothing."""
        return uuid5(_ACCOUNTS, self.code)


class Directory:
    """A snapshot, indexed for look-ups. `version` changes with every edit of the directory."""

    def __init__(self, version: UUID, entities: Iterable[LegalEntity], accounts: Iterable[Account]) -> None:
        self.version = version
        self.entities = {entity.id: entity for entity in entities}
        self._account_ids = {account.code.upper(): account.id for account in accounts}
        self._by_inn = {entity.inn: entity.id for entity in self.entities.values()}
        self._by_name: dict[str, set[UUID]] = {}
        self._by_key: dict[str, set[UUID]] = {}
        for entity in self.entities.values():
            self._by_name.setdefault(entity.name.strip(), set()).add(entity.id)
            for key in filter(None, map(normalize_name, (entity.name, *entity.aliases))):
                self._by_key.setdefault(key, set()).add(entity.id)

    def account_id(self, code: str) -> UUID | None:
        return self._account_ids.get(code.upper())

    def resolve(self, name: str | None, inn: str | None) -> UUID | None:
        """The one company meant: by INN, else exact name, else normalised name or alias. Never a guess."""
        if inn and (valid := valid_inn(inn)):
            return self._by_inn.get(valid)
        if not name:
            return None
        candidates = self._by_name.get(name.strip()) or self._by_key.get(normalize_name(name), set())
        return next(iter(candidates)) if len(candidates) == 1 else None
