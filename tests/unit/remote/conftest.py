import pytest

from tests.unit.remote.fake_api import FakeApi


@pytest.fixture
def api():
    return FakeApi()


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The seconds that the client would have slept."""
    slept = []
    monkeypatch.setattr("time.sleep", slept.append)
    return slept
