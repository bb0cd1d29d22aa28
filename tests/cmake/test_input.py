"""Input as people type it, and input that is wrong."""

import pytest
from environments import E, clone
from harness import shows


@pytest.mark.parametrize(
    "typed",
    ["~/envs/cuda/", "./home/envs/cuda", "home/envs/cuda/bin/", " cuda ", "~/envs/cuda/bin/nvcc"],
)
def test_ways_to_name_an_environment(sh, typed):
    (sh.home / "envs").mkdir()
    (sh.home / "envs/cuda").symlink_to(E("12.4"))
    (sh.home / ".condarc").write_text(
        "# mine\r\nenvs_dirs:\r\n  - ~/envs/  # here\r\nchannels:\r\n  - conda-forge\r\n"
    )
    sh.configure(ENV=typed)
    sh.run_cmake(sh.build, cwd="/")
    assert (
        sh.report()["toolkit"]["root"]
        == sh.json("doctor", "--env", typed)["toolkit"]["root"]
        == str(E("12.4"))
    )


@pytest.mark.parametrize(
    ("setting", "valid"),
    [
        ("DEVICE_CHECK", "AUTO, REQUIRED, OFF"),
        ("RPATH", "INSTALL, BUILD, OFF"),
        ("USE_VERSION", "12.4"),
        ("IGNORE", "mixed-packages"),
        ("ENABLE_LANGUAGE", "ON, OFF"),
        ("MIN_GPUS", "number"),
        ("MIN_MEMORY", "16G"),
    ],
)
def test_bad_setting_stops_even_an_optional_search(sh, setting, valid):
    sh.project("find_package(CondaCUDA QUIET)")
    shows(
        sh.configure(status=1, **{setting: "perhaps"}),
        "invalid-setting",
        f"CondaCUDA_{setting} cannot be 'perhaps'",
        valid,
    )


def test_unknown_names(sh):
    sh.project("find_package(CondaCUDA REQUIRED COMPONENTS cublass)")
    shows(sh.configure(status=1), "invalid-setting", "cublass", "cublas, ")
    sh.set(CONDA_ENVS_PATH=E("12.4").parent)
    shows(
        sh.probe("doctor", "--env", "nonesuch", status=1),
        "toolkit-not-found",
        "nonesuch",
        "environments here",
    )


def test_component_in_another_letter_case(sh):
    sh.project(
        "find_package(CondaCUDA REQUIRED COMPONENTS cuBLAS)",
        "if(NOT CondaCUDA_cuBLAS_FOUND)\nmessage(FATAL_ERROR)\nendif()",
        link="CondaCUDA::cuBLAS CondaCUDA::cublas",
    )
    sh.configure(ENV=E("full"))
    sh.builds("12.4")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "Usage"),
        ("docter", "doctor"),
        ("doctor --evn x", "--env"),
        ("doctor --env", "missing"),
        ("doctor extra", "extra"),
        ("doctor --device-check maybe", "REQUIRED"),
        ("doctor --with nope", "cublas"),
        ("inspect", "FILE"),
        ("run", "COMMAND"),
        ("create", "--env"),
        ("shell-hook --shell csh", "fish"),
        ("report x --format pdf", "junit"),
    ],
)
def test_wrong_usage(sh, arguments, words):
    assert words in sh.probe(*arguments.split(), status=2)


def test_help(sh):
    commands = [
        line.split()[0] for line in sh.probe("--help").splitlines() if line.startswith("  ")
    ]
    assert len(commands) == 10
    for command in commands:
        assert f"condacuda {command}" in sh.probe(command, "--help").split("Examples:")[1]


@pytest.mark.parametrize("name", ["with space é", "it's"])
def test_odd_paths_work(way, name):
    env = clone("no-compiler", way.tmp / name / "env")
    way.source, way.build = way.tmp / name / "source", way.tmp / name / "build"
    way.configure(ENV=env)
    way.builds("12.4")


@pytest.mark.parametrize("character", ';$",')
def test_paths_that_the_tools_cannot_take(sh, character):
    env = clone("no-compiler", sh.tmp / f"a{character}{{b}}")
    sh.refused("unsupported-path", f"the character {character}", env, env=env)


def test_text_stays_text(sh):
    odd = """")\nmessage(FATAL_ERROR injected) #${X}@X@$(touch ran)`touch ran`]]\\é<&>"""
    sh.set(CONDACUDA_ENV=odd)
    output = sh.configure(status=1)
    assert "#${X}@X@$(touch ran)`touch ran`]]\\é<&>" in output and output.count("CMake Error") == 1
    assert odd in sh.report()["findings"][0]["message"] and not (sh.tmp / "ran").exists()


def test_locale_changes_nothing(sh):
    if (
        sh.run(
            "sh", "-c", f"localedef -i tr_TR -f ISO-8859-9 {sh.tmp}/tr_TR >/dev/null 2>&1; echo $?"
        )
        != "0\n"
    ):
        pytest.skip("there are no locale sources")
    arguments = ["doctor", "--env", E("full"), "--with", "NVML,CUDA_DRIVER", "--json"]
    plain = sh.probe(*arguments)
    sh.set(LOCPATH=sh.tmp, LC_ALL="tr_TR", LANGUAGE="tr", CONDACUDA_CACHE_DIR=sh.tmp / "cache")
    assert sh.probe(*arguments) == plain


def test_oversized_file_is_refused(sh):
    with open(sh.tmp / "huge.json", "wb") as file:
        file.truncate(2**36)
    shows(sh.probe("report", "huge.json", status=1), "file-unreadable", "32 MiB")
