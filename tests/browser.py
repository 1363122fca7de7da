import os
import shutil
from contextlib import contextmanager

import pytest


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    path = os.environ.get("POISE_BROWSER") or shutil.which("chromium")
    if not path:
        pytest.skip("no browser: install chromium, or set POISE_BROWSER")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
