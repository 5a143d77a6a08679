import os

import pytest
from driving import Lab, find_browser, launch, serving
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=20_000)  # several browsers share the machine


@pytest.fixture(scope="package")  # Playwright keeps an event loop running, which other tests must not meet
def browser():
    if find_browser() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Browser tests need Chromium or Chrome on the PATH.")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="package")
def address():
    with serving() as address:
        yield address


@pytest.fixture
def context(browser):
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        yield context


@pytest.fixture
def lab(context, address):
    lab = Lab(context, address)
    yield lab
    assert lab.problems == []
