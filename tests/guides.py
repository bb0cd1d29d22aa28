"""The commands that the README and the guides print."""

import re

from environments import SOURCE, E


def blocks(page):
    return re.findall("```sh\n(.*?)```", (SOURCE / page).read_text(), re.S)


def block(page, word):
    (found,) = [text for text in blocks(page) if word in text]
    return found


def as_reader(sh):
    """The guides call `cmake` by name, and their environment `cuda12`."""
    sh.set(PATH=f"{sh.tool('cmake').parent}:{sh.env['PATH']}")
    (sh.home / ".conda/envs").mkdir(parents=True)
    (sh.home / ".conda/envs/cuda12").symlink_to(E("12.4"))


def follow(sh, page, *words, status=0):
    """Types the blocks that have these words into one shell, in the project's folder."""
    script = "".join(block(page, word) for word in words)
    return sh.run("bash", "-ec", script, cwd=sh.source, status=status)
