"""What readers are shown of the directory."""

from datetime import date, datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, Field

from domain.kernel.access import Role
from domain.kernel.findings import Wording
from domain.kernel.views import View

UNKNOWN_ENTITY = Wording(
    "UNKNOWN_LEGAL_ENTITY", "No legal entity has the INN «{inn}».", "Нет организации с ИНН «{inn}»."
)


class EntityView(View):
    name: str
    inn: str
    branch: str | None
    aliases: list[str]
    member_from: date | None = None
    member_to: date | None = None
    country: str = Field(default="RU", description="An ISO code. `inn` is this country's tax number.")
    currency: str = Field(default="RUB", description="An ISO code: that of its books.")
    divisions: list[str] = Field(
        default=[], description="Those that keep separate books, the head office included."
    )
    renamed_divisions: dict[str, str] = Field(
        default={}, description="Each name that a division was given later, with the one that it had first."
    )
    chart: str | None = Field(
        default=None,
        description="The table that maps its chart of accounts, or RU for none. Null: its country's.",
    )


class LinkView(View):
    legal_entity_id: UUID = Field(description="In whose books it holds.")
    name: str
    counterparty_id: UUID | None = Field(description="Null means an outsider.")


class NameView(BaseModel, from_attributes=True):
    kind: Literal["ALIAS", "LINK"]
    name: str
    legal_entity_id: UUID = Field(description="The company that has the alias, or whose books have the link.")
    counterparty_id: UUID | None = Field(description="Whom the name means; null for an outsider.")
    link_id: UUID | None


class AccountView(View):
    code: str
    name: str


class UserView(View):
    email: str
    role: Role
    branches: list[str]
    has_token: bool
    all_branches: bool = Field(default=False, description="Sees the whole group, whatever the role.")
    token_expires_at: datetime | None = None
    may_sign: bool = Field(default=False, description="Signs, reopens and waives, whatever the role.")
