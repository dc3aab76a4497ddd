"""All tests of the page share one browser, as it is slow to start."""

import pytest

from support import LegacyCsv, sample
from support.browser import CHROMIUM, Browser
from support.page import write_page
from support.paths import sanitized


@pytest.fixture(scope="session")
def _chromium():
    if not CHROMIUM:
        pytest.skip("chromium is not installed")
    if sanitized():
        pytest.skip("the page's script is the same in every build")
    browser = Browser()
    yield browser
    browser.close()


@pytest.fixture
def browser(_chromium):
    _chromium.emulate()
    return _chromium


@pytest.fixture(scope="session")
def masterworker(tmp_path_factory):
    return write_page(sample("recorded/vt-masterworker"),
                      prefix=tmp_path_factory.mktemp("page") / "masterworker")


@pytest.fixture(scope="session")
def csv(masterworker):
    return LegacyCsv(masterworker.with_suffix(".csv"))


@pytest.fixture
def page(browser, masterworker):
    """The browser on the page of vt-masterworker, with all settings at their defaults."""
    if browser.evaluate("location.pathname") == str(masterworker):
        browser.go("")
    else:
        browser.open(masterworker)
    return browser
