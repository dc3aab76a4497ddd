"""Data is the same in every language, although all messages for people are translated."""

import re
import subprocess
from pathlib import Path

import pytest

from support import mpi, run, sample
from support.locales import german_environment
from support.needs import needs_mpi, needs_otf2, needs_programs
from support.paths import SOURCE, copy_trace

pytestmark = needs_programs("xgettext", "msgen", "msgfmt", "localedef")

MARK = "\N{SECTION SIGN}"
HEADER = r'''msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\nPlural-Forms: nplurals=2; plural=n != 1;\n"

'''
VIEWS = ["-overview", "-metric_list", "-metrics", "ei.%time:calls:percall:imbalance:wait",
         "-functions", "-callers-callees", "-calltree", "-lines", "-groups", "-processes",
         "-messages"]


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8",
                          **options).stdout


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    """The German locale, with a catalog that puts MARK before every message of the sources."""
    sources = [path for part in ("libcommon", "otf*") for path in SOURCE.glob(f"{part}/**/*.[ch]")]
    template = output_of("xgettext", "-o-", "--from-code=UTF-8", "-k_", "-kN_", "-kP_:1,2",
                         *sources)
    messages = output_of("msgen", "--no-wrap", "-", input=template.replace("CHARSET", "UTF-8"))
    messages = re.sub(r'^msgstr(\[\d\])? "("\n")?(\\n("\n")?)*', rf"\g<0>{MARK}",
                      messages.split("\n\n", 1)[1], flags=re.M)
    messages = messages.replace(f'"{MARK}decimal mark"', '","')
    messages = messages.replace(f'"{MARK}thousands separator"', '"."')
    return german_environment(tmp_path_factory.mktemp("catalogs"), HEADER + messages)


def profile_data(trace, environment):
    result = run("otfprofile", "--notex", "--csv", "--json", "--waits", "--cluster", "-d", "info",
                 "--summary", "-o", "out", trace, env=environment, status=(0, 2))
    return result, [Path(f"out.{kind}").read_text() for kind in ("csv", "json", "map")]


def check_all_data(trace, german):
    """Returns what otfprofile says in German on stderr."""
    result, data = profile_data(trace, german)
    assert MARK in result.stdout
    assert all(MARK in line for line in result.stderr.splitlines())
    assert data == profile_data(trace, {"LC_ALL": "C"})[1]
    commands = [["otfdump", trace], ["otfdump", "--format", "jsonl", trace],
                ["otfdisplay", "-format", "csv", *VIEWS, "-format", "json", *VIEWS, "-compare",
                 "ratio", "-functions", "-format", "folded", "-calltree", trace, "out.json"]]
    for command in commands:
        translated, plain = (run(*command, env=environment, status=(0, 2)).stdout
                             for environment in (german, {"LC_ALL": "C"}))
        assert translated == plain
    return result.stderr


@pytest.mark.parametrize("name", [
    "recorded/vt-waits", "recorded/vt-io-rusage", "recorded/vt-openmp", "recorded/vt-ring-killed",
    "cases/undefined-function", pytest.param("recorded/ez-ring-nonblocking", marks=needs_otf2)])
def test_data_is_not_translated(name, german):
    check_all_data(sample(name), german)


@pytest.mark.parametrize("name, pattern", [
    ("recorded/vt-waits", "*.events*"), pytest.param("recorded/ez-waits", "*/*.evt",
                                                     marks=needs_otf2)])
def test_nor_are_the_causes_of_damage(name, pattern, german):
    trace = copy_trace(name)
    missing, dangling, *_ = sorted(trace.parent.glob(pattern))
    missing.unlink()
    dangling.unlink()
    dangling.symlink_to("nowhere")
    assert f"{MARK}is a link to nowhere" in check_all_data(trace, german)
    assert "No such file or directory" in Path("out.json").read_text()


def test_a_gate_is_not_translated(german):
    command = ["otfdisplay", "-format", "csv", "-fail-if", "e.time>20.5%",
               sample("recorded/vt-ring-a"), sample("recorded/vt-ring-slower")]
    assert run(*command, env=german, status=3) == run(*command, status=3)


@needs_mpi
def test_ranks_send_both_wordings(german):
    trace = sample("recorded/vt-ring-killed")
    alone, data = profile_data(trace, german)
    together = mpi.mpirun(3, "--notex", "--json", "--waits", "--cluster", "-d", "info", "-o", "out",
                          trace, env=german, status=2)
    assert alone.stderr.replace("otfprofile:", "otfprofile-mpi:") in together.stderr
    assert Path("out.json").read_text() == data[1]
