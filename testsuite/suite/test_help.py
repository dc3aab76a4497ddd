"""Every option in a help text is accepted, documented and completed."""

import re
import shutil

import pytest

from support.needs import needs_programs, tool
from support.paths import BUILD, SOURCE, program_path
from support.programs import run

pytestmark = pytest.mark.parametrize("program", ["otfdisplay", "otfdump", "otfprofile",
                                                 "otfshrink"])


def options(program):
    """The spellings of each option."""
    lines = re.findall(r"^ {1,6}((?:-\w, )?-[\w-]+)", run(program, "--help").stdout, re.M)
    assert len(lines) > 10
    return [line.split(", ") for line in lines]


def spellings(program):
    return [spelling for option in options(program) for spelling in option]


def test_options_are_accepted(program):
    def is_unknown(option):
        return re.search("unknown|no command", run(program, option, status=None).stderr)
    assert is_unknown("--zzzzzz")
    assert [option for option in spellings(program) if is_unknown(option)] == []


def section(text, start, heading):
    return re.search(rf"^{start}{heading}\n(.*?)(?=^{start}|\Z)", text, re.M | re.S)[1]


def test_options_are_in_the_manual(program):
    """Each has an item under Options, and no item is left of an option that is gone."""
    text = section((SOURCE / "doc" / f"{program}.md").read_text(), "## ", "Options")
    items = re.findall(r"^- ((?:`-[\w-]+`(?:, )?)+)", text, re.M)
    assert set(re.findall(r"[\w-]+", " ".join(items))) == set(spellings(program))


def test_options_are_in_the_manual_page(program):
    pages = [page for top in (BUILD, SOURCE) if (page := top / "man" / f"{program}.1").exists()]
    if not pages:
        pytest.skip("built without lowdown")
    text = re.sub(r"\\f[BIRP]", "", pages[0].read_text()).replace("\\-", "-")
    assert set(spellings(program)) <= set(re.findall(r"[\w-]+", section(text, ".SH ", "OPTIONS")))
    assert section(text, ".SH ", "NAME").startswith(f"{program} - ")
    for heading in "SYNOPSIS", "DESCRIPTION", "EXIT STATUS", "SEE ALSO":
        assert section(text, ".SH ", heading).strip()


@needs_programs("bash")
def test_options_are_completed(program):
    shutil.copy(SOURCE / "build-aux" / "completion.bash", program)
    script = '. "./$1"; complete -p "$1" >&2; _otfutils "$2" -; echo "${COMPREPLY[@]}"'
    result = run(tool("bash"), "-c", script, "bash", program, program_path(program))
    assert result.stdout.split() == spellings(program)


def test_version(program):
    version = re.search(r'#define PACKAGE_VERSION "(.*)"', (BUILD / "config.h").read_text())[1]
    assert run(program, "--version").stdout.startswith(f"{program} (otfutils) {version}\n")
