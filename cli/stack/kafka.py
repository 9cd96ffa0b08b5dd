"""Apache Kafka in KRaft mode: one node, or a cluster in which every node is broker and controller."""

import shutil
from pathlib import Path

from cli.programs.children import run
from cli.stack.folder import DataFolder, write_private
from cli.stack.java import java_home, kafka_jars
from cli.stack.ports import HOST
from cli.stack.process import Server, start_all, stop_all

# The simplest collector and compiler start fastest and idle cheapest.
_JVM_FLAGS = ["-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"]


def _java(main_class: str, *arguments: str | Path) -> list[str | Path]:
    return [
        java_home() / "bin/java",
        *_JVM_FLAGS,
        "-Djava.net.preferIPv4Stack=true",
        f"-Dlog4j2.configurationFile={Path(__file__).with_name('log4j2.properties').as_uri()}",
        *("-cp", kafka_jars() / "*", main_class, *arguments),
    ]


class Kafka:
    """With `password`, every port asks for one. Otherwise `servers` is open, which is for tests.

    `sasl` or `tls` adds `secure_servers` with `security_protocol`.
    With `acls`, the SASL user has only the rights that are granted to it. Plain text keeps them all.
    """

    sasl_mechanism = "SCRAM-SHA-512"
    sasl_username = "oborotka"

    def __init__(
        self,
        folder: DataFolder,
        brokers: int = 1,
        *,
        password: bool = False,
        sasl: bool = False,
        tls: bool = False,
        acls: bool = False,
    ) -> None:
        self.folder = folder
        self.password, self.sasl, self.tls, self.acls = password, sasl, tls, acls
        self.security_protocol = ("SASL_" if sasl else "") + ("SSL" if tls else "PLAINTEXT")
        self.sasl_password = folder.secret("kafka")
        self.brokers = [Broker(self, node_id) for node_id in range(1, brokers + 1)]

    @property
    def servers(self) -> str:
        return ",".join(broker.listeners["PLAINTEXT"] for broker in self.brokers)

    @property
    def secure_servers(self) -> str:
        return ",".join(broker.listeners["SECURE"] for broker in self.brokers)

    def env(self) -> dict[str, str]:
        """The settings that point the product at `servers`."""
        env = {"OBOROTKA_KAFKA_SERVERS": self.servers}
        if self.password:
            env["OBOROTKA_KAFKA_SECURITY_PROTOCOL"] = "SASL_PLAINTEXT"
            env["OBOROTKA_KAFKA_SASL_MECHANISM"] = "PLAIN"
            env["OBOROTKA_KAFKA_USERNAME"] = self.sasl_username
            env["OBOROTKA_KAFKA_PASSWORD"] = self.sasl_password
        return env

    def start(self) -> None:
        start_all(self.brokers)

    def stop(self) -> None:
        stop_all(self.brokers)

    def kill(self) -> None:
        for broker in self.brokers:
            broker.kill()

    def run_tool(self, main_class: str, *arguments: str) -> str:
        """Run one of Kafka's own tools against this cluster and return what it prints."""
        return run(main_class, _java(main_class, "--bootstrap-server", self.servers, *arguments))

    def consumer_groups(self, *arguments: str) -> str:
        """What kafka-consumer-groups.sh does."""
        return self.run_tool("org.apache.kafka.tools.consumer.group.ConsumerGroupCommand", *arguments)


