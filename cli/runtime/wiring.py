"""Where ports meet their implementations, with `stores.py`. A service is connected when first asked for.

What only the API needs is imported then too, so that a worker does not hold it.
"""

from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from cli.runtime.stores import Stores
from domain.directory.ports import IdentityProvider
from domain.documents.uploads.admission import UploadStore
from domain.kernel.cache import Cache
from domain.kernel.errors import Outage
from infra.kafka.cluster import Cluster
from infra.kafka.log import KafkaLog
from infra.postgres.revision import is_migrated
from infra.settings import BadSetting
from recognizer.formats import identify
from recognizer.sandbox import Sandbox

if TYPE_CHECKING:
    from api.backend import Backend


class Wiring(Stores):
    async def check_database(self) -> None:
        try:
            migrated = await is_migrated(self.database)
        except Outage as outage:
            raise BadSetting("database_url", str(outage)) from None
        if not migrated:
            raise BadSetting("database_url", "the schema is not this release's; run `oborotka migrate`")

    @cached_property
    def just_written(self) -> Cache:
        """Results and rows between two agents. Small, since what another worker handles is never taken out."""
        return Cache(min(self.settings.cache_mb, 32) << 20)

    @cached_property
    def cluster(self) -> Cluster:
        return Cluster(self.settings)

    @cached_property
    def log(self) -> KafkaLog:
        log = KafkaLog(self.cluster)
        self.resources.push_async_callback(log.close)
        return log

    async def upload_store(self) -> UploadStore:
        return UploadStore(await self.objects(), identify, self.settings.max_file_bytes)

    def _provider(self) -> IdentityProvider | None:
        if self.settings.oidc_issuer is None:
            return None
        from infra.oidc import OidcProvider

        self.settings.require("url")
        return OidcProvider(self.settings)

    async def backend(self) -> "Backend":
        """The API needs no Kafka: its messages wait in the outbox."""
        from api.backend import Backend
        from infra.postgres.answers import PostgresAnswers
        from infra.postgres.live import PostgresLive
        from infra.postgres.reads import PostgresReads
        from infra.spreadsheets import stream_spreadsheet

        settings = self.settings
        sandbox = Sandbox(settings.recognizer_memory_mb, settings.recognizer_seconds)
        self.resources.push_async_callback(sandbox.close)
        live = PostgresLive(self.database)
        self.resources.callback(live.close)
        return Backend(
            uow=self.uow,
            reads=PostgresReads(self.database),
            snapshot=self.snapshot,
            spreadsheet=stream_spreadsheet,
            live=live,
            provider=self._provider(),
            session_lasts=timedelta(hours=settings.session_hours),
            upload_store=await self.upload_store() if settings.s3_bucket else None,
            answers=PostgresAnswers(self.database),
            probes={"postgres": self.database.ping},
            max_request_bytes=settings.max_request_bytes,
            max_request_files=settings.max_request_files,
            keep_deleted_objects_for=timedelta(days=settings.deleted_object_days),
            recognizer=sandbox,
            read_grids=sandbox.read_grids,
            link_in_letters=settings.url if settings.smtp_host else None,
        )
