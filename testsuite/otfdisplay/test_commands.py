"""Arguments, scripts and the prompt."""

import os
import pty
import re
import select
import subprocess
from pathlib import Path

import pytest

from support import call, program_path, run, sample, write_trace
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


RELEASED = """overview functions fsingle callers-callees csingle calltree lines source pcs disasm
    processes groups messages metric_list fail-if metrics sort limit name unit interval select
    invert bars focus ignore format compare noise pathmap executable jobs strict script open add
    exit quit help version""".split()


def test_abbreviations_of_the_release_keep_their_meaning():
    """A command that has too many or too few arguments is named in the complaint."""
    short = {name[:length]: name for name in RELEASED for length in range(1, len(name) + 1)
             if sum(other.startswith(name[:length]) for other in RELEASED) == 1}
    assert {"sc": "script", "pr": "processes", "st": "strict", "co": "compare"}.items() <= (
        short.items())
    complaints = run("otfdisplay", status=1, stdin="".join(
        f"{typed} 'a' 'b' 'c'\n" for typed in short)).stderr.splitlines()
    assert [re.search(r"'([\w-]+)", line)[1] for line in complaints] == list(short.values())
    for typed in "e", "c", "s":
        assert "ambiguous" in refusal(f"-{typed}")


def test_an_argument_may_follow_an_equals_sign(trace):
    assert display("--format=csv", "--metrics=calls", "--limit=2", "-functions", trace) == TWO_ROWS
    assert "takes no argument" in refusal("--functions=1", trace)


def test_ranks_count_from_0_and_bring_their_threads():
    trace = write_trace({id: call(1, 0, 10) for id in (1, 2, 3)}, {1: "f"})
    definitions = Path("t.0.def")
    definitions.write_text(definitions.read_text().replace('"P3"', '"T"PT2'))
    words = "-metrics", "name", "-sort", "name", "-processes", trace
    assert lines("--ranks", 1, *words) == ["P2", "T"]
    assert lines("--ranks", 1, "-invert", *words) == lines("-ranks", 0, *words) == ["P1"]
    assert lines("-ranks", 1, "-select", 2, *words) == ["P2"]
    assert "whose ranks are 0-1" in refusal("-ranks", 5, *words)
    assert "rank 0 has the id 1" in refusal("-select", 0, *words)


def test_an_interval_in_two_words_gets_a_hint(trace):
    assert "such as 1.5:2" in refusal("-interval", "0.1", "0.2", "-functions", trace)
    assert lines("-functions", "-interval", "all", trace) == lines("-functions", trace)


def test_an_interval_takes_units(trace):
    assert lines("-interval", "100ms:0.5s", "-functions", trace) == lines(
        "-interval", "0.1:0.5", "-functions", trace) != lines("-functions", trace)


def test_what_does_nothing_gets_a_note(trace):
    Path("empty").write_text("# to do\n\n")
    for words, note in [
        (["-script", "empty"], "empty: has no commands"), ([], "there were no commands"),
        (["-ignore", "kernal", "-functions", "-groups"], "did you mean 'kernel'?"),
        (["-format", "csv", "-ignore", "*", "-functions"], "leaves nothing"),
        (["-select", "1:2", "-functions"], "a range is written 2-5"),
    ]:
        assert run("otfdisplay", *words, trace).stderr.count(note) == 1
    assert run("otfdisplay", "-ignore", "kernel", "-functions", trace).stderr == ""


@pytest.mark.parametrize("words, nearest", [
    (["--chnages"], "changes"), (["-format", "markdwon"], "markdown"),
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
    assert [name for name in commands if not re.search(f"^- .*`-{name}`", manual, re.M)] == []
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
