"""Drivers and GPUs, through the test driver."""

import os
import pty

import pytest
from environments import E, target
from harness import DRIVER, PROBE, codes, shows

CASES = {
    "no visible GPU": ("gpus=0", {}, "no-device", "note", "sees no GPU"),
    "hidden GPU": ("", {"CUDA_VISIBLE_DEVICES": ""}, "no-device", "note", "CUDA_VISIBLE_DEVICES"),
    "older major": ("api=11080 launch=35", {}, "driver-too-old", "error", "CUDA 11.8"),
    "older minor, PTX": (
        "api=12020 launch=222",
        {"CUDAARCHS": "80"},
        "driver-too-old",
        "error",
        "90-real",
    ),
    "no code for it": (
        "launch=209",
        {"CUDAARCHS": "80-real"},
        "arch-not-runnable",
        "warning",
        "sm_90",
    ),
    "802": ("init=802", {}, "driver-broken", "error", "fabricmanager"),
    "803": ("init=803", {}, "driver-broken", "error", "reboot"),
    "804": ("init=804", {}, "driver-broken", "error", "forward compatibility"),
    "999": ("init=999", {}, "driver-broken", "error", "nvidia_uvm"),
    "crash": ("crash=1", {}, "driver-broken", "error", "crashed"),
    "hang": ("hang=1", {"CONDACUDA_TIME_LIMIT": 1}, "driver-broken", "error", "no answer"),
    "crash in launch": ("crash=2", {}, "driver-broken", "error", "crashed"),
    "busy": ("malloc=46", {}, "device-busy", "warning", "busy"),
    "full": ("malloc=2", {}, "device-busy", "warning", "out of memory"),
    "wrong result": ("wrong=1", {}, "kernel-failed", "error", "wrong result"),
}


def both_modes(sh, code, severity, word):
    for mode, expected in [("AUTO", severity), ("REQUIRED", "error")]:
        status = int(expected == "error")
        shows(
            sh.configure(ENV=E("12.4"), DEVICE_CHECK=mode, status=status),
            code,
            word,
            severity=expected,
        )
        assert not sh.report()["device_validated"]
        shows(
            sh.probe("doctor", "--env", E("12.4"), "--device-check", mode, status=status),
            code,
            word,
            severity=expected,
        )


@pytest.mark.parametrize("case", CASES)
def test_faults(sh, case):
    machine, variables, *finding = CASES[case]
    sh.fake_gpu(machine)
    sh.set(**variables)
    both_modes(sh, *finding)


def test_no_driver(sh):
    both_modes(sh, "no-device", "note", "no NVIDIA driver")
    assert sh.probe("query", "--env", E("12.4"), status=1).endswith("Result = FAIL\n")


def test_real_stub(sh):
    (sh.tmp / "libcuda.so.1").symlink_to(target(E("12.4")) / "lib/stubs/libcuda.so")
    sh.set(LD_LIBRARY_PATH=sh.tmp)
    both_modes(sh, "driver-stub", "warning", sh.tmp / "libcuda.so.1")


def test_older_minor_with_real_code(sh):
    sh.fake_gpu("api=12020")
    for mode in ["AUTO", "REQUIRED"]:
        shows(sh.configure(ENV=E("12.4"), DEVICE_CHECK=mode), "driver-older-minor", severity="note")
        assert sh.report()["device_validated"]


def test_gpu_newer_and_older_than_nvcc(sh):
    sh.fake_gpu("cc=120")
    assert sh.json("doctor", "--env", E("12.4"))["architectures"] == ["90-virtual"]
    sh.fake_gpu("cc=70 api=13020")
    shows(sh.probe("doctor", "--env", E("13.2"), status=1), "arch-unsupported", "12.9 and earlier")


@pytest.mark.parametrize("release", ["12.4", "13.0"])
def test_query(sh, release):
    sh.fake_gpu("gpus=2")
    output = sh.probe("query", "--env", E(release))
    for text in [
        "Device 1: NVIDIA H200",
        "16896",
        "1980 MHz",
        "6016-bit",
        "(1024, 1024, 64)",
        "__CUDA_ARCH__ 900, warp size 32, result correct",
    ]:
        assert text in output
    assert "unknown" not in output and output.endswith("Result = PASS\n")


