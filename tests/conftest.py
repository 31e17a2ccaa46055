import gc
import os
import signal

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# A background job ignores Ctrl-C, and so would the commands that the tests stop with it.
signal.signal(signal.SIGINT, signal.default_int_handler)

gc.set_threshold(50_000)  # fewer collections, for a little more memory

LONG_FOLDERS = ("browser", "cli", "releases", "service", "tables", "viewer")

pytest_plugins = ["tests.support.browser", "tests.support.fixtures"]


def pytest_itemcollected(item):
    if "live_site" in item.fixturenames:
        item.add_marker(pytest.mark.servers)


def pytest_collection_modifyitems(items):
    """The longest files go first, and the others fill the cores while those wait."""
    items.sort(key=lambda item: item.path.parent.name not in LONG_FOLDERS)
    gc.freeze()  # or every collection would look through all the modules that are loaded


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return forbid_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return forbid_skips_in_ci((yield))


def forbid_skips_in_ci(report):
    """CI installs all that the tests need, so a skip there hides a test."""
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure in CI: {report.longrepr}"
    return report
