import pytest

pytest.register_assert_rewrite("harness")
from harness import Shell, swept  # noqa: E402


@pytest.fixture
def sh(tmp_path):
    return Shell(tmp_path)


def entering_by(*ways):
    @pytest.fixture(params=ways)
    def shell(request, sh):
        sh.toolchain = request.param == "toolchain"
        return sh

    return shell


# Shells whose projects call find_package, or know nothing of us and get the toolchain file.
# The sweep takes each test both ways.
way = entering_by(*swept(["package"], ["toolchain"]))
foreign_way = entering_by(*swept(["toolchain"], ["package"]))
both_ways = entering_by("package", "toolchain")


def pytest_sessionfinish(session, exitstatus):
    # CTest runs one function at a time, and must not count a skip as a pass.
    if exitstatus == 0 and session.config.pluginmanager.get_plugin("terminalreporter").stats.get(
        "skipped"
    ):
        session.exitstatus = 77
