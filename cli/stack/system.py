"""The product's own processes on top of the local services, kept running until interrupted."""

import math
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NoReturn

import httpx

from cli.programs.children import run, try_lock
from cli.stack.disk import Disk
from cli.stack.folder import write_private
from cli.stack.ports import HOST, free_port, require_free
from cli.stack.process import Server, start_all, stop_all, wait_for
from cli.stack.services import Services
from cli.stack.supervisor import Supervisor, say, say_disk_is_full
from domain.kernel.errors import Refused
from domain.kernel.findings import Wording

FOLDER_IN_USE = Wording(
    "STACK_FOLDER_IN_USE",
    "Another `oborotka up` is running in {folder}. Stop it, or choose another --data-dir.",
    "В {folder} уже работает другой `oborotka up`. Остановите его или укажите другой --data-dir.",
)
FOLDER_UNUSABLE = Wording(
    "STACK_FOLDER_UNUSABLE",
    "Cannot keep the data in {folder}: {cause}.",
    "Нельзя хранить данные в {folder}: {cause}.",
)

# -P keeps a folder named `cli` or `api` in the user's working directory from shadowing ours.
_OBOROTKA = [sys.executable, "-P", "-m", "cli"]

# Prefixes of the variables that describe some other installation.
_FOREIGN = (
    "OBOROTKA_URL",
    "OBOROTKA_TOKEN",
    "OBOROTKA_ADMIN_TOKEN",
    "OBOROTKA_KAFKA_SECURITY",
    "OBOROTKA_KAFKA_SASL",
    "OBOROTKA_KAFKA_USERNAME",
    "OBOROTKA_KAFKA_PASSWORD",
    "OBOROTKA_KAFKA_CA_FILE",
    "OBOROTKA_KAFKA_CERT_FILE",
    "OBOROTKA_KAFKA_KEY_FILE",
    "OBOROTKA_KAFKA_CREATE_TOPICS",
    "OBOROTKA_KAFKA_REPLICATION",
    "OBOROTKA_WORKER_HOST",
    "OBOROTKA_S3_",
    "AWS_",
    "PG",
)


class ProductProcess(Server):
    """`oborotka api` or `oborotka worker`, which answers /readyz on `port`."""

    def __init__(
        self, name: str, logs: Path, port: int, arguments: Sequence[str], env: Mapping[str, str]
    ) -> None:
        super().__init__(name, logs, [port])
        self.url = f"http://{HOST}:{port}"
        self._arguments = arguments
        self._env = env

    def launch(self) -> None:
        self._launch([*_OBOROTKA, *self._arguments], self._env)

    def is_ready(self) -> bool:
        try:
            # Plain HTTP: loading certificates at each poll would slow the start that it waits for.
            return httpx.get(f"{self.url}/readyz", trust_env=False, verify=False).status_code == 200
        except httpx.TransportError:
            return False


def product_env(services: Services) -> dict[str, str]:
    """The caller's environment, with every connection setting replaced by those of `services`."""
    env = {name: value for name, value in os.environ.items() if not name.upper().startswith(_FOREIGN)}
    direct = ",".join(filter(None, [env.get("no_proxy") or env.get("NO_PROXY"), HOST]))
    return {**env, "no_proxy": direct, "NO_PROXY": direct, **services.env()}


def serve(data_dir: Path, port: int, *, demo: bool) -> NoReturn:
    """Run until KeyboardInterrupt. Raises Refused if it cannot start. Either way everything is stopped.

    On a full disk it serves reads if it can, and otherwise waits for room.
    """
    with _claim(data_dir):
        port = port or free_port()
        require_free(port, "The API (--port)")
        disk = Disk(data_dir)
        # A new folder has nothing to read, and the demo is all writing.
        needs_room = demo or not (data_dir / "postgres/data").exists()
        while True:
            if needs_room and not disk.has_room():
                disk.give_reserve_up()
                say_disk_is_full(disk, "Oborotka cannot start yet.")
                wait_for(disk.has_room, math.inf)
            had_room = disk.has_room()
            try:
                with ExitStack() as running:
                    _start(running, disk, port, demo).run()
            except (Refused, OSError) as error:
                needs_room = not had_room or not disk.has_room()
                if needs_room:
                    continue
                if isinstance(error, OSError):
                    raise Refused(FOLDER_UNUSABLE(folder=data_dir, cause=error)) from error
                raise


