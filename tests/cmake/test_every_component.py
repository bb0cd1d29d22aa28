"""The table of components, held against conda-forge's packages."""

import re
import shlex
import shutil

import pytest
from environments import clone

# One is for Jetson alone, and the other comes from pip.
ELSEWHERE = {"cudla", "torch"}


def every_name(sh):
    names = re.search("one of (.*);", sh.probe("doctor", "--with", "x", status=2))[1].split(", ")
    archives = [
        f"{name}_static" for name in [*names, "nvptxcompiler", "cusolver_lapack", "cusolver_metis"]
    ]
    known = [
        n
        for n in [*archives, "cufft_static_nocallback"]
        if "invalid" not in sh.probe("doctor", "--env", "/", "--with", n, status=None)
    ]
    return [name for name in names + known if name not in ELSEWHERE]


@pytest.mark.parametrize("release", ["12.1", "12.9", "13.2"])
@pytest.mark.sweep
def test_each_fix_cures(sh, release):
    """`doctor` compiles each one's header and links its library. A package that the channel lacks skips."""
    env = clone(release, sh.tmp / "env")
    fixes = {}
    for name in every_name(sh):
        report = sh.json("doctor", "--env", env, "--with", name, status=None)
        fault = next((f for f in report["findings"] if f["severity"] == "error"), None)
        if fault and "command" not in fault["fix"]:
            assert "it is in the releases" in fault["message"], fault
        elif fault:
            fixes.setdefault(shlex.join(fault["fix"]["command"]), []).append(name)
    assert fixes
    not_on_offer, not_cured = [], {}
    for command, names in fixes.items():
        shutil.rmtree(env)
        clone(release, env)
        if "installed" not in sh.run(
            "sh", "-c", f"{command} >/dev/null 2>&1 && echo installed", status=None
        ):
            not_on_offer += names
            continue
        output = sh.probe("doctor", "--env", env, "--with", ",".join(names), status=None)
        if "No error found" not in output:
            not_cured[command] = output
    assert not not_cured, "\n".join(not_cured.values())
    if not_on_offer:
        pytest.skip(f"the others passed, but these could not be installed: {not_on_offer}")
