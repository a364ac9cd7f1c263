"""A pytest plugin: in CI, a test through the real Ollama or browser fails where it would skip."""

import os

import pytest

REQUIRED = ("ollama", "browser")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if os.environ.get("CI") and report.skipped and any(map(item.get_closest_marker, REQUIRED)):
        report.outcome = "failed"
        report.longrepr = f"This test may not be skipped in CI. {report.longrepr}"
    return report
