"""What holds for every program test."""

import pytest

pytest.register_assert_rewrite("support")

from support import paths  # noqa: E402


@pytest.fixture(autouse=True)
def _in_empty_directory(tmp_path, monkeypatch):
    """Each test starts in an empty directory of its own."""
    monkeypatch.chdir(tmp_path)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        # The page's script is the same in every build.
        if {"_chromium", "firefox"} & set(item.fixturenames):
            item.add_marker("unsanitized")
        if item.get_closest_marker("unsanitized"):
            item.add_marker("optimised")


def pytest_runtest_setup(item):
    if item.get_closest_marker("unsanitized") and paths.sanitized():
        pytest.skip("needs a build without sanitizers")
