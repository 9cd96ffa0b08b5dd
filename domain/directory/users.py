"""Users and their tokens. `by` is `SYSTEM` for an operator at the command line."""

import re
from dataclasses import replace
from datetime import datetime
from typing import Annotated
from uuid import UUID, uuid4

from pydantic import BaseModel, ConfigDict, Field, with_config
from typing_extensions import TypedDict

from domain.directory.ports import UnitOfWork
from domain.kernel.access import SYSTEM, Role, User, found, hash_token, new_token
from domain.kernel.audit import Action, deed
from domain.kernel.entered import Label
from domain.kernel.errors import Conflict, Refused
from domain.kernel.findings import Wording
from domain.kernel.periods import YEARS, Moment

FIRST_ADMIN = "admin@localhost"

EXPIRY_PASSED = Wording(
    "INVALID_EXPIRY",
    "The token's expiry must be in the future.",
    "Срок действия токена должен быть в будущем.",
)
EXPIRY_TOO_FAR = Wording(
    EXPIRY_PASSED.code,
    "The token's expiry must be in {year} at the latest. For no expiry, give none.",
    "Срок действия токена должен быть не позже {year} года. Для бессрочного токена не указывайте срок.",
)
BAD_EMAIL = Wording(
    "INVALID_EMAIL", "«{email}» is not an e-mail address.", "«{email}» не адрес электронной почты."
)
EMAIL_TAKEN = Wording("DUPLICATE_EMAIL", "There is already a user {email}.", "Пользователь {email} уже есть.")
LAST_ADMIN = Wording(
    "LAST_ADMIN",
    "{email} is the only admin who can sign in. Add another first, or issue a new token in place of a leaked one.",
    "{email} — единственный администратор, который может войти. Сначала добавьте другого, "
    "а вместо утёкшего токена выдайте новый.",
)
SIGNER_SEES_PART = Wording(
    "SIGNER_SEES_PART",
    "Only a user who sees the whole group can have the right to sign.",
    "Право подписи можно дать только тому, кто видит всю группу.",
)

_ADDED = Wording(Action.USER_CREATE, "Added {email}.", "Добавлен пользователь {email}.")
_CHANGED = Wording(
    Action.USER_UPDATE, "Changed the access of {email}.", "Изменён доступ пользователя {email}."
)
_ISSUED = Wording(
    Action.USER_UPDATE, "Issued a new token to {email}.", "Выдан новый токен пользователю {email}."
)
_REVOKED = Wording(Action.USER_UPDATE, "Revoked the token of {email}.", "Отозван токен пользователя {email}.")
_FROM_SETTINGS = Wording(
    Action.USER_UPDATE,
    "Set the token of {email} from the settings.",
    "Токен пользователя {email} задан настройками.",
)


class UserState(BaseModel, from_attributes=True):
    email: str
    role: Role
    branches: list[str]
    has_token: bool
    all_branches: bool = False
    token_expires_at: datetime | None = None
    may_sign: bool = False


Branches = Annotated[list[Label], Field(max_length=1000)]


@with_config(ConfigDict(extra="forbid"))
class UserChanges(TypedDict, total=False):
    role: Role
    branches: Branches
    all_branches: bool
    token_expires_at: Moment | None
    may_sign: bool


async def create_user(
    uow: UnitOfWork,
    by: User,
    email: str,
    role: Role,
    branches: list[str],
    all_branches: bool = False,
    token_expires_at: datetime | None = None,
    may_sign: bool = False,
) -> tuple[User, str]:
    """Returns the user and their token, of which only a hash is kept."""
    by.require(Role.ADMIN)
    email, token = email.strip().lower(), new_token()
    if not re.fullmatch(r"[^@\s]+@[^@\s]+", email):
        raise Refused(BAD_EMAIL(email=email))
    user = User(uuid4(), email, role, branches, hash_token(token), all_branches, token_expires_at, may_sign)
    async with uow:
        if await uow.users.lock(email):
            raise Conflict(EMAIL_TAKEN(email=email))
        await _store(uow, by, None, user, _ADDED)
    return user, token


