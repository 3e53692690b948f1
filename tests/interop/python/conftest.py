"""Ends a run that had to skip something with the status that CTest counts as a skip."""

import pytest

SKIPPED = 77


def pytest_sessionfinish(session, exitstatus):
    outcomes = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if exitstatus == pytest.ExitCode.OK and "skipped" in outcomes:
        session.exitstatus = SKIPPED
