"""PostgreSQL with one UTF-8 database."""

import os
import pwd
import shutil
import signal
import sys
from pathlib import Path
from typing import Any

from cli.programs import install
from cli.programs.children import run
from cli.stack.folder import DataFolder, write_private
from cli.stack.ports import HOST
from cli.stack.process import Server

# A data folder opens only under the major version that made it.
PACKAGE = "postgresql=18"
USER = DATABASE = "oborotka"

# Postgres refuses to run as root, and the user that it runs as instead cannot enter root's home.
_ROOT_CACHE = Path("/var/cache/oborotka")


class Postgres(Server):
    stop_signal = signal.SIGINT  # SIGTERM would wait for every client to leave

    def __init__(self, folder: DataFolder, *, tls: bool = False) -> None:
        self.port = folder.port("postgres")
        super().__init__("postgres", folder.logs, [self.port])
        self.password = folder.secret("postgres")
        self._folder = folder
        self._data = folder.subfolder("postgres") / "data"
        self._tls = tls
        self._stand_in = pwd.getpwnam("nobody") if os.geteuid() == 0 else None

    @property
    def url(self) -> str:
        return f"postgresql://{USER}:{self.password}@{HOST}:{self.port}/{DATABASE}"

    @property
    def bin(self) -> Path:
        """The folder with psql, pg_dump and pg_restore."""
        if not self._stand_in:
            return install.ensure(PACKAGE) / "bin"
        prefix = install.ensure(PACKAGE, cache=_ROOT_CACHE)
        for ours in (_ROOT_CACHE, prefix):
            ours.chmod(0o755)
        return prefix / "bin"

    def launch(self) -> None:
        if not self._data.exists():
            self._initialise()
        if self._tls:
            for source, name in zip(self._folder.certificate(), ("server.crt", "server.key"), strict=True):
                self._hand_over(self._data / name, source.read_text())
        # After kill -9 the pid in it may be another program's. Shared memory still guards the data.
        (self._data / "postmaster.pid").unlink(missing_ok=True)
        settings = {
            "listen_addresses": HOST,
            "port": self.port,
            "unix_socket_directories": "",
            "max_connections": 200,
            "default_toast_compression": "lz4",
            "ssl": "on" if self._tls else "off",
        }
        flags = [f"--{name}={value}" for name, value in settings.items()]
        self._launch([self.bin / "postgres", *flags], **self._inside(self._data))

    def is_ready(self) -> bool:
        return "ready to accept connections" in self.output()

    def _initialise(self) -> None:
        """Build aside and rename, so that an interrupted first start leaves nothing half made."""
        draft = self._data.with_name("draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        self._hand_over(draft)
        # The built-in locale folds Cyrillic letter case whatever locales the system has.
        locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        run("initdb", [self.bin / "initdb", f"--username={USER}", *locale], **self._inside(draft))
        self._hand_over(draft / "pg_hba.conf", f"host all all {HOST}/32 scram-sha-256\n")
        self._hand_over(
            draft / "setup.sql", f"ALTER ROLE {USER} PASSWORD '{self.password}'\nCREATE DATABASE {DATABASE}\n"
        )
        single_user = 'exec "$0" --single --exit_on_error=on postgres <setup.sql'
        run("postgres", ["/bin/sh", "-c", single_user, self.bin / "postgres"], **self._inside(draft))
        (draft / "setup.sql").unlink()
        draft.rename(self._data)

    def _hand_over(self, path: Path, text: str | None = None) -> None:
        if text is not None:
            write_private(path, text)
        if self._stand_in:
            os.chown(path, self._stand_in.pw_uid, self._stand_in.pw_gid)

    def _inside(self, data: Path) -> dict[str, Any]:
        """Process options for a Postgres program that works on `data`."""
        env = {"PATH": os.defpath, "PGDATA": str(data), "LC_ALL": "C", "TZ": "UTC"}
        if not self._stand_in:
            return {"cwd": data, "env": env}
        if sys.platform == "linux":
            # Root enters the folder before it drops its rights; this path then skips private parents.
            env["PGDATA"] = "/proc/self/cwd"
        user = {"user": self._stand_in.pw_uid, "group": self._stand_in.pw_gid, "extra_groups": []}
        return {"cwd": data, "env": env, **user}