class Broker(Server):
    def __init__(self, cluster: Kafka, node_id: int) -> None:
        name = f"kafka-{node_id}"
        listeners = ["PLAINTEXT", "CONTROLLER", *(["SECURE"] if cluster.sasl or cluster.tls else [])]
        ports = {listener: cluster.folder.port(f"{name}-{listener.lower()}") for listener in listeners}
        super().__init__(name, cluster.folder.logs, list(ports.values()))
        self.node_id = node_id
        self.listeners = {listener: f"{HOST}:{port}" for listener, port in ports.items()}
        self._cluster = cluster
        self._home = cluster.folder.subfolder(name)

    def launch(self) -> None:
        if self._cluster.tls:
            certificate, key = self._cluster.folder.certificate()
            write_private(self._home / "keystore.pem", key.read_text() + certificate.read_text())
        settings = "".join(f"{name}={value}\n" for name, value in self._settings().items())
        write_private(self._home / "server.properties", settings)
        if not (self._home / "data").exists():
            self._format()
        self._launch(_java("kafka.Kafka", "server.properties", "--override", "log.dirs=data"), cwd=self._home)

    def is_ready(self) -> bool:
        return "Kafka Server started" in self.output()

    def _format(self) -> None:
        """Format aside and rename, so that an interrupted first start leaves nothing half made."""
        cluster = self._cluster
        shutil.rmtree(self._home / "draft", ignore_errors=True)
        arguments = ["format", "-c", "server.properties", "-t", cluster.folder.secret("kafka-id")[:21] + "A"]
        if cluster.sasl:
            user = f"name={cluster.sasl_username},password={cluster.sasl_password}"
            arguments += ["--add-scram", f"{cluster.sasl_mechanism}=[{user}]"]
        run("Kafka's StorageTool", _java("kafka.tools.StorageTool", *arguments), cwd=self._home)
        (self._home / "draft").rename(self._home / "data")

    def _settings(self) -> dict[str, object]:
        cluster = self._cluster
        replicas = min(len(cluster.brokers), 3)
        in_sync = replicas // 2 + 1
        addresses = {listener: f"{listener}://{address}" for listener, address in self.listeners.items()}
        usual = "SASL_PLAINTEXT" if cluster.password else "PLAINTEXT"
        settings: dict[str, object] = {
            "process.roles": "broker,controller",
            "node.id": self.node_id,
            "log.dirs": "draft",
            "listeners": ",".join(addresses.values()),
            "advertised.listeners": ",".join(addresses.values()),
            "controller.listener.names": "CONTROLLER",
            "controller.quorum.voters": ",".join(
                f"{broker.node_id}@{broker.listeners['CONTROLLER']}" for broker in cluster.brokers
            ),
            "listener.security.protocol.map": (
                f"PLAINTEXT:{usual},CONTROLLER:{usual},SECURE:{cluster.security_protocol}"
            ),
            "auto.create.topics.enable": "false",
            "default.replication.factor": replicas,
            "min.insync.replicas": in_sync,
            "offsets.topic.replication.factor": replicas,
            "offsets.topic.num.partitions": 3,
            # The default week would make a stack that was stopped for longer read every topic again.
            "offsets.retention.minutes": 10 * 365 * 24 * 60,
            "transaction.state.log.replication.factor": replicas,
            "transaction.state.log.min.isr": in_sync,
            "transaction.state.log.num.partitions": 3,
            "group.initial.rebalance.delay.ms": 0,
            "group.min.session.timeout.ms": 6000,
            # Replicas on one disk do not protect each other from a power cut.
            "log.flush.interval.messages": 1,
            # A killed broker cannot register again until its session has run out.
            "broker.session.timeout.ms": 4000,
            "broker.heartbeat.interval.ms": 1000,
            # The last node of a stopping cluster would wait for a quorum that is gone.
            "controlled.shutdown.enable": str(replicas == 1).lower(),
            # An idle controller would write and sync a record twice a second.
            "metadata.max.idle.interval.ms": 0,
            "log.cleaner.dedupe.buffer.size": 16 * 2**20,
        }
        if cluster.password:
            settings |= _password_settings(cluster.sasl_username, cluster.sasl_password)
        if cluster.sasl:
            settings["listener.name.secure.sasl.enabled.mechanisms"] = cluster.sasl_mechanism
            settings[f"listener.name.secure.{cluster.sasl_mechanism.lower()}.sasl.jaas.config"] = (
                "org.apache.kafka.common.security.scram.ScramLoginModule required;"
            )
        if cluster.acls:
            settings["authorizer.class.name"] = "org.apache.kafka.metadata.authorizer.StandardAuthorizer"
            settings["super.users"] = "User:ANONYMOUS"
        if cluster.tls:
            settings |= {"ssl.keystore.type": "PEM", "ssl.keystore.location": "keystore.pem"}
        return settings


def _password_settings(user: str, password: str) -> dict[str, str]:
    """PLAIN, because SCRAM's users can be given only to a new data folder, and a controller takes none."""
    login = (
        "org.apache.kafka.common.security.plain.PlainLoginModule required "
        f'username="{user}" password="{password}" user_{user}="{password}";'
    )
    return {
        "inter.broker.listener.name": "PLAINTEXT",
        "sasl.enabled.mechanisms": "PLAIN",
        "sasl.mechanism.inter.broker.protocol": "PLAIN",
        "sasl.mechanism.controller.protocol": "PLAIN",
        "listener.name.plaintext.plain.sasl.jaas.config": login,
        "listener.name.controller.plain.sasl.jaas.config": login,
    }
