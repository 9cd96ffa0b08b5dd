"""A server of the local stack: a child process with ports and a log."""

import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from cli.programs.children import Command, end, last_lines, spawn, try_lock
from cli.stack.ports import require_free
from domain.kernel.errors import Refused
from domain.kernel.findings import Wording

START_FAILED = Wording(
    "STACK_START_FAILED",
    "{name} did not start. The end of {log}:\n{tail}",
    "{name} не запустился. Конец журнала {log}:\n{tail}",
)
STILL_RUNNING = Wording(
    "STACK_STILL_RUNNING",
    "An earlier {name} is still running and writing to {log}. Stop it first.",
    "Прежний процесс {name} ещё работает и пишет в {log}. Сначала остановите его.",
)

START_SECONDS = 180
LOG_KEPT_BYTES = 20 * 2**20


def wait_for(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    return True


class Server:
    """A long-running child with a log of its own. It can be started again after `stop` or `kill`."""

    stop_signal = signal.SIGTERM
    stop_seconds = 15

    def __init__(self, name: str, logs: Path, ports: Sequence[int]) -> None:
        self.name = name
        self.log = logs / f"{name}.log"
        self.ports = ports
        self._child: subprocess.Popen[bytes] | None = None
        self._log_start = 0

    def launch(self) -> None:
        """Install and set up what is missing, and start the process without waiting for it."""
        raise NotImplementedError

    def is_ready(self) -> bool:
        raise NotImplementedError

    @property
    def pid(self) -> int | None:
        """None unless it is running."""
        return self._child.pid if self._child and self._child.poll() is None else None

    def start(self) -> None:
        """Return once it serves requests. Raises Refused, naming the cause."""
        start_all([self])

    def wait_ready(self) -> None:
        if not (wait_for(lambda: not self.pid or self.is_ready(), START_SECONDS) and self.pid):
            self.kill()
            raise Refused(START_FAILED(name=self.name, log=self.log, tail=last_lines(self.output())))

    def ask_to_stop(self) -> None:
        if self._child:
            self._child.send_signal(self.stop_signal)

    def stop(self) -> None:
        """Stop cleanly, or by force after `stop_seconds`."""
        stop_all([self])

    def kill(self) -> None:
        """SIGKILL all of its processes."""
        if self._child:
            end(self._child)

    def output(self) -> str:
        """What it has logged since it was last launched."""
        with self.log.open("rb") as log:
            log.seek(self._log_start)
            return log.read().decode(errors="replace")

    def _launch(self, command: Command, env: Mapping[str, str] | None = None, **options: Any) -> None:
        self.kill()
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as log:
            # Every descendant inherits the log and its lock, so two generations never share the data.
            if not wait_for(lambda: try_lock(log), self.stop_seconds):
                raise Refused(STILL_RUNNING(name=self.name, log=self.log))
            for port in self.ports:
                require_free(port, self.name)
            if self.log.stat().st_size > LOG_KEPT_BYTES:
                log.truncate(0)
            self._log_start = self.log.stat().st_size
            self._child = spawn(command, stdout=log, stderr=log, env=env, **options)


def start_all(servers: Sequence[Server]) -> None:
    """Start, side by side, those that are not running, and wait for all."""
    for server in servers:
        if not server.pid:
            server.launch()
    for server in servers:
        server.wait_ready()


def stop_all(servers: Sequence[Server]) -> None:
    """Stop servers side by side. An interruption meanwhile kills them."""
    try:
        for server in servers:
            server.ask_to_stop()
        asked = time.monotonic()
        while any(server.pid and time.monotonic() < asked + server.stop_seconds for server in servers):
            time.sleep(0.05)
    finally:
        for server in servers:
            server.kill()