def _start(running: ExitStack, disk: Disk, port: int, demo: bool) -> Supervisor:
    """Start all that the disk has room for. `running` stops it."""
    if has_room := disk.has_room():
        disk.keep_reserve()
        say(f"Starting Kafka, Postgres and S3 in {disk.folder}")
    else:
        disk.give_reserve_up()
        say_disk_is_full(disk, "Starting Postgres, S3 and the API for reading only.")
    services = running.enter_context(Services(disk.folder, kafka_password=True, start_kafka=has_room))
    folder, env = services.folder, {**product_env(services), "OBOROTKA_RESERVE_FILE": str(disk.reserve)}

    def migrate() -> None:
        token = folder.secret("admin-token")
        run("oborotka migrate", [*_OBOROTKA, "migrate"], env={**env, "OBOROTKA_ADMIN_TOKEN": token})

    def prepare_for_writing() -> None:
        # SeaweedFS looks at the free space only once a minute, and refuses writes until it does.
        services.s3.stop()
        services.add_kafka()
        services.s3.start()
        services.postgres.start()
        migrate()

    worker_port = folder.port("worker")
    worker_env = {"OBOROTKA_INSTALL_OCR": "true", **env, "OBOROTKA_WORKER_PORT": str(worker_port)}
    api_env = {**env, "OBOROTKA_URL": f"http://{HOST}:{port}"}
    api = ProductProcess("api", folder.logs, port, ["api", "--host", HOST, "--port", str(port)], api_env)
    worker = ProductProcess("worker", folder.logs, worker_port, ["worker"], worker_env)
    running.callback(stop_all, [api, worker])
    if has_room:
        say("Preparing the database and the topics")
        migrate()
        say("Starting the API and the worker")
    start_all([api, worker] if has_room else [api])

    token = folder.secret("admin-token")
    if has_room and not _signs_in(api, token):
        say("The token of admin@localhost was revoked or replaced, so it gets a new one")
        token = folder.renew_secret("admin-token")
        migrate()

    access = {"OBOROTKA_URL": api.url, "OBOROTKA_TOKEN": token, **services.env()}
    if demo:
        _load_demo({**env, **access}, folder.path / "demo-corrections")
    write_private(folder.path / "env", "".join(f"{name}={value}\n" for name, value in access.items()))
    print(
        "\nOborotka is running. Ctrl-C stops it; the data stays.\n"
        f"  API       {api.url}\n"
        f"  Console   {api.url}/#token={token}\n"
        f"  Settings  {folder.path / 'env'}\n"
        f"  Logs      {folder.logs}",
        flush=True,
    )
    readers = [services.s3, services.postgres, api]
    supervisor = Supervisor(disk, readers, services.kafka.brokers, worker, prepare_for_writing)
    supervisor.paused = not has_room
    return supervisor


def _signs_in(api: ProductProcess, token: str) -> bool:
    answer = httpx.get(
        f"{api.url}/me", headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=60
    )
    return answer.status_code != 401


@contextmanager
def _claim(data_dir: Path) -> Iterator[None]:
    """Lock the folder against another `up`, and withdraw the last start's env file."""
    with ExitStack() as held:
        try:
            data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not try_lock(held.enter_context((data_dir / "lock").open("a"))):
                raise Refused(FOLDER_IN_USE(folder=data_dir))
            (data_dir / "env").unlink(missing_ok=True)
        except OSError as error:
            raise Refused(FOLDER_UNUSABLE(folder=data_dir, cause=error)) from error
        yield


def _load_demo(env: Mapping[str, str], corrections: Path) -> None:
    say("Loading the demo")
    command = [*_OBOROTKA, "demo", "--corrections", str(corrections)]
    try:
        run("oborotka demo", command, env=env, stdout=None, stderr=None)
    except Refused as refusal:
        say(f"{refusal}\nThe system keeps running without the whole demo.")
