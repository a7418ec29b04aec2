import pytest

from tests.crawling.web import Web


@pytest.fixture(scope="module")
def web():
    with Web() as server:
        yield server
