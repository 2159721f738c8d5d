"""The clients use an installed jfire, whose prefix is AF_PATH."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def prefix():
    return Path(os.environ["AF_PATH"]).resolve()
