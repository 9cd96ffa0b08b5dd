import asyncio
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from io import BytesIO

import psutil
import pytest
from PIL import Image

from cli.generator import generate, near_miss, write
from domain.kernel.errors import Refused
from recognizer.readers.scan import OcrEngineMissing
from recognizer.recognize import recognize
from recognizer.sandbox import Sandbox, SandboxFailure, frame_head
from tests.unit.recognizer.sheets import report

SMALL = write([generate(1), near_miss("account_analysis")])
LARGE = report("|".join(f"Контрагент {number}={number}" for number in range(300_000))).encode()


@pytest.fixture
async def sandbox():
    sandbox = Sandbox()
    yield sandbox
    await sandbox.close()


@pytest.fixture
def stuck_engine(tmp_path, monkeypatch):
    """An OCR engine that never answers."""
    engine = tmp_path / "tesseract"
    engine.write_text("#!/bin/sh\nexec sleep 600\n")
    engine.chmod(0o755)
    monkeypatch.setenv("OBOROTKA_TESSERACT", str(engine))


def scan():
    image = Image.new("L", (600, 400), 255)
    for left in range(50, 500, 30):
        image.paste(0, (left, 100, left + 8, 125))
    image.save(target := BytesIO(), "PNG")
    return target.getvalue()


def family(pid=None):
    """The keeper, the worker, and whatever the worker has started."""
    keepers = [child for child in psutil.Process(pid).children() if is_keeper(child)]
    return [*keepers, *(each for keeper in keepers for each in keeper.children(recursive=True))]


def is_keeper(process):
    with suppress(psutil.Error):
        return "recognizer.sandbox_child" in process.cmdline()


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


async def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        await asyncio.sleep(0.02)


async def test_one_warm_child_gives_what_recognition_in_process_gives(sandbox):
    await sandbox.start()
    before = family()
    with pytest.raises(Refused, match="account analysis"):
        await sandbox.recognize(write(near_miss("account_analysis")), "карточка.xlsx")
    expected = recognize(SMALL, "a.xlsx")
    for answer in await asyncio.gather(*(sandbox.recognize(SMALL, "a.xlsx") for _ in range(3))):
        assert (answer.json, answer.needs_check) == (expected.to_json(), False)
        assert answer.warnings == expected.result.warnings != []
    assert family() == before


@pytest.mark.parametrize(
    ("caps", "code"), [({"memory_mb": 150}, "MEMORY_LIMIT"), ({"seconds": 0.5}, "TIME_LIMIT")]
)
async def test_a_file_past_a_cap_fails_alone(caps, code):
    sandbox = Sandbox(**caps)
    try:
        with pytest.raises(Refused) as refusal:
            await sandbox.recognize(LARGE, "a.csv")
        assert refusal.value.finding.code == code
        assert (await sandbox.recognize(report("60=1").encode(), "a.csv")).json
    finally:
        await sandbox.close()


@pytest.mark.parametrize(("held_mb", "error"), [(0, SandboxFailure), (150, Refused)])
async def test_a_silent_crash_counts_as_want_of_memory_only_near_the_cap(held_mb, error):
    sandbox = Sandbox(memory_mb=300)
    try:
        await sandbox.start()
        worker = family()[1]
        # A frame that is shorter than it says never arrives whole, so the child holds what it has been sent.
        pipe = sandbox._child._input
        pipe.write(frame_head((held_mb + 1) << 20) + bytes(held_mb << 20))
        await pipe.drain()
        work = asyncio.create_task(sandbox.recognize(b"", "a.csv"))
        await asyncio.sleep(0.05)
        worker.send_signal(signal.SIGSEGV)
        with pytest.raises(error, match="300 MB" if held_mb else "139"):
            await work
    finally:
        await sandbox.close()


async def test_a_child_that_dies_is_no_refusal_and_is_replaced(sandbox):
    await sandbox.start()
    work = asyncio.create_task(sandbox.recognize(LARGE, "a.csv"))
    await asyncio.sleep(0.1)
    family()[1].kill()
    with pytest.raises(SandboxFailure, match="137"):
        await work
    assert (await sandbox.recognize(SMALL, "a.xlsx")).json


async def test_a_child_that_died_while_idle_costs_no_file(sandbox):
    await sandbox.start()
    worker = family()[1]
    worker.kill()
    await until(lambda: not is_alive(worker))
    await asyncio.sleep(0.1)
    assert (await sandbox.recognize(SMALL, "a.xlsx")).json


async def test_cancelling_kills_the_child_and_its_engine(sandbox, stuck_engine):
    work = asyncio.create_task(sandbox.recognize(scan(), "a.png"))
    await until(lambda: len(family()) > 2)
    processes = family()
    work.cancel()
    with pytest.raises(asyncio.CancelledError):
        await work
    await until(lambda: not any(map(is_alive, processes)))


async def test_the_child_and_its_engine_die_with_a_killed_parent(stuck_engine, tmp_path):
    (tmp_path / "a.png").write_bytes(scan())
    call = "Sandbox().recognize(open('a.png', 'rb').read(), 'a.png')"
    script = f"import asyncio; from recognizer.sandbox import Sandbox; asyncio.run({call})"
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path) as parent:
        try:
            await until(lambda: len(family(parent.pid)) > 2)
            processes = family(parent.pid)
        finally:
            parent.kill()
    await until(lambda: not any(map(is_alive, processes)))


async def test_the_child_gets_no_secret_and_no_socket(sandbox, monkeypatch):
    monkeypatch.setenv("OBOROTKA_S3_SECRET_KEY", "secret")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.set_inheritable(True)
        await sandbox.start()
        assert len(family()) == 2
        for process in family():
            assert "OBOROTKA_S3_SECRET_KEY" not in process.environ()
            assert process.net_connections() == []


async def test_a_missing_engine_comes_back_as_itself(sandbox, monkeypatch, tmp_path):
    await sandbox.start()
    monkeypatch.setenv("OBOROTKA_TESSERACT", str(tmp_path / "absent"))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(OcrEngineMissing):
        await sandbox.recognize(scan(), "a.png")