def test_off_never_loads_the_driver(sh):
    sh.set(LD_LIBRARY_PATH=DRIVER, TEST_GPU_MARK=sh.tmp / "loaded", CONDACUDA_CACHE_DIR="OFF")
    assert "the device check is OFF" in sh.configure(ENV=E("12.4"), DEVICE_CHECK="off")
    assert not (sh.tmp / "loaded").exists()
    sh.configure(DEVICE_CHECK="AUTO", status=None)
    assert (sh.tmp / "loaded").exists()


def test_gate_holds_on_a_reconfigure(way):
    way.fake_gpu()
    way.project("find_package(CondaCUDA)")
    way.configure(ENV=E("12.4"), DEVICE_CHECK="REQUIRED")
    assert way.report()["device_validated"] and way.report()["architectures"] == ["90-real"]
    way.set(TEST_GPU="wrong=1")
    shows(way.configure(status=1), "kernel-failed")
    way.set(CUDA_VISIBLE_DEVICES="")
    shows(way.configure(status=1), "no-device")
    shows(way.configure(IGNORE="no-device,device-not-validated", status=1), "device-not-validated")
    assert not way.report()["ok"]
    way.configure(DEVICE_CHECK="AUTO")
    assert way.report()["architectures"] == ["90-real"], "a login node must not change the build"


@pytest.mark.parametrize(
    ("setting", "enough", "too_much"),
    [
        ("MIN_GPUS", 2, 3),
        ("MIN_COMPUTE_CAPABILITY", "sm_90", "10.0"),
        ("MIN_MEMORY", "139 GiB", "200G"),
    ],
)
def test_needs(sh, setting, enough, too_much):
    sh.fake_gpu("gpus=2")
    sh.configure(ENV=E("12.4"), DEVICE_CHECK="REQUIRED", **{setting: enough})
    shows(sh.configure(status=1, **{setting: too_much}), "device-insufficient")
    option = "--" + setting.lower().replace("_", "-")
    assert codes(sh.json("doctor", "--env", E("12.4"), option, too_much), "warning") == [
        "device-insufficient"
    ]


@pytest.mark.parametrize(
    ("find", "cause"),
    [
        ("find_package(CondaCUDA QUIET COMPONENTS mpi)", "FindMPI cannot build"),
        ("set(CondaCUDA_PROBE_EXECUTABLE /absent)\nfind_package(CondaCUDA QUIET)", "does not run"),
        ("set(CMAKE_HOST_SYSTEM_NAME Darwin)\nfind_package(CondaCUDA QUIET)", "only on Linux"),
    ],
    ids=["FindMPI", "probe", "platform"],
)
def test_gate_holds_when_an_optional_search_ends_early(sh, find, cause):
    sh.fake_gpu()
    sh.write("CMakeLists.txt", f"cmake_minimum_required(VERSION 3.22)\nproject(p C)\n{find}")
    sh.configure(ENV=E("full"))
    assert cause in sh.configure(DEVICE_CHECK=" Required", status=1)


def test_optional_search_after_the_gate_has_passed(sh):
    sh.fake_gpu()
    sh.project("find_package(CondaCUDA REQUIRED)\nfind_package(CondaCUDA QUIET COMPONENTS cudnn)")
    assert "Kernel: passed" in sh.configure(ENV=E("12.4"), DEVICE_CHECK="REQUIRED")


@pytest.mark.parametrize(("no_color", "coloured"), [(None, True), ("1", False)])
def test_colour_on_a_terminal(sh, no_color, coloured):
    sh.set(NO_COLOR=no_color)
    ours, theirs = pty.openpty()
    sh.start(PROBE, "doctor", "--env", "nonesuch", stdout=theirs).wait()
    assert (b"\033[" in os.read(ours, 10000)) == coloured
    assert "\033[" not in sh.probe("doctor", "--env", "nonesuch", status=1)
