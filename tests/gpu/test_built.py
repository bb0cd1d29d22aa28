"""What the user built or installed, on a real GPU. Each is skipped without one."""

import concurrent.futures
import importlib.util
import shutil
import sys
from pathlib import Path

import pytest
from environments import SOURCE
from harness import codes, shows
from test_gpu import TOOLKITS, gpu  # noqa: F401

MAIN = """#include <cstdio>
void second(int* p);
__global__ void first(int* p) { *p = 1; }
int main() {
  int* p = nullptr;
  cudaError_t error = cudaMalloc(&p, 4);
  if (!error) { first<<<1, 1>>>(p); error = cudaGetLastError(); }
  if (!error) { second(p); error = cudaGetLastError(); }
  if (!error) error = cudaDeviceSynchronize();
  puts(cudaGetErrorName(error));
  return error != cudaSuccess;
}"""
SECOND = "__global__ void twice(int* p) { *p *= 2; }\nvoid second(int* p) { twice<<<1, 1>>>(p); }"


def code(kind, number):
    return f"-gencode=arch=compute_{number},code={kind}_{number}"


# The flags for each of the two source files. The link gets the first's.
BUILDS = [
    ("", ""),
    ("-arch=sm_90", "-arch=sm_90"),
    ("-arch=sm_90a", "-arch=sm_90a"),
    ("-arch=sm_80", "-arch=sm_80"),
    (code("sm", 80), code("sm", 80)),
    (code("sm", 90), code("sm", 90)),
    (code("compute", 75), code("compute", 75)),
    (code("compute", 90), code("compute", 90)),
    ("-arch=sm_90", code("sm", 80)),
    ("-arch=sm_90", "-arch=sm_80"),
    ("-arch=sm_90 -rdc=true", "-arch=sm_90 -rdc=true"),
    ("-arch=sm_80 -rdc=true", "-arch=sm_80 -rdc=true"),
    (code("sm", 80) + " -rdc=true", code("sm", 80) + " -rdc=true"),
    ("-arch=sm_90 -G", "-arch=sm_90 -G"),
    (code("sm", 80) + " -Xfatbin=-compress-all", code("sm", 80) + " -Xfatbin=-compress-all"),
    ("-arch=sm_90 -Xfatbin=-compress-all", "-arch=sm_90"),
    ("-arch=sm_100", "-arch=sm_100"),
]


@pytest.mark.parametrize("toolkit", TOOLKITS)
def test_verdict_is_what_then_happens(gpu, toolkit):  # noqa: F811
    if gpu.number != "90":
        pytest.skip("the builds are chosen for a GPU of compute capability 9.0")
    root = gpu.system if toolkit == "system" else Path(toolkit)
    machine = gpu.write("machine.json", gpu.probe("query", "--json"))
    sources = [gpu.write("main.cu", MAIN), gpu.write("second.cu", SECOND)]
    has_100 = "sm_100" in gpu.run(root / "bin/nvcc", "--list-gpu-code")

    def outcome(index):
        for source, flags in zip(sources, BUILDS[index], strict=True):
            gpu.run(
                root / "bin/nvcc", "-c", source, "-o", f"{index}{source.stem}.o", *flags.split()
            )
        link = BUILDS[index][0].split() if "rdc" in BUILDS[index][0] else []
        gpu.run(root / "bin/nvcc", f"{index}main.o", f"{index}second.o", "-o", f"app{index}", *link)
        report = gpu.json("inspect", f"app{index}", "--target-machines", machine, status=None)
        return BUILDS[index], report["ok"], gpu.run(f"./app{index}", status=None).strip()

    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        outcomes = list(pool.map(outcome, range(len(BUILDS) - (not has_100))))
    print(*outcomes, sep="\n")
    assert {ok for _, ok, _ in outcomes} == {True, False}
    assert [seen for seen in outcomes if seen[1] != (seen[2] == "cudaSuccess")] == []


def site_packages():
    torch = importlib.util.find_spec("torch")
    if not torch:
        pytest.skip("this Python has no PyTorch")
    return Path(torch.origin).parent.parent


def test_installed_frameworks_are_sound(gpu):  # noqa: F811
    gpu.set(CONDACUDA_PYTHON=sys.executable)
    print(gpu.probe("inspect", site_packages(), status=None))
    assert codes(gpu.json("inspect", site_packages())) == []
    report = gpu.json("inspect", site_packages() / "torch", "--gpus", "3.5", status=1)
    assert "arch-not-runnable" in codes(report)


@pytest.mark.parametrize("how", ["package", "jit"])
def test_torch_extension(gpu, how):  # noqa: F811
    site_packages()
    shutil.copytree(SOURCE / "examples/torch_extension", gpu.source)
    gpu.set(CONDACUDA_PYTHON=sys.executable, PYTHONPATH=gpu.tmp / "site")
    run = ["run", "--with", "torch", "--", sys.executable]
    check = "x = torch.arange(1000.0, device='cuda'); print(torch.equal(torch.ops.squared.apply(x), x * x))"
    if how == "jit":
        load = "from torch.utils.cpp_extension import load; load('squared', ['source/squared.cu'])"
        assert gpu.probe(*run, "-c", f"import torch; {load}; {check}").endswith("True\n")
        return
    gpu.probe(
        *run,
        "-m",
        "pip",
        "install",
        "--no-build-isolation",
        "--no-deps",
        "--no-index",
        "--target",
        "site",
        gpu.source,
    )
    assert gpu.run(sys.executable, "-c", f"import squared, torch; {check}").endswith("True\n")


def test_toolkit_of_another_major_than_torch(gpu):  # noqa: F811
    site_packages()
    gpu.set(CONDACUDA_PYTHON=sys.executable)
    major = gpu.json("doctor")["frameworks"]["torch"]["cuda_version"][:2]
    others = [
        path
        for path in TOOLKITS[1:]
        if not gpu.json("list", "--env", path)["toolkits"][0]["version"].startswith(major)
    ]
    if not others:
        pytest.skip("there is no toolkit of another major")
    output = gpu.probe("run", "--env", others[0], "--with", "torch", "touch", "ran", status=1)
    shows(output, "framework-mismatch", f"set --env to {gpu.system}")
    assert not (gpu.tmp / "ran").exists()
    gpu.probe("run", "--env", gpu.system, "--with", "torch", "touch", "ran")
