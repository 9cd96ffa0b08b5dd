"""Users and their tokens."""

from uuid import UUID

from pydantic import BaseModel, Field

from api.backend import Admin, Caller, Given, Paged, Snapshot
from api.routes.router import Router
from domain.directory import users
from domain.directory.users import Branches, UserChanges
from domain.directory.views import UserView
from domain.kernel.access import Role, User
from domain.kernel.entered import Label
from domain.kernel.paging import Page, page_shown
from domain.kernel.periods import Moment

router = Router(tags=["users"])


class NewUser(BaseModel):
    email: Label
    role: Role
    branches: Branches = []
    all_branches: bool = Field(default=False, description="A viewer with this is an auditor.")
    token_expires_at: Moment | None = None
    may_sign: bool = Field(default=False, description="For a user who sees the whole group.")


class NewToken(BaseModel):
    token_expires_at: Moment | None = None


class UserWithToken(UserView):
    token: str = Field(description="Shown this once; only its hash is kept.")


def _with_token(user: User, token: str) -> UserWithToken:
    return UserWithToken(**dict(UserView.model_validate(user)), token=token)


@router.get("/me")
async def get_me(user: Caller) -> UserView:
    return UserView.model_validate(user)


@router.get("/users")
async def list_users(_: Admin, uow: Snapshot, window: Paged) -> Page[UserView]:
    return page_shown(await uow.users.all(), window, UserView.model_validate)


@router.post("/users", status_code=201)
async def create_user(body: NewUser, admin: Admin, backend: Given) -> UserWithToken:
    return _with_token(*await users.create_user(backend.uow(), admin, **dict(body)))


@router.patch("/users/{id}")
async def update_user(id: UUID, body: UserChanges, admin: Admin, backend: Given) -> UserView:
    """A lower role or a narrower sight takes `may_sign` away, unless the request keeps it."""
    return UserView.model_validate(await users.update_user(backend.uow(), admin, id, body))


@router.post("/users/{id}/token", status_code=201)
async def issue_token(id: UUID, admin: Admin, backend: Given, body: NewToken | None = None) -> UserWithToken:
    """The user's earlier token stops working."""
    expires_at = body.token_expires_at if body else None
    return _with_token(*await users.issue_token(backend.uow(), admin, id, expires_at))


@router.delete("/users/{id}/token", status_code=204)
async def revoke_token(id: UUID, admin: Admin, backend: Given) -> None:
    await users.revoke_token(backend.uow(), admin, id)
