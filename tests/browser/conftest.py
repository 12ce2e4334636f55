import shutil
from importlib.util import find_spec

import pytest

from tests.browser.device import AXE, Device, launch
from tests.support.needs import need

# The same engine with no window around each page, which saves a quarter of these tests' time.
SHELL = "chromium-headless-shell"


@pytest.fixture(scope="module")  # no wider, since Playwright's event loop would be in async tests' way
def chromium():
    need(
        find_spec("playwright") and shutil.which("chromium") and AXE.exists(), "Chromium, Playwright and axe"
    )
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield launch(playwright, SHELL if shutil.which(SHELL) else "chromium")


@pytest.fixture
def device(chromium):
    """Makes laptops and phones, and fails the test if any of them logs an error."""
    made = []

    def make(*link, **options):
        made.append(Device(chromium, **options))
        return made[-1].visit(*link) if link else made[-1]

    yield make
    for each in made:
        each.context.close()
    assert [error for each in made for error in each.errors] == []
