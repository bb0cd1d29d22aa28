"""Times CondaCUDA against stock CMake. It measures, and asserts no speed.

cmake --workflow --preset test && cmake --workflow --preset release
CONDACUDA_TEST_ENVIRONMENTS=build/test/conda CONDACUDA_TEST_BUILD=build/release \\
    build/test/conda/python/bin/python tests/benchmark/configure.py [PART...]

The parts are configures, compiles, provisioning and scaling.
"""

import ast
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))
from environments import BUILD, PACKAGES, SOURCE, TOOL, E, clone, target  # noqa: E402

RUNS = 5
CMAKE = E("cmake-4.4") / "bin/cmake"
TARGET = "add_executable(app main.cpp kernel.cu)\n"


def seconds(*command, **variables):
    started = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env={**os.environ, **variables})
    return time.perf_counter() - started


def peak_mib(*command, **variables):
    """By way of GNU time, since a child of Python would report Python's own memory."""
    output = subprocess.run(
        ["/usr/bin/time", "-f", "%M", *command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, **variables},
    )
    return int(output.stderr.split()[-1]) / 1024


def project(folder, body):
    shutil.copytree(SOURCE / "tests/cmake/witness", folder)
    (folder / "CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.22)\n" + body + TARGET)
    return folder


class Way:
    """One way to configure the same program."""

    def __init__(self, work, name, body, *options):
        self.name = name
        self.source = project(work / name.replace(" ", "-"), body)
        self.options = options

    def configure(self, fresh=True):
        build = self.source / "build"
        if fresh:
            shutil.rmtree(build, ignore_errors=True)
        return seconds(CMAKE, "-GNinja", "-S", self.source, "-B", build, *self.options)


def compare(stock, way, work):
    """Each round starts with an empty cache and data folder, and times stock CMake anew."""
    rounds = []
    for _ in range(RUNS):
        for folder in ["cache", ".local"]:
            shutil.rmtree(work / folder, ignore_errors=True)
        base, cold, warm = stock.configure(), way.configure(), way.configure()
        again = way.configure(False) - stock.configure(False)
        rounds.append((base, cold, cold / base, cold - base, warm, warm / base, again))
    print(
        "{}: stock {:.2f} s; empty cache {:.2f} s, {:.2f}x, {:+.1f} s; "
        "warm cache {:.2f} s, {:.2f}x; reconfigure {:+.2f} s".format(
            way.name, *map(statistics.median, zip(*rounds, strict=True))
        )
    )


def configures(work, env):
    plain = "project(p CXX CUDA)\nfind_package(CUDAToolkit REQUIRED)\n"
    find = "find_package(CondaCUDA REQUIRED)\n"
    named = f"-DCondaCUDA_ENV={env}"
    toolchain = work / "prefix/share/cmake/CondaCUDA/CondaCUDAToolchain.cmake"
    stock = Way(work, "stock", plain, f"-DCMAKE_CUDA_COMPILER={env}/bin/nvcc")
    stock.configure()
    for way in [
        Way(
            work,
            "find_package",
            "project(p CXX)\n" + find,
            named,
            f"-DCondaCUDA_ROOT={work}/prefix",
        ),
        Way(work, "toolchain file", plain, named, "--toolchain", toolchain),
        Way(work, "subfolder", f"project(p CXX)\nadd_subdirectory({SOURCE} cc)\n" + find, named),
    ]:
        compare(stock, way, work)


