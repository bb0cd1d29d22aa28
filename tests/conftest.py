import pytest

pytest.register_assert_rewrite("harness")
from harness import Shell  # noqa: E402


@pytest.fixture
def sh(tmp_path):
    return Shell(tmp_path)


@pytest.fixture(params=["package", "toolchain"])
def way(request, sh):
    """A shell whose projects use find_package, then one whose projects know nothing of us."""
    sh.toolchain = request.param == "toolchain"
    return sh


@pytest.fixture
def default_standard(sh):
    """For tests of whether a compiler fits, since misfits show in C++17's headers."""
    sh.set(CUDAFLAGS=None)


def pytest_sessionfinish(session, exitstatus):
    # CTest runs one function at a time, and must not count a skip as a pass.
    if exitstatus == 0 and session.config.pluginmanager.get_plugin("terminalreporter").stats.get(
        "skipped"
    ):
        session.exitstatus = 77
