"""Kafka, Postgres and S3 together, in one data folder."""

from pathlib import Path
from typing import Self

from cli.stack.folder import DataFolder
from cli.stack.kafka import Kafka
from cli.stack.postgres import Postgres
from cli.stack.process import Server, start_all, stop_all
from cli.stack.seaweedfs import SeaweedFS


class Services:
    """Each of `kafka`, `postgres` and `s3` also starts, stops and is killed alone, keeping ports and data.

    With `start_kafka=False`, Kafka runs only after `add_kafka`. Its address is in `env` from the start.
    """

    def __init__(
        self,
        data_dir: Path,
        *,
        brokers: int = 1,
        kafka_password: bool = False,
        kafka_sasl: bool = False,
        kafka_tls: bool = False,
        kafka_acls: bool = False,
        postgres_tls: bool = False,
        start_kafka: bool = True,
    ) -> None:
        self.folder = DataFolder(data_dir)
        self.kafka = Kafka(
            self.folder, brokers, password=kafka_password, sasl=kafka_sasl, tls=kafka_tls, acls=kafka_acls
        )
        self.postgres = Postgres(self.folder, tls=postgres_tls)
        self.s3 = SeaweedFS(self.folder)
        self.servers: list[Server] = [self.s3, *(self.kafka.brokers if start_kafka else ()), self.postgres]

    def add_kafka(self) -> None:
        """Start Kafka unless it is running, and from now on start and stop it with the rest. Blocks."""
        self.servers += [broker for broker in self.kafka.brokers if broker not in self.servers]
        self.kafka.start()

    def start(self) -> None:
        """Start, side by side, those that are not running. If one fails, stop all and raise Refused."""
        try:
            start_all(self.servers)
        except BaseException:
            self.kill()
            raise

    def stop(self) -> None:
        stop_all(self.servers)

    def kill(self) -> None:
        for server in self.servers:
            server.kill()

    def env(self) -> dict[str, str]:
        """The settings that point the product at these services."""
        return {
            "OBOROTKA_DATABASE_URL": self.postgres.url,
            **self.kafka.env(),
            "OBOROTKA_S3_ENDPOINT": self.s3.endpoint,
            "OBOROTKA_S3_BUCKET": self.s3.bucket,
            "OBOROTKA_S3_ACCESS_KEY": self.s3.access_key,
            "OBOROTKA_S3_SECRET_KEY": self.s3.secret_key,
        }

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