def compiles(work, env):
    """The same compilers and architecture, with and without the seal."""
    common = ["-DCMAKE_CUDA_ARCHITECTURES=80", "-DCMAKE_CUDA_HOST_COMPILER=c++"]
    toolchain = work / "prefix/share/cmake/CondaCUDA/CondaCUDAToolchain.cmake"
    body = f"project(p CXX CUDA)\ninclude_directories(SYSTEM {target(env)}/include)\n"
    ways = [
        Way(work, "bare", body, *common, f"-DCMAKE_CUDA_COMPILER={env}/bin/nvcc"),
        Way(work, "sealed", body, *common, f"-DCondaCUDA_ENV={env}", "--toolchain", toolchain),
    ]
    for way in ways:
        way.configure()
    ratios = []
    for _ in range(8 * RUNS):
        bare, sealed = (
            seconds(CMAKE, "--build", way.source / "build", "--clean-first", "-j1") for way in ways
        )
        ratios.append(sealed / bare)
    print(f"a sealed build: {statistics.median(ratios):.3f}x")


def provisioning(work, env):
    """Packages are already downloaded. The bare tool is given the packages that we ask for."""
    body = "project(p CXX)\nfind_package(CondaCUDA REQUIRED)\n"
    root = f"-DCondaCUDA_ROOT={work}/prefix"
    made = Way(work, "made", body, root, "-DCondaCUDA_PROVISION=ON", "-DCondaCUDA_USE_VERSION=12.6")
    bare = Way(work, "named", body, root, f"-DCondaCUDA_ENV={work}/by-hand")
    made.configure()
    history = next(work.glob(".local/share/condacuda/envs/*/conda-meta/history")).read_text()
    specs = ast.literal_eval(re.search(r"# update specs: (.*)", history)[1])
    create = [
        TOOL,
        "create",
        "-qy",
        "-p",
        work / "by-hand",
        "-c",
        "conda-forge",
        "--override-channels",
    ]
    rounds = []
    for _ in range(RUNS):
        for folder in ["cache", ".local", "by-hand"]:
            shutil.rmtree(work / folder, ignore_errors=True)
        by_hand = seconds(*create, *specs) + bare.configure()
        shutil.rmtree(work / "cache")
        first = made.configure()
        bare.configure()
        rounds.append((by_hand, first, first / by_hand, made.configure() - bare.configure()))
    print(
        "by hand {:.1f} s; provisioned {:.1f} s, {:.2f}x; once made {:+.3f} s".format(
            *map(statistics.median, zip(*rounds, strict=True))
        )
    )


def report(name, *command, **variables):
    seconds(*command, **variables)
    median = statistics.median(seconds(*command, **variables) for _ in range(RUNS))
    print(f"{name}: {median:.3f} s, {peak_mib(*command, **variables):.0f} MiB")


def scaling(work, env):
    probe = work / "prefix/bin/condacuda"
    records = [path.name for path in env.glob("conda-meta/*.json")]
    for count in [100, 1000]:
        for i in range(count):
            prefix = work / f"envs{count}/env{i}"
            files = [
                "bin/nvcc",
                "bin/nvcc.profile",
                f"targets/{target(env).name}/include/cuda_runtime.h",
            ]
            for name in files + [f"conda-meta/{record}" for record in records]:
                (prefix / name).parent.mkdir(parents=True, exist_ok=True)
                (prefix / name).touch()
        report(
            f"list, {count} environments", probe, "list", CONDA_ENVS_PATH=str(work / f"envs{count}")
        )
    big = clone("12.4", work / "big")
    for count in [1000, 10000]:
        for i in range(count - len(records)):
            record = {"name": f"filler{i}", "files": [f"lib/filler{i}/{n}" for n in range(100)]}
            (big / f"conda-meta/filler{i}-1.0-0.json").write_text(json.dumps(record))
        report(f"doctor with a warm cache, {count} packages", probe, "doctor", "--env", big)


def main():
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        os.environ.update(
            HOME=folder,
            CONDA_PKGS_DIRS=PACKAGES,
            CONDACUDA_CACHE_DIR=f"{folder}/cache",
            PATH=f"{os.environ['PATH']}:{Path(sys.executable).parent}",
        )
        seconds(CMAKE, "--install", BUILD, "--prefix", work / "prefix")
        for part in [configures, compiles, provisioning, scaling]:
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                part(work, E("12.4"))


main()
