"""All tests of the page share one browser, as it is slow to start."""

from types import SimpleNamespace

import pytest

from support import LegacyCsv, mktrace, sample
from support.browser import CHROMIUM, Browser
from support.firefox import FIREFOX, Firefox
from support.page import write_page


@pytest.fixture(scope="session")
def _chromium():
    if not CHROMIUM:
        pytest.skip("chromium is not installed")
    browser = Browser()
    yield browser
    browser.close()


@pytest.fixture
def browser(_chromium):
    _chromium.emulate()
    return _chromium


@pytest.fixture
def firefox():
    if not FIREFOX:
        pytest.skip("firefox is not installed")
    browser = Firefox()
    yield browser
    browser.close()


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


@pytest.fixture(scope="session")
def large(tmp_path_factory):
    """A trace with more calls than a page or a server keeps, and its page."""
    directory = tmp_path_factory.mktemp("large")
    master = mktrace("-p", 3, "-n", 10000, "-z", 1, "-x", 2500, stem=directory / "t").master
    return SimpleNamespace(master=master, page=write_page(master, "-d", prefix=directory / "page"))
