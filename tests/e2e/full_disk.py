"""`python -m tests.e2e.full_disk FOLDER`: `oborotka up` on a small file system that really fills up.

It is not in the suite, since making such a file system needs root: `mount -t tmpfs -o size=500m tmpfs FOLDER`.
"""

import errno
import shutil
import sys
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

from cli.generator import Line, from_lines, invent_inn, write
from cli.stack.process import wait_for
from tests.e2e.up_process import Up

NAME = 'ООО "Альфа"'


def fill(filler):
    with filler.open("ab", buffering=0) as file:
        try:
            while True:
                file.write(bytes(2**20))
        except OSError as error:
            assert error.errno == errno.ENOSPC


@contextmanager
def full(filler, *, greedy=False):
    """A greedy neighbour also takes whatever is freed meanwhile."""
    fill(filler)
    done = threading.Event()

    def keep_filling():
        while greedy and not done.wait(0.05):
            fill(filler)

    thread = threading.Thread(target=keep_filling)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
        filler.unlink()


def upload(api, entity, amount):
    content = write(from_lines([Line("62.01", "Бета", debit=amount)], organization=NAME))
    return api.post(f"/legal-entities/{entity['id']}/files", files={"files": ("ОСВ.xlsx", content)})


def accepted(api, entity, amount):
    return upload(api, entity, amount).raise_for_status().json()["accepted"][0]["file_id"]


def finishes(api, file_id):
    def status():
        return api.get(f"/files/{file_id}").json()["status"]

    assert wait_for(lambda: status() in ("PROCESSED", "SUPERSEDED"), 180), status()


def only_reads(api, entity, file_id):
    assert upload(api, entity, 999).json()["detail"]["code"] == "DISK_FULL"
    for path in ("/legal-entities", "/completeness?period_end=2026-03-31", f"/files/{file_id}/original"):
        api.get(path).raise_for_status()


def said(up, words, times):
    assert wait_for(lambda: up.output.count(words) >= times, 180), up.output


def rehearse(home, filler):
    with full(filler):
        up = Up(home)
        said(up, "cannot start yet", 1)
    with up, up.client() as api:
        entity = api.post("/legal-entities", json={"name": NAME, "inn": invent_inn(1)}).json()
        finishes(api, first := accepted(api, entity, 1))
        for number, greedy in enumerate((False, True), 1):
            in_work = accepted(api, entity, 10 * number)
            with full(filler, greedy=greedy):
                said(up, "Reading still works", number)
                only_reads(api, entity, first)
            said(up, "Work goes on", number)
            finishes(api, in_work)
        assert up.end() == 0
        print(up.output)

    with full(filler):
        up = Up(home)
        said(up, "for reading only", 1)
        only_reads(api := up.client(), entity, first)
    with up:
        said(up, "Work goes on", 1)
        finishes(api, accepted(api, entity, 30))
        assert up.end() == 0
        print(up.output)


if __name__ == "__main__":
    folder = Path(sys.argv[1]).absolute()
    if not folder.is_mount() or shutil.disk_usage(folder).total > 2**30 or any(folder.iterdir()):
        sys.exit(f"{folder} will be filled, so it must be an empty file system of its own, of 1 GiB at most.")
    with tempfile.TemporaryDirectory() as home:
        (folder / "data").mkdir(mode=0o700)
        Path(home, "data").symlink_to(folder / "data")
        rehearse(Path(home), folder / "filler")
    print("The disk filled before the first start, twice under way and before a restart. Nothing was lost.")
