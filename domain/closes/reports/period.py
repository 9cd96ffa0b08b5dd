"""A period as one reader has asked for it: as it was signed, or as it is today."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Self, TypeVar
from uuid import UUID

from domain.books.ledger import Ledger
from domain.closes.model import Close
from domain.closes.ports import UnitOfWork
from domain.closes.reports.kinds import CompanyReport, GroupReport
from domain.closes.reports.stored import companies_seen, read_parts, recorded, sees_all_of
from domain.directory.model import LegalEntity
from domain.directory.queries import WHOLE_GROUP_ONLY, entities_in_scope, sees_whole_group
from domain.kernel.access import User, found
from domain.kernel.errors import Conflict, Forbidden, NotFound
from domain.kernel.findings import Wording
from domain.kernel.periods import Span, quarter_to

T = TypeVar("T")

NO_SUCH_VERSION = Wording(
    "NO_SUCH_VERSION",
    "The period that ends on {end} has no close of version {version}.",
    "У периода по {end:%d.%m.%Y} нет версии {version}.",
)
NOT_RECORDED = Wording(
    "NOT_RECORDED",
    "Version {version} did not record this report, and it cannot be worked out now. Ask for today's figures.",
    "В версии {version} этот отчёт не сохранён, и восстановить его уже нельзя. Откройте текущие данные.",
)


@dataclass
class Period:
    """It serves one request.

    A close may lack a report: it is older than the report, or another span is asked for. While it stands, its documents
    are frozen, so the report is worked out from them. Once it is reopened, asking raises Conflict.
    """

    uow: UnitOfWork
    user: User
    end: date
    # The version that was asked for, or else the one that stands.
    close: Close | None
    is_live: bool
    # The one company that the request is about.
    company_id: UUID | None = None
    # Something that the close did not record has been worked out from its documents.
    is_derived: bool = False
    _ledger: Ledger | None = None

    @classmethod
    async def asked(
        cls, uow: UnitOfWork, user: User, end: date, *, live: bool = False, version: int | None = None
    ) -> Self:
        """Raises NotFound for a version that there is not."""
        closes = await uow.closes.versions(end)
        close = next((each for each in closes if (each.version == version if version else each.stands)), None)
        if version and close is None:
            raise NotFound(NO_SUCH_VERSION(end=end, version=version))
        return cls(uow, user, end, close, live)

    @property
    def signed(self) -> Close | None:
        """The close whose figures are shown. None if today's are."""
        return None if self.is_live else self.close

    def on(self, uow: UnitOfWork) -> Self:
        """The same in a later transaction, for a download. It still reads the documents that this one saw."""
        return replace(self, uow=uow, _ledger=self._ledger and replace(self._ledger, uow=uow))

    async def companies(self, only: UUID | None = None) -> dict[UUID, LegalEntity]:
        """Those that the user sees, by name, or the one asked for. Raises NotFound if that is not among them.

        Asking for one that the standing close does not cover turns the period to today's figures.
        """
        self.company_id = self.company_id or only
        if only and self.close and self.close.stands and only not in self.close.member_ids:
            self.is_live = self.is_live or await self.uow.directory.get(only) is not None
        if not self.signed:
            return await entities_in_scope(self.uow, self.user, only)
        seen = await companies_seen(self.uow, self.user, self.signed)
        return {only: found(seen.get(only))} if only else seen

    async def sees_whole_group(self) -> bool:
        if self.signed:
            return await sees_all_of(self.uow, self.user, self.signed)
        return await sees_whole_group(self.uow, self.user, self.end)

    async def require_whole_group(self) -> None:
        if not await self.sees_whole_group():
            raise Forbidden(WHOLE_GROUP_ONLY())

    async def of_company(self, report: CompanyReport[T], entity_id: UUID, span: Span | None = None) -> T:
        """Raises NotFound for a company that the user does not see."""
        return (await self.of_companies(report, await self.companies(entity_id), span))[entity_id]

    async def of_companies(
        self, report: CompanyReport[T], companies: dict[UUID, LegalEntity], span: Span | None = None
    ) -> dict[UUID, T]:
        """For the quarter, unless told. `companies` are some of those that `self.companies` gave."""
        span = span or quarter_to(self.end)
        if close := self.signed:
            names = {each: report.part_name(each, span) for each in companies}
            values = await read_parts(self.uow, close, report.shape, names, keep=not report.is_large)
            if not values and report.from_sections:
                values = dict(await report.from_sections(self.uow, close, span))
            if values.keys() >= companies.keys():
                return {each: values[each] for each in companies}
            self.derive(close)
        return dict(await report.today(self.uow, await self._ledger_of(companies), span))

    async def of_group(self, report: GroupReport[T]) -> T:
        """Applies no access policy."""
        if close := self.signed:
            value = await recorded(self.uow, close, report)
            if value is not None:
                return value
            if report.from_sections:
                return await report.from_sections(self.uow, close)
            self.derive(close)
        return await report.today(self.uow, self.end)

    def derive(self, close: Close) -> None:
        if not close.stands:
            raise Conflict(NOT_RECORDED(version=close.version))
        self.is_derived = True

    async def _ledger_of(self, companies: dict[UUID, LegalEntity]) -> Ledger:
        if self._ledger is None or not self._ledger.entities.keys() >= companies.keys():
            self._ledger = await Ledger.of(self.uow, companies)
        return self._ledger.only(companies)
