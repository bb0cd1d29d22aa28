"""The commands in the README and the guides work as they are typed."""

import json
import re
import shutil
import zipfile

import pytest
from environments import SOURCE, E
from guides import as_reader, blocks, follow
from harness import PROBE
from test_torch import with_torch

GUIDES = "ci clusters cmake inspecting provisioning pytorch recipes troubleshooting".split()
NOT_RUN = {
    "DEVICE_CHECK=REQUIRED": "it needs a GPU",
    "srun": "it needs a cluster",
    "GGML_CUDA": "it builds another project",
    "SMS=90": "it builds another project",
    "all_reduce_perf": "it builds another project",
    "--with-cuda": "it builds another project",
}


def test_every_block_is_run():
    """Each has a word that some test hands to follow()."""
    tests = "".join(path.read_text() for path in SOURCE.glob("tests/cmake/test_*.py"))
    calls = re.findall(r'follow\(\s*\w+,\s*"(\S+)",(.*?)\)', tests, re.S)
    for page in ["README.md", *(f"docs/{name}.md" for name in GUIDES)]:
        words = [w for name, rest in calls if name == page for w in re.findall('"(.*?)"', rest)]
        for text in blocks(page):
            # The first block runs these very tests.
            assert any(word in text for word in [*words, *NOT_RUN, "--preset test"]), (page, text)


def in_a_fresh_clone(sh):
    shutil.copytree(
        SOURCE,
        sh.source,
        ignore=lambda folder, names: ["build", ".git"] if folder == str(SOURCE) else [],
    )
    sh.set(PATH=f"{sh.tool('cmake').parent}:{sh.env['PATH']}")


def test_readme_someone_elses_project(sh):
    in_a_fresh_clone(sh)
    sh.hurry()
    assert "CUDA runtime 12.4" in follow(sh, "README.md", "build/theirs", "examples/make")
    assert "CUDA runtime 12.4" in sh.run("env", "-i", sh.source / "examples/make/vector_add")


@pytest.mark.sweep
def test_readme_from_the_top(sh):
    """With no condacuda, no cache and no CUDA on PATH to begin with."""
    in_a_fresh_clone(sh)
    path = sh.env["PATH"].replace(f"{PROBE.parent}:", "").replace(f"{sh.system}/bin:", "")
    sh.set(PATH=f"{E('wheels')}/bin:{path}", PIP_NO_CACHE_DIR=1)
    sh.set(CUDA_HOME=None, CONDACUDA_CACHE_DIR=None, CONDACUDA_DATA_DIR=None, CMAKE_GENERATOR=None)
    output = follow(sh, "README.md", "venv", "build/mine", "build/theirs", "install torch")
    assert output.count("\nCUDA runtime 1") == 2 and output.endswith("squared.apply\n")
    shutil.rmtree(sh.source / "build/venv")


@pytest.mark.sweep
def test_demo(sh):
    in_a_fresh_clone(sh)
    assert "\nCUDA runtime 1" in sh.run_cmake("--workflow", "--preset", "demo", cwd=sh.source)


def with_makefile(sh, options=""):
    sh.project()
    sh.write("Makefile", f"all:\n\t$(CUDA_HOME)/bin/nvcc main.cpp -o made {options}\n")


@pytest.mark.sweep
def test_provisioning(sh):
    as_reader(sh)
    sh.toolchain = True
    with_makefile(sh, "-lcublas")
    follow(sh, "docs/provisioning.md", "condacuda presets", "--with cublas")
    assert "cuda-13.0" in sh.run_cmake("--list-presets", cwd=sh.source)
    assert json.loads((sh.source / "build/CondaCUDA/report.json").read_text())["ok"]
    sh.builds("12.4", sh.source / "made")


@pytest.mark.sweep
def test_pytorch(sh):
    with_torch(sh, "2.11")
    sh.run("python", "-m", "pip", "install", "-q", "--force-reinstall", "pip")
    follow(sh, "docs/pytorch.md", "--no-build-isolation", "condacuda bind")
    show = "import squared, torch.utils.cpp_extension as e; print(e.CUDA_HOME)"
    assert "/homes/cuda-13.0" in sh.run("python", "-c", show)


@pytest.mark.sweep
def test_inspecting(sh):
    as_reader(sh)
    sh.toolchain = True
    sh.project()
    sh.set(CUDAARCHS="80")
    follow(sh, "docs/cmake.md", "--toolchain")
    sh.run_cmake("--build", sh.source / "build")
    assert re.search("app +runs +ptx", follow(sh, "docs/inspecting.md", "inspect build"))
    (sh.source / "dist").mkdir()
    with zipfile.ZipFile(sh.source / "dist/app-1-py3-none-any.whl", "w") as wheel:
        wheel.write(sh.source / "build/app", "app/app")
    follow(sh, "docs/inspecting.md", "dist/")
    assert json.loads((sh.source / "inspection.json").read_text())["ok"]


def test_troubleshooting(sh):
    with_makefile(sh, "-arch=sm_999")
    sh.set(CUDA_HOME=E("12.4"))
    output = follow(sh, "docs/troubleshooting.md", "condacuda explain", status=None)
    assert "arch-unsupported" in output


@pytest.mark.sweep
def test_recipes(sh):
    sh.set(PATH=f"{sh.tool('cmake').parent}:{sh.env['PATH']}")
    sh.run(E("wheels") / "bin/python", "-m", "venv", "venv")
    sh.set(PATH=f"{sh.tmp}/venv/bin:{sh.env['PATH']}")
    sh.toolchain = True
    sh.project(link="CUDA::cublas")
    build = 'requires = ["scikit-build-core"]\nbuild-backend = "scikit_build_core.build"'
    sh.write("pyproject.toml", f'[build-system]\n{build}\n[project]\nname = "app"\nversion = "1"\n')
    follow(sh, "docs/recipes.md", "condacuda create", "-- pip install .")
    sh.builds("12.4", next(sh.tmp.glob("venv/lib/*/site-packages/bin/app")))
