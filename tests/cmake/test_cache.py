"""The cache must change nothing but the time, whatever happens to it."""

import random
import re
import shutil
import signal
import subprocess

import pytest
from environments import E, clone, conda, gxx, replace, target
from harness import PROBE, swept

DETECTED = "The CUDA compiler identification"


@pytest.fixture
def own(sh):
    sh.hurry()
    sh.cache = sh.tmp / "cache"
    sh.set(CONDACUDA_CACHE_DIR=sh.cache)
    return sh


def fresh(sh, *arguments, env="12.4", **options):
    shutil.rmtree(sh.build, ignore_errors=True)
    return sh.configure(*arguments, ENV=E(env) if isinstance(env, str) else env, **options)


def build_files(sh):
    # The rule that reruns CMake also lists the modules that did the detection.
    text = re.sub(
        r"^build .*CMakeCache.txt.*",
        "",
        (sh.build / "build.ninja").read_text(),
        flags=re.M,
    )
    return (
        text,
        (sh.build / "CMakeFiles/rules.ninja").read_text(),
        (sh.build / "cmake_install.cmake").read_text(),
        (sh.build / "CMakeCache.txt").read_text(),
    )


BETWEEN = [f"3.{minor}" for minor in range(23, 32)] + [f"4.{minor}" for minor in range(5)]


@pytest.mark.parametrize("cmake", swept(["4.5"], ["3.22", *BETWEEN]))
@pytest.mark.sweep
def test_same_build_files(own, cmake):
    """On every release of CMake whose detection is reused."""
    own.cmake = E(f"cmake-{cmake}") / "bin/cmake"
    assert DETECTED in fresh(own)
    cold = build_files(own)
    assert DETECTED not in fresh(own)
    assert build_files(own) == cold and "kernel.cu" in cold[0]
    assert "no work to do" in own.run_cmake("--build", own.build, "--target", "build.ninja")
    own.builds("12.4")


@pytest.mark.sweep
def test_each_kind_of_change_misses(own):
    env = clone("12.4", own.tmp / "env")
    compiler = replace(own.tmp / "bin/c++", '#!/bin/sh\nexec /usr/bin/g++ "$@"\n')
    own.set(CXX=compiler)
    changes = {
        "nothing cached": lambda: None,
        "a package": lambda: conda("install", env, "cuda-version=12.4", "cuda-nvml-dev"),
        "a compiler": lambda: replace(compiler, f'#!/bin/sh\nexec {gxx(E("12.4"))} "$@"\n'),
        "a flag": lambda: own.set(CUDAFLAGS=own.env["CUDAFLAGS"] + " -lineinfo"),
        "a variable": lambda: own.set(CPATH=own.home),
        "CMake": lambda: setattr(own, "cmake", E("cmake-3.25") / "bin/cmake"),
    }
    for name, change in changes.items():
        change()
        assert DETECTED in fresh(own, env=env), name
        assert (own.build / "CondaCUDA/trial/device_query.cu").exists(), name
    assert DETECTED not in fresh(own, env=env)
    assert not (own.build / "CondaCUDA/trial/device_query.cu").exists()


@pytest.mark.parametrize("records", swept([False], [True]))
@pytest.mark.sweep
def test_later_fault_is_caught(own, records):
    env = clone("12.4", own.tmp / "env")
    if not records:
        shutil.rmtree(env / "conda-meta")
    fresh(own, env=env)
    (target(env) / "include/crt/common_functions.h").unlink()
    for output in [own.configure(status=1), fresh(own, env=env, status=1)]:
        assert "common_functions.h" in output


@pytest.mark.sweep
def test_eight_at_once(own):
    cmake = own.configure_command(ENV=E("12.4"))
    for process in [own.start(*cmake, "-B", own.tmp / f"build{i}") for i in range(8)]:
        output = process.communicate()[0]
        assert process.returncode == 0, output
    assert DETECTED not in fresh(own)
    own.builds("12.4")


@pytest.mark.sweep
def test_killed_at_each_write(own):
    """A preloaded rename() kills the probe with the Nth file written and not yet in place."""
    killer = own.write(
        "kill.cpp",
        """#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
extern "C" int renameat(int, const char*, int, const char*);
extern "C" int rename(const char* from, const char* to) {
  static int count;
  if (std::strstr(from, ".part-") && ++count == std::atoi(std::getenv("KILL_AT"))) std::raise(SIGKILL);
  return renameat(AT_FDCWD, from, AT_FDCWD, to);
}""",
    )
    own.run("g++", "-shared", "-fPIC", killer, "-o", "kill.so")
    kills, step = 0, 1
    # Each run gets past the writes that the one before it finished.
    while True:
        own.set(LD_PRELOAD=own.tmp / "kill.so", KILL_AT=step)
        process = own.start(PROBE, "run", "--env", E("12.4"), "--", "nvcc", "--version")
        output = process.communicate()[0]
        if process.returncode == 0:
            break
        assert process.returncode == -signal.SIGKILL, output
        kills, step = kills + 1, step + 1
    assert kills >= 3 and "release 12.4" in output
    own.set(LD_PRELOAD=None)
    fresh(own)
    own.builds("12.4")


@pytest.mark.sweep
def test_corrupt(own):
    fresh(own)
    chance = random.Random(1)
    for path in own.cache.glob("results/*"):
        data = bytearray(path.read_bytes())
        data[chance.randrange(len(data))] ^= 1
        path.write_bytes(data if chance.random() < 0.5 else data[: len(data) // 2])
    assert DETECTED in fresh(own)
    own.builds("12.4")
    assert DETECTED not in fresh(own)


@pytest.mark.parametrize("options", swept(["size=16k"], ["ro"]))
@pytest.mark.sweep
def test_read_only_or_full(own, options):
    own.cache.mkdir()
    if subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("there are no mount namespaces here")
    mounted = f'mount -t tmpfs -o {options},mode=700 tmpfs {own.cache} && exec "$@"'
    own.run("unshare", "-rm", "sh", "-c", mounted, "sh", *own.configure_command(ENV=E("12.4")))
    own.builds("12.4")
    assert own.report()["ok"]


@pytest.mark.sweep
def test_eviction_spares_built_programs(own):
    own.toolchain = True
    own.set(CONDACUDA_CACHE_LIMIT="0.2M")
    fresh(own)
    own.builds("12.4")
    own.probe("doctor", "--env", E("12.9"))
    assert 0 < sum(path.stat().st_size for path in own.cache.glob("results/*")) <= 0.2 * 2**20
    own.run_cmake("--build", own.build, "--clean-first")
    shutil.rmtree(own.cache)
    own.builds("12.4", own.build / "app")
