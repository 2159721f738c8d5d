"""Every test has its own seed, and must release all the buffers that it takes."""

import gc

import numpy as np
import pytest
from client import buffers_in_use
from samples import reseed


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    reseed(item.name)
    before = buffers_in_use()
    with np.errstate(all="ignore"):  # The references overflow and divide by zero on purpose.
        result = yield
    if buffers_in_use() > before:
        gc.collect()
    assert buffers_in_use() <= before, "the test left buffers in use"
    return result
