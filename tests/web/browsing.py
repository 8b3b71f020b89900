"""Headless Chromium, for tests that may meet a refusal on purpose."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="needs chromium")


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def tab(chromium):
    """Fails its test on an error in a script, or on a dialog."""
    context, faults = chromium.new_context(), []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    yield context.new_page()
    context.close()
    assert faults == []


def press(tab, key):
    with tab.expect_navigation():
        tab.keyboard.press(key)
