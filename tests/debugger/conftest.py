import pytest

from tests.support.driver import GRAPHS, INTERPRETERS, lasting_driver


@pytest.fixture(scope="session", params=INTERPRETERS)
def _shared_driver(request, tmp_path_factory):
    yield from lasting_driver(tmp_path_factory, f"{GRAPHS / 'cases.py'}:make", INTERPRETERS[request.param])


@pytest.fixture
def drive(_shared_driver):
    """Runs the test on the newest LangGraph, and on 1.0 in an environment that holds nothing else."""
    _shared_driver.reset()
    return _shared_driver


@pytest.fixture
def newest(drive):
    if drive.is_oldest:
        pytest.skip("LangGraph 1.0 lacks this feature.")
    return drive
