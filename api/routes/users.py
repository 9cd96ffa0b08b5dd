"""Users, their tokens, and the audit log."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field, with_config
from typing_extensions import TypedDict

from api.backend import Admin, Caller, Given, Label, Paged
from domain.model.access import Role, User, found
from domain.model.cards import AuditCard, Page, UserCard
from domain.usecases import users

router = APIRouter(tags=["users"])

Branches = Annotated[list[Label], Field(max_length=1000)]


class NewUser(BaseModel):
    email: Label
    role: Role
    branches: Branches = []


@with_config(ConfigDict(extra="forbid"))
class UserChanges(TypedDict, total=False):
    role: Role
    branches: Branches


class UserWithToken(UserCard):
    token: str = Field(description="Shown this once; only its hash is kept.")


def _with_token(user: User, token: str) -> UserWithToken:
    return UserWithToken(**dict(UserCard.model_validate(user)), token=token)


@router.get("/me")
async def get_me(user: Caller) -> UserCard:
    return UserCard.model_validate(user)


@router.get("/users")
async def list_users(_: Admin, backend: Given, window: Paged) -> Page[UserCard]:
    return await backend.reads.users(window)


@router.post("/users", status_code=201)
async def create_user(body: NewUser, admin: Admin, backend: Given) -> UserWithToken:
    return _with_token(*await users.create_user(backend.uow(), admin, body.email, body.role, body.branches))


@router.patch("/users/{id}")
async def update_user(id: UUID, body: UserChanges, admin: Admin, backend: Given) -> UserCard:
    return UserCard.model_validate(await users.update_user(backend.uow(), admin, id, body))


@router.post("/users/{id}/token", status_code=201)
async def issue_token(id: UUID, admin: Admin, backend: Given) -> UserWithToken:
    """The user's earlier token stops working."""
    return _with_token(*await users.issue_token(backend.uow(), admin, id))


@router.delete("/users/{id}/token", status_code=204)
async def revoke_token(id: UUID, admin: Admin, backend: Given) -> None:
    await users.revoke_token(backend.uow(), admin, id)


@router.get("/audit", tags=["audit"])
async def list_audit(
    user: Caller, backend: Given, window: Paged, object_id: UUID | None = None
) -> Page[AuditCard]:
    """Oldest first. A replacement is listed under both of its files, and a confirmation under its file too."""
    page = await backend.reads.audit(user, object_id, window)
    return found(page if page.total or object_id is None or user.sees_everything else None)