async def update_user(uow: UnitOfWork, by: User, who: UUID | str, changes: UserChanges) -> User:
    """A lower role or a narrower sight takes the right to sign away, unless `changes` keeps it."""
    async with uow:
        was = await _lock(uow, by, who)
        user = replace(was, **changes)
        is_narrowed = not user.role.includes(was.role) or not user.sees_everything
        if is_narrowed and "may_sign" not in changes:
            user = replace(user, may_sign=False)
        return await _store(uow, by, was, user, _CHANGED)


async def issue_token(
    uow: UnitOfWork, by: User, who: UUID | str, expires_at: datetime | None = None
) -> tuple[User, str]:
    """The user's earlier token stops working at once."""
    token = new_token()
    async with uow:
        user = await _lock(uow, by, who)
        renewed = replace(user, token_hash=hash_token(token), token_expires_at=expires_at)
        return await _store(uow, by, user, renewed, _ISSUED), token


async def revoke_token(uow: UnitOfWork, by: User, who: UUID | str) -> None:
    """Shuts the user out, however they sign in. With a new token, the provider's person is matched afresh."""
    async with uow:
        user = await _lock(uow, by, who)
        await uow.sign_ins.unlink(user.id)
        await _store(uow, by, user, replace(user, token_hash=None, token_expires_at=None), _REVOKED)


async def revoke_all_tokens(uow: UnitOfWork) -> list[str]:
    """For a restored database, which cannot tell whose access has been taken since. Returns the addresses."""
    async with uow:
        emails = [user.email for user in await uow.users.all() if user.has_token]
    for email in emails:
        await revoke_token(uow, SYSTEM, email)
    return emails


async def ensure_admin(uow: UnitOfWork, token: str) -> bool:
    """Make `token` the first admin's: the way into a new installation. Returns whether it is theirs now.

    Each token is given once, so that a restart with the same settings never undoes a revocation.
    """
    token_hash = hash_token(token)
    async with uow:
        admin = await uow.users.lock(FIRST_ADMIN)
        given = await uow.users.given_admin_tokens()
        if token_hash not in given:
            await uow.users.add_given_admin_token(token_hash)
            if admin is None:
                first = User(uuid4(), FIRST_ADMIN, Role.ADMIN, [], token_hash, may_sign=True)
                admin = await _store(uow, SYSTEM, None, first, replace(_FROM_SETTINGS, code=_ADDED.code))
            # Release 0.2 kept no such memory, so the first token that we see after it may be a revoked one.
            elif given:
                renewed = replace(admin, token_hash=token_hash, token_expires_at=None)
                admin = await _store(uow, SYSTEM, admin, renewed, _FROM_SETTINGS)
            await uow.commit()
    return admin is not None and admin.token_hash == token_hash


async def _require_another_admin(uow: UnitOfWork, user: User) -> None:
    for other in await uow.users.all():
        if other.role is Role.ADMIN and other.id != user.id and other.has_access(uow.now()):
            return
    raise Conflict(LAST_ADMIN(email=user.email))


async def _lock(uow: UnitOfWork, by: User, who: UUID | str) -> User:
    by.require(Role.ADMIN)
    email = found(await uow.users.get(who)).email if isinstance(who, UUID) else who.strip().lower()
    return found(await uow.users.lock(email))


async def _store(uow: UnitOfWork, by: User, was: User | None, user: User, told: Wording) -> User:
    expiry = user.token_expires_at
    if expiry and expiry != (was and was.token_expires_at):
        if expiry <= uow.now():
            raise Refused(EXPIRY_PASSED())
        if expiry.year > YEARS[-1]:
            raise Refused(EXPIRY_TOO_FAR(year=YEARS[-1]))
    if user.may_sign and not user.sees_everything:
        raise Refused(SIGNER_SEES_PART())
    # An operator at the command line can always add an admin, and must be able to revoke a leaked token.
    stays_admin = user.role is Role.ADMIN and user.has_token
    if by is not SYSTEM and was and was.role is Role.ADMIN and not stays_admin:
        await _require_another_admin(uow, user)
    if user != was:
        before, after = was and UserState.model_validate(was), UserState.model_validate(user)
        await uow.users.put(user)
        await uow.audit.record(
            deed(told(email=user.email), by, uow.now(), user.id, before=before, after=after)
        )
        await uow.commit()
    return user
