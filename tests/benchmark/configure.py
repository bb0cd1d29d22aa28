"""Times CondaCUDA against stock CMake. It measures, and asserts no speed.

cmake --workflow --preset test && cmake --workflow --preset release
CONDACUDA_TEST_ENVIRONMENTS=build/test/conda CONDACUDA_TEST_BUILD=build/release \\
    build/test/conda/python/bin/python tests/benchmark/configure.py
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))
from environments import BUILD, SOURCE, E, clone, target  # noqa: E402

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


def configures(work, env):
    stock = project(work / "stock", "project(p CXX CUDA)\nfind_package(CUDAToolkit REQUIRED)\n")
    ours = project(work / "ours", "project(p CXX)\nfind_package(CondaCUDA REQUIRED)\n")
    options = {
        stock: [f"-DCMAKE_CUDA_COMPILER={env}/bin/nvcc"],
        ours: [f"-DCondaCUDA_ENV={env}", f"-DCondaCUDA_ROOT={work}/prefix"],
    }

    def configure(source, fresh=True):
        if fresh:
            shutil.rmtree(source / "build", ignore_errors=True)
        return seconds(CMAKE, "-GNinja", "-S", source, "-B", source / "build", *options[source])

    rows = []
    for _ in range(RUNS):
        shutil.rmtree(work / "cache", ignore_errors=True)
        rows.append(
            (
                configure(stock),
                configure(ours),
                configure(ours),
                configure(stock, False),
                configure(ours, False),
            )
        )
    base, cold, warm, again_stock, again = zip(*rows, strict=True)
    print(f"stock, fresh folder: {statistics.median(base):.2f} s")
    for name, times in [("empty cache", cold), ("warm cache", warm)]:
        ratio = statistics.median(t / b for t, b in zip(times, base, strict=True))
        print(f"{name}: {statistics.median(times):.2f} s, {ratio:.2f}x stock")
    print(
        f"reconfigure adds: {statistics.median(t - b for t, b in zip(again, again_stock, strict=True)):.3f} s"
    )


def report(name, *command, **variables):
    seconds(*command, **variables)
    median = statistics.median(seconds(*command, **variables) for _ in range(RUNS))
    print(f"{name}: {median:.3f} s, {peak_mib(*command, **variables):.0f} MiB")


def scaling(work, env, probe):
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


def probe_from_source(work, env):
    shutil.rmtree(work / "cache")
    shutil.rmtree(work / "ours/build")
    command = [
        CMAKE,
        "-GNinja",
        "-S",
        work / "ours",
        "-B",
        work / "ours/build",
        f"-DCMAKE_MODULE_PATH={SOURCE}/cmake",
        f"-DCondaCUDA_ENV={env}",
    ]
    print(f"first configure from source, probe included: {seconds(*command):.1f} s")


def main():
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        os.environ.update(
            HOME=folder,
            CONDACUDA_CACHE_DIR=f"{folder}/cache",
            PATH=f"{os.environ['PATH']}:{Path(sys.executable).parent}",
        )
        seconds(CMAKE, "--install", BUILD, "--prefix", work / "prefix")
        configures(work, E("12.4"))
        scaling(work, E("12.4"), work / "prefix/bin/condacuda")
        probe_from_source(work, E("12.4"))


main()
