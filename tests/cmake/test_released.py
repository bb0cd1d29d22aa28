"""What a release offered, and what users stored with it. The files in released/ never change."""

import json
import re
import shutil

import pytest
from environments import SOURCE, E
from harness import PROBE, checked_report

RELEASES = sorted((SOURCE / "tests/cmake/released").iterdir())
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def fields(value, path=""):
    """Each field of a JSON value, with its type."""
    if isinstance(value, list):
        return set().union(*(fields(item, path + "[]") for item in value))
    if isinstance(value, dict):
        return set().union(*(fields(item, f"{path}.{key}") for key, item in value.items()))
    return {f"{path}: {type(value).__name__}"}


def names_on_offer(sh):
    commands = re.findall(r"^  ([a-z-]+) ", sh.probe("--help"), re.M)
    names = {
        "options": [
            f"{command} {option}"
            for command in commands
            for option in re.findall(r"^ +(?:-h, )?(--[a-z-]+)", sh.probe(command, "--help"), re.M)
        ],
        "codes": re.search("any of (.*)", sh.probe("doctor", "--ignore", "x", status=2))[1].split(
            ", "
        ),
        "components": re.search("one of (.*);", sh.probe("doctor", "--with", "x", status=2))[
            1
        ].split(", "),
    }
    sh.fake_gpu("api=12020")
    sh.project(
        "find_package(CondaCUDA REQUIRED COMPONENTS cublas cudnn nccl mpi)",
        """get_cmake_property(variables VARIABLES)
get_cmake_property(commands COMMANDS)
get_directory_property(targets IMPORTED_TARGETS)
message(STATUS "names: ${variables};${commands};${targets}")""",
    )
    everything = re.search("names: (.*)", sh.configure(ENV=E("full"), LAUNCHER="env"))[1].split(";")
    names["cmake"] = [n for n in everything if re.match("CondaCUDA(?!_FIND)|condacuda_", n)]
    names["modules"] = [p.name for p in (SOURCE / "cmake").glob("*.cmake")]
    names["report"] = fields(sh.report()) | fields(sh.json("doctor", "--cuda", "12.1", status=1))
    names["list"] = fields(sh.json("list"))
    names["inspect"] = fields(sh.json("inspect", sh.build / "CondaCUDA/trial/device_query"))
    hook = sh.probe("shell-hook", "--env", E("full"), "--shell", "bash")
    names["run"] = re.findall(r"^export (\w+)=", hook, re.M)
    return {kind: sorted(set(found)) for kind, found in names.items()}


@each_release
def test_names_stay(sh, release):
    offered = names_on_offer(sh)
    for kind, names in json.loads((release / "names.json").read_text()).items():
        assert names and set(names) - set(offered[kind]) == set(), kind


@each_release
def test_report_opens_whole(sh, release):
    saved = checked_report((release / "report.json").read_text())
    for form in ["text", "junit", "markdown", "github"]:
        output = sh.probe("report", release / "report.json", "--format", form, status=1)
        for finding in saved["findings"]:
            assert finding["code"] in output and finding["message"].split("\n")[0] in output
    assert (
        sh.probe("report", release / "report.json", status=1)
        == (release / "report.txt").read_text()
    )


@each_release
def test_machine_file_opens(sh, release):
    """The file is as `query --json` wrote it on an H100."""
    sh.configure(ENV=E("12.4"), TARGET_MACHINES=release / "h100.json")
    assert sh.report()["architectures"] == ["90-real"] and not sh.report()["device_validated"]
    assert "code=[sm_90]" in (sh.build / "build.ninja").read_text()
    sh.quiet()


@each_release
def test_presets_still_work(sh, release):
    sh.project()
    portable = shutil.copy(release / "presets.json", sh.source / "CMakePresets.json")
    local = (release / "user-presets.json").read_text()
    here = {"/opt/envs/cuda12": E("12.9"), "/opt/condacuda": PROBE.parent.parent}
    for there, path in here.items():
        local = local.replace(there, str(path))
    sh.write("CMakeUserPresets.json", local)
    sh.set(CONDA_PREFIX=E("12.4"))
    for name in ["12.4", "12.9"]:
        assert f"CUDA {name}." in sh.run_cmake("--preset", f"cuda-{name}", cwd=sh.source)

    sh.probe("presets", "--cuda", "12.4,13.2", cwd=sh.source)
    before, after = (json.loads(path.read_text()) for path in [release / "presets.json", portable])
    for section in ["configure", "build", "test", "workflow"]:
        assert after[f"{section}Presets"][:-1] == before[f"{section}Presets"]
