"""A shrunk trace whose links lead to something else now, and runs that race for one name."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support.generator import mktrace
from support.legacy_csv import profile
from support.needs import needs_otf2
from support.paths import program_path
from support.programs import run
from support.shrinking import shrink


@pytest.mark.parametrize("form", ["otf", pytest.param("otf2", marks=needs_otf2)])
def test_an_original_that_was_recorded_again_is_damage(form):
    options = "-p", 3, "-n", 20, "-z", 0, "-F", form
    mktrace(*options, stem="a/t")
    shrink(f"a/t.{form}", "-l", "1,2", "-o", "a/small")
    shutil.copytree("a", "copied", symlinks=True, copy_function=shutil.copy)
    shutil.copytree("a", "resolved", copy_function=shutil.copy)
    mktrace(*options, "-r", 2, stem="b/t")
    shutil.copytree("b", "a", dirs_exist_ok=True)

    assert "has changed since otfshrink linked to it" in profile("a/small", status=2).stderr
    run("otfprofile", "a/small", "--notex", "--strict", status=1)
    assert "has changed" in run("otfdump", f"a/small.{form}", status=2).stderr
    shrink("a/small", "--copy", "-o", "again", status=111)
    for directory in "copied", "resolved":
        assert profile(f"{directory}/small", "--strict").stderr == ""
    shrink(f"a/t.{form}", "-l", "1,2", "-o", "a/small")
    assert profile("a/small", "--strict").stderr == ""


def test_one_of_two_runs_wins_whole():
    lists = {"a": "1-48", "b": "17-64"}
    for name in lists:
        mktrace("-p", 64, "-n", 1, "-z", 0, stem=f"{name}/t")
    for _ in range(8):
        runs = [subprocess.Popen([program_path("otfshrink"), "-i", f"{name}/t", "-l", ids, "-o",
                                  "out"]) for name, ids in lists.items()]
        assert [each.wait() for each in runs] == [0, 0]
        links = list(Path().glob("out.*.events"))
        assert len({os.readlink(link)[0] for link in links}) == 1
        assert {link.name.split(".")[1] for link in links} == {
            line.split(":")[0] for line in Path("out.otf").read_text().split()}
