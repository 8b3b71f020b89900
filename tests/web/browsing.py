"""A browser tab for tests that may meet a refusal on purpose."""

import pytest

from tests.web import test_browser

chromium, needs_chromium = test_browser.browser, test_browser.pytestmark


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
