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
    not_on_offer, cured = [], {}
    for name in every_name(sh):
        base = sh.json(
            "doctor", "--env", clone(release, sh.tmp / "env"), "--with", name, status=None
        )
        fix = next((f for f in base["findings"] if f["severity"] == "error"), None)
        shutil.rmtree(sh.tmp / "env")
        if fix and "command" not in fix["fix"]:
            assert "it is in the releases" in fix["message"], fix
        elif fix:
            cured.setdefault(shlex.join(fix["fix"]["command"]), []).append(name)
    assert cured
    for command, names in cured.items():
        env = clone(release, sh.tmp / "env")
        if "installed" in sh.run(
            "sh", "-c", f"{command} >/dev/null 2>&1 && echo installed", status=None
        ):
            sh.probe("doctor", "--env", env, "--with", ",".join(names))
        else:
            not_on_offer += names
        shutil.rmtree(env)
    if not_on_offer:
        pytest.skip(f"the others passed, but these could not be installed: {not_on_offer}")
