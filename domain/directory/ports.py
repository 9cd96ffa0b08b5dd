"""The directory in Postgres."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol
from uuid import UUID

from domain.directory.chart_tables import ChartRule
from domain.directory.model import Account, Directory, LegalEntity, Link
from domain.directory.policy import Policy
from domain.directory.rates import Rate, Rates
from domain.kernel import ports as kernel
from domain.kernel.access import SYSTEM, User, hash_token


class Companies(Protocol):
    async def snapshot(self) -> Directory:
        """Cheap while the directory has not changed."""

    async def read(self) -> Directory:
        """As this transaction sees it, with its own edits. An editor must not call `snapshot`, which is shared."""

    async def hold_version(self) -> UUID:
        """The directory's version, which cannot change until this transaction ends."""

    async def begin_edit(self) -> None:
        """Wait for those who hold the version, keep other editors out, and move the version on."""

    async def get(self, entity_id: UUID, visible_to: User = SYSTEM) -> LegalEntity | None: ...

    async def entities(self, visible_to: User = SYSTEM) -> list[LegalEntity]:
        """By name."""

    async def by_inn(self, inn: str) -> LegalEntity | None: ...

    async def put(self, entity: LegalEntity) -> None: ...

    async def remove(self, entity: LegalEntity) -> bool:
        """With its links and the links to it. Returns False, and removes nothing, if it has a file."""

    async def put_link(self, link: Link) -> None: ...

    async def remove_link(self, link: Link) -> None: ...

    async def put_chart_table(self, name: str, rules: Sequence[ChartRule] | None) -> None:
        """None removes the installation's own."""

    async def accounts(self) -> list[Account]: ...

    async def put_accounts(self, accounts: Sequence[Account], rename: bool) -> int:
        """Returns how many were added or renamed. Accounts are never removed: entries point at them."""


class Policies(Protocol):
    @property
    def debt_roots(self) -> Collection[str] | None:
        """The only top-level accounts that hold debts, if the installation's settings name them."""

    async def lock(self) -> None:
        """Take it last."""

    async def get(self) -> Policy: ...

    async def put(self, policy: Policy) -> None: ...


class StoredRates(Protocol):
    async def lock(self) -> None:
        """Take it last."""

    async def all(self) -> Rates: ...

    async def put(self, rate: Rate) -> None: ...

    async def remove(self, rate: Rate) -> None: ...


class Users(Protocol):
    async def get(self, user_id: UUID) -> User | None: ...

    async def lock(self, email: str) -> User | None:
        """The user with this address, who need not exist. Keeps out all who would edit any user."""

    async def all(self) -> list[User]:
        """By address."""

    async def given_admin_tokens(self) -> set[str]:
        """The hashes of all that the settings have ever given to the first admin."""

    async def add_given_admin_token(self, token_hash: str) -> None: ...

    async def by_token_hash(self, token_hash: str) -> User | None: ...

    async def put(self, user: User) -> None: ...


@dataclass(frozen=True)
class Identity:
    """A person, on the word of the identity provider."""

    issuer: str
    subject: str
    verified_email: str | None
    until: datetime | None


class SignIns(Protocol):
    async def session(self, secret_hash: str) -> tuple[User, datetime] | None:
        """Its user and its end. None if the user's token is no longer the one that they had at its start."""

    async def add_session(self, secret_hash: str, user: User, ends_at: datetime) -> None:
        """Also forgets those that have ended."""

    async def remove_session(self, secret_hash: str) -> None: ...

    async def user_of(self, identity: Identity) -> User | None: ...

    async def link(self, user: User, identity: Identity) -> bool:
        """False if the identity has a user, or the user an identity at that issuer."""

    async def unlink(self, user_id: UUID) -> None: ...


@dataclass(frozen=True)
class Attempt:
    """One sign-in through the provider. The browser keeps its secret, so any API process can finish it."""

    secret: str

    @property
    def state(self) -> str:
        return hash_token(f"state {self.secret}")

    @property
    def nonce(self) -> str:
        return hash_token(f"nonce {self.secret}")

    @property
    def verifier(self) -> str:
        return hash_token(f"verifier {self.secret}")


class IdentityProvider(Protocol):
    """Each method may ask the provider, and raises Outage or Unauthenticated."""

    redirect_uri: str

    async def address_for(self, attempt: Attempt) -> str:
        """Where the browser goes to sign in."""

    async def redeem(self, attempt: Attempt, code: str) -> Identity:
        """The code that the browser has brought back. It works once, and only for its own attempt."""

    async def identify(self, access_token: str) -> Identity: ...


class UnitOfWork(kernel.UnitOfWork, Protocol):
    @property
    def directory(self) -> Companies: ...

    @property
    def policy(self) -> Policies: ...

    @property
    def rates(self) -> StoredRates: ...

    @property
    def users(self) -> Users: ...

    @property
    def sign_ins(self) -> SignIns: ...
