"""A full disk pauses the writers, by name, and room resumes them. tests/e2e/full_disk.py does it on a real one."""

import errno
from types import SimpleNamespace

import pytest

from cli.stack import disk, supervisor
from cli.stack.supervisor import Supervisor

MIB = 2**20
NO_SPACE = OSError(errno.ENOSPC, "No space left on device")


class Process:
    stop_seconds, log = 0, "its.log"

    def __init__(self, name):
        self.name, self.pid, self.failure = name, 1, None

    def launch(self):
        if self.failure:
            raise self.failure
        self.pid = 1

    def kill(self):
        self.pid = None

    ask_to_stop = kill


@pytest.fixture
def up(tmp_path, monkeypatch):
    up = SimpleNamespace(
        disk=disk.Disk(tmp_path), free=1000, **{n: Process(n) for n in ("api", "kafka", "worker")}
    )
    monkeypatch.setattr(disk, "RESERVE_BYTES", 1)
    monkeypatch.setattr(disk.Disk, "free_bytes", property(lambda _: up.free * MIB))
    monkeypatch.setattr(supervisor, "RESTART_PAUSE_SECONDS", 0)
    up.disk.keep_reserve()
    watching = Supervisor(up.disk, [up.api], [up.kafka], up.worker, up.kafka.launch)

    def with_free(mib):
        up.free = mib
        watching.look()
        running = [process.name for process in (up.api, up.kafka, up.worker) if process.pid]
        return " ".join(running + ["reserve"] * up.disk.reserve.exists())

    up.with_free = with_free
    return up


def test_writers_pause_on_a_full_disk_and_resume_only_with_room_to_spare(up, capsys):
    everything = "api kafka worker reserve"
    assert [up.with_free(mib) for mib in (64, 63, 111, 159, 160, 112)] == [
        everything,
        *["api"] * 3,
        everything,
        everything,
    ]
    full, room = capsys.readouterr().err.splitlines()
    assert "is full: 63 MiB is free" in full and "room on the disk again" in room


def test_a_reader_that_cannot_be_started_again_does_not_end_the_rest(up, capsys):
    up.api.pid, up.api.failure = None, NO_SPACE
    assert up.with_free(0) == ""
    assert "No space left on device" in capsys.readouterr().err

    up.api.failure = None
    assert up.with_free(48) == "api"


def test_a_resumption_that_fails_halfway_is_undone_or_tried_again(up):
    up.with_free(0)
    up.worker.failure = NO_SPACE
    assert up.with_free(500) == "api kafka reserve"
    assert up.with_free(0) == "api"

    up.worker.failure = None
    assert up.with_free(500) == "api kafka worker reserve"
