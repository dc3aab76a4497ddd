"""Arguments, scripts and the prompt."""

import os
import pty
import re
import select
import subprocess
from pathlib import Path

import pytest

from support import program_path, run, sample
from support.display import display, flat_run, lines, refusal, small_run
from support.paths import SOURCE

SCRIPT = "# Two rows\n\nformat csv\nmetrics calls:name  # why not\nfunctions\nlimit 2\n"
TWO_ROWS = "calls;name\n3;kernel\n2;main\n"


@pytest.fixture
def trace():
    return small_run()


def test_a_limit_reaches_back_to_the_view_directly_before_it(trace):
    assert len(lines("-functions", "-limit", 2, trace)) == 2
    assert len(lines("-functions", "-sort", "calls", "-limit", 2, trace)) == 5
    assert len(lines("-functions", "-limit", 2, "-calltree", trace)) == 2 + 2 + 2
    assert len(lines("-limit", 2, "-limit", 0, "-functions", trace)) == 5
    assert len(display(trace, stdin=SCRIPT).splitlines()) == 1 + 5


@pytest.mark.parametrize("text", [
    SCRIPT, SCRIPT.replace("\n", "\r\n"), SCRIPT.replace("\n", "\r"), "\ufeff" + SCRIPT,
    SCRIPT.upper(), SCRIPT.rstrip(), SCRIPT.replace(" ", "\t"), SCRIPT.replace("csv", "'csv'"),
    SCRIPT.replace("limit", "  -limit"), SCRIPT + "exit\ngroups\n"])
def test_scripts_as_people_save_them(trace, text):
    Path("script").write_bytes(text.encode())
    assert display("-script", "script", trace) == TWO_ROWS


def test_faults_in_scripts(trace):
    for data, complaint in [
        (b"functions\n\nfunctoins\n", "script:3: there is no command 'functoins'"),
        (b"limit x\n", "script:1: limit: 'x'"), (b"functions now\n", "takes no argument"),
        (b"pathmap a\n", "pathmap OLD NEW"), (b"focus 'a\n", "not closed"),
        (b"script script\n", "does it run itself"), (SCRIPT.encode("utf-16"), "UTF-16"),
    ]:
        Path("script").write_bytes(data)
        assert complaint in refusal("-script", "script", trace)
    assert "absent: No such file" in refusal("-script", "absent", trace)


def test_names_in_scripts_need_no_quotes():
    trace = flat_run("t", {"f(int, char)": [1, 1], "function 17": [2]})
    text = display(trace, stdin="format csv\nmetrics calls\nfsingle f(int, char) 1\n"
                                "fsingle function 17\n")
    assert text.splitlines()[1::3] == ["2;f(int, char)", "1;function 17"]


def test_prefixes(trace):
    assert display("-form", "c", "--metrics", "calls", "-func", "-lim", 2, trace) == TWO_ROWS
    assert "callers-callees, calltree" in refusal("-call", trace)


@pytest.mark.parametrize("words, nearest", [
    (["-fucntions"], "functions"), (["-metrics", "e.tmie"], "time"), (["-sort", "cals"], "calls"),
    (["-fsingle", "kernal"], "kernel"), (["-source", "Send"], "MPI_Send"),
    (["-compare", "detla"], "delta")])
def test_the_nearest_word_is_suggested(trace, words, nearest):
    assert f"did you mean '{nearest}'?" in refusal(*words, trace)


@pytest.mark.parametrize("words, advice", [
    (["--zzzzzz"], "'help' lists them"), (["-bogus"], "'help' lists them"),
    (["-sort", "zzzz"], "'metric_list' lists them"), (["-fsingle", "zz"], "'functions' lists them"),
    (["-format", "xml"], "the choices are text, csv, json, folded")])
def test_a_far_word_is_not_suggested(trace, words, advice):
    assert advice in refusal(*words, trace)


def test_misuse(trace):
    assert "limit N" in refusal(trace, "-limit")
    assert "no input" in refusal("-functions")
    assert "absent" in refusal("-functions", "absent")
    assert "'sort' had no effect" in run("otfdisplay", "-functions", "-sort", "name", trace).stderr


def test_a_pipe_goes_on_after_an_error(trace):
    result = run("otfdisplay", status=1, stdin=f"functions\nopen {trace}\nlimit 2\n{SCRIPT}")
    assert "no input" in result.stderr and result.stdout == TWO_ROWS


def test_open_replaces_and_add_adds(trace):
    text = display(trace, stdin=f"format csv\nmetrics calls\nadd {trace}\nfsingle kernel\n"
                                f"open {trace}\nfsingle kernel\n")
    assert text.splitlines()[1::3] == ["6;kernel", "3;kernel"]


def test_a_trace_is_read_again_only_for_an_interval():
    """Each reading tells of the calls that are left open."""
    def readings(*words):
        result = run("otfdisplay", *words, sample("cases/unfinished"))
        return result.stderr.count("still open")

    once = readings("-functions")
    assert once > 0
    assert readings("-functions", "-select", 1, "-metrics", "i.max", "-calltree", "-lines") == once
    assert readings("-interval", "0:", "-functions", "-groups") == once
    assert readings("-functions", "-interval", "0:", "-functions") == 2 * once


def test_inputs_are_not_changed(trace):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    display("-overview", "-interval", ":0.5", "-metrics", "wait", "-functions", trace)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_statuses(trace):
    display("-functions", sample("cases/truncated"), status=2)
    assert "--strict" in refusal("-strict", "-functions", sample("cases/unfinished"))
    with open("/dev/full", "w") as full:
        assert "cannot write" in run("otfdisplay", "-functions", trace, stdout=full,
                                     status=1).stderr


def test_the_manual_has_every_command_of_the_help():
    commands = re.findall(r"^  -(\S+)", display("--help"), re.M)
    manual = (SOURCE / "doc" / "otfdisplay.md").read_text()
    assert len(commands) > 30
    assert [name for name in commands if not re.search(f"`{name}[ `]", manual)] == []
    assert display("--version").startswith("otfdisplay (otfutils)")


def test_the_prompt_completes_and_remembers(trace):
    # libedit never frees its copy of the name of a key's function.
    Path("leaks").write_text("leak:wcsdup\n")
    env = {**os.environ, "TERM": "vt100", "HOME": ".", "LSAN_OPTIONS": "suppressions=leaks"}
    ours, theirs = pty.openpty()
    with subprocess.Popen([program_path("otfdisplay"), trace], stdin=theirs, stdout=theirs,
                          stderr=theirs, env=env) as child:
        def answer(keys, expected):
            os.write(ours, keys)
            seen = b""
            while not re.search(expected + rb".*\(otfdisplay\) ", seen, re.S):
                assert select.select([ours], [], [], 30)[0], seen
                seen += os.read(ours, 4096)

        try:
            answer(b"", b"Type 'help'")
            answer(b"fsi\tker\t\n", rb"Calls +3\b")
            answer(b"\x10\n", rb"Calls +3\b")
            answer(b"nonsense\n", b"there is no command")
            os.write(ours, b"exit\n")
            assert child.wait(30) == 0
        finally:
            child.kill()
            os.close(ours)
            os.close(theirs)
