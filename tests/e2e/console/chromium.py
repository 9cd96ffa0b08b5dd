"""Finding a Chromium to test in."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.async_api import Error

NAMES = ("chromium", "chromium-browser", "google-chrome")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
ADVICE = (
    "The console's tests need Chromium. Put `chromium` on PATH (on Debian: apt-get install chromium), "
    f"or run `{sys.executable} -m playwright install --with-deps chromium`."
)


async def launch(playwright):
    """The machine's own browser, or else Playwright's, which is downloaded once and needs no root."""
    program = next(filter(None, map(shutil.which, NAMES)), playwright.chromium.executable_path)
    if not Path(program).exists():
        command = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
        download = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        if download.returncode:
            pytest.fail(f"{ADVICE}\nThe download failed:\n{download.stdout[-500:]}", pytrace=False)
    try:
        return await playwright.chromium.launch(executable_path=program, args=FLAGS)
    except Error as error:
        cause = error.message
    pytest.fail(f"{ADVICE}\n{program} does not start:\n{cause}", pytrace=False)
