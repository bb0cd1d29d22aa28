"""The docs say what the code does."""

import re

import pytest
from environments import SOURCE, E, clone, conda

README = (SOURCE / "README.md").read_text()


def test_every_finding_has_a_section(sh):
    valid = re.search("any of (.*)", sh.probe("doctor", "--ignore", "x", status=2))[1].split(", ")
    sections = re.findall("^### (.*)", (SOURCE / "docs/findings.md").read_text(), re.M)
    assert sorted(sections) == sorted(valid)


def test_every_setting_is_in_the_reference(sh):
    sh.configure(ENV=E("12.4"))
    settings = re.findall(
        r"^(CondaCUDA_\w+):STRING", (sh.build / "CMakeCache.txt").read_text(), re.M
    )
    assert len(settings) > 10
    for name in settings:
        assert f"| `{name}` |" in (SOURCE / "docs/cmake.md").read_text()


def test_links_lead_somewhere():
    for page in [SOURCE / "README.md", *SOURCE.glob("docs/*.md")]:
        for link in re.findall(r"\]\(([^)#]+)", page.read_text()):
            assert (page.parent / link).exists(), (page, link)


def test_recipe_has_our_version(sh):
    assert (
        f"version: {sh.probe('--version').split()[1]}\n"
        in (SOURCE / "packaging/recipe.yaml").read_text()
    )


@pytest.mark.sweep
def test_readme_project(sh):
    sh.project()
    sh.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.22)\n" + re.search("```cmake\n(.*?)```", README, re.S)[1],
    )
    sh.configure(ENV=E("full"))
    sh.builds("12.4")


def test_readme_diagnosis(sh):
    env = clone("12.1", sh.home / "envs/cuda12")
    conda("install", env, "--no-deps", "cuda-cudart-static_linux-64=12.4")
    output = re.sub(
        r"fix: \S+",
        "fix: micromamba",
        sh.probe("doctor", "--env", env, status=1).replace(str(sh.home), "~"),
    )
    assert re.search("```text\n(.*?)```", README, re.S)[1] in output


def test_includes_go_one_way():
    order = re.findall(r"^\| `src/(\w+)/`", (SOURCE / "docs/architecture.md").read_text(), re.M)
    assert sorted(order) == sorted(path.name for path in SOURCE.glob("src/*/"))
    for path in SOURCE.glob("src/*/*pp"):
        for folder in re.findall(r'#include "(\w+)/', path.read_text()):
            assert order.index(folder) >= order.index(path.parent.name), (path, folder)
