"""`oborotka up` as a user runs it, for the tests that start, interrupt and kill it."""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
import psutil

from cli.stack.process import wait_for

OBOROTKA = Path(sys.executable).with_name("oborotka")


class Up:
    """Runs in `home`, with the data in `home/data`. Leaving the `with` block kills it."""

    def __init__(self, home, *arguments, port=0, program=OBOROTKA, env=None):
        self.home, self.data_dir = home, home / "data"
        with tempfile.NamedTemporaryFile(dir=home, suffix=".txt", delete=False) as output:
            self._output = Path(output.name)
            self.process = subprocess.Popen(
                [program, "up", "--data-dir", "data", "--port", str(port), *arguments],
                cwd=home,
                env={**os.environ, **(env or {})},
                stdout=output,
                stderr=output,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    @property
    def output(self):
        return self._output.read_text(errors="replace")

    def wait_for_output(self, text, seconds=600):
        wait_for(lambda: text in self.output or self.process.poll() is not None, seconds)
        assert text in self.output, self.output

    def ready(self):
        """Wait until it serves, and return the env file's variables."""
        self.wait_for_output("Oborotka is running")
        return dict(line.split("=", 1) for line in (self.data_dir / "env").read_text().splitlines())

    def client(self):
        env = self.ready()
        headers = {"Authorization": f"Bearer {env['OBOROTKA_TOKEN']}"}
        return httpx.Client(base_url=env["OBOROTKA_URL"], headers=headers, trust_env=False, timeout=30)

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def end(self, how=signal.SIGTERM):
        """Send the signal and return the exit code. Fails if any process is left behind."""
        descendants = set(self.descendants())

        def left():
            return [
                process
                for process in psutil.process_iter(["cwd", "status"])
                if process.info["status"] != psutil.STATUS_ZOMBIE
                and (process in descendants or Path(process.info["cwd"] or "/").is_relative_to(self.home))
            ]

        self.process.send_signal(how)
        code = self.process.wait(60)
        assert wait_for(lambda: not left(), 5), left()
        return code
