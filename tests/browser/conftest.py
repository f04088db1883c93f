import os

import pytest
from jupyterlab_driver import find_chromium, running_lab
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    if not find_chromium():
        reason = "Chromium is not installed. Put it on PATH, or set CHROMIUM to its path."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with running_lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab
