"""Users and their tokens. `by` is None for an operator at the command line."""

import re
from dataclasses import replace
from typing import TypedDict
from uuid import UUID, uuid4

from domain.model.access import Role, User, found, hash_token, new_token
from domain.model.audit import Action, AuditRecord, UserState
from domain.model.errors import Conflict, Refused, Unauthenticated
from domain.model.findings import Wording
from domain.ports.records import UnitOfWork

FIRST_ADMIN = "admin@localhost"

NO_TOKEN = Wording(
    "UNAUTHENTICATED",
    "Send a valid token in the header «Authorization: Bearer».",
    "Нужен действующий токен в заголовке «Authorization: Bearer».",
)
BAD_EMAIL = Wording(
    "INVALID_EMAIL", "«{email}» is not an e-mail address.", "«{email}» не адрес электронной почты."
)
EMAIL_TAKEN = Wording("DUPLICATE_EMAIL", "There is already a user {email}.", "Пользователь {email} уже есть.")


class UserChanges(TypedDict, total=False):
    role: Role
    branches: list[str]


async def authenticate(uow: UnitOfWork, token: str | None) -> User:
    """Raises Unauthenticated."""
    if token:
        async with uow:
            if user := await uow.users.by_token_hash(hash_token(token)):
                return user
    raise Unauthenticated(NO_TOKEN())


async def create_user(
    uow: UnitOfWork, by: User | None, email: str, role: Role, branches: list[str]
) -> tuple[User, str]:
    """Returns the user and their token, of which only a hash is kept."""
    if by:
        by.require(Role.ADMIN)
    email, token = email.strip().lower(), new_token()
    if not re.fullmatch(r"[^@\s]+@[^@\s]+", email):
        raise Refused(BAD_EMAIL(email=email))
    user = User(uuid4(), email, role, branches, hash_token(token))
    async with uow:
        if await uow.users.lock(email):
            raise Conflict(EMAIL_TAKEN(email=email))
        await _store(uow, by, None, user, f"Added {email}.")
    return user, token


async def update_user(uow: UnitOfWork, by: User, user_id: UUID, changes: UserChanges) -> User:
    async with uow:
        user = await _lock(uow, by, user_id)
        return await _store(uow, by, user, replace(user, **changes), f"Changed the access of {user.email}.")


async def issue_token(uow: UnitOfWork, by: User | None, who: UUID | str) -> tuple[User, str]:
    """The user's earlier token stops working at once."""
    token = new_token()
    async with uow:
        user = await _lock(uow, by, who)
        renewed = replace(user, token_hash=hash_token(token))
        return await _store(uow, by, user, renewed, f"Issued a new token to {user.email}."), token


async def revoke_token(uow: UnitOfWork, by: User | None, who: UUID | str) -> None:
    async with uow:
        user = await _lock(uow, by, who)
        await _store(uow, by, user, replace(user, token_hash=None), f"Revoked the token of {user.email}.")


async def ensure_admin(uow: UnitOfWork, token: str) -> None:
    """Make `token` an admin's: the way into a new installation."""
    async with uow:
        was = await uow.users.lock(FIRST_ADMIN)
        admin = User(was.id if was else uuid4(), FIRST_ADMIN, Role.ADMIN, [], hash_token(token))
        await _store(uow, None, was, admin, f"Set the token of {FIRST_ADMIN} from the settings.")


async def _lock(uow: UnitOfWork, by: User | None, who: UUID | str) -> User:
    if by:
        by.require(Role.ADMIN)
    email = found(await uow.users.get(who)).email if isinstance(who, UUID) else who.strip().lower()
    return found(await uow.users.lock(email))


async def _store(uow: UnitOfWork, by: User | None, was: User | None, user: User, description: str) -> User:
    if user != was:
        await uow.users.put(user)
        await uow.audit.record(
            AuditRecord(
                Action.USER_UPDATE if was else Action.USER_CREATE,
                by.id if by else None,
                user.id,
                description,
                uow.now(),
                before_value=UserState.model_validate(was) if was else None,
                after_value=UserState.model_validate(user),
            )
        )
        await uow.commit()
    return user
