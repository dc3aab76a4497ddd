"""How a trace is named, what counts as clean, and the limits."""

import os
import re
from pathlib import Path

import pytest

from support import call, copy_trace, enter, leave, profile, run, sample, write_trace
from support.damage import load, save
from support.tiny_trace import deflate

RECURSION = {("P1", "main"): (1, 0.2, 1), ("P1", "f"): (3, 0.8, 0.8)}


def refusal(trace):
    result = run("otfprofile", trace, "--csv", "--notex", status=1)
    assert not Path("result.csv").exists()
    return result.stderr


@pytest.mark.parametrize("name", ["my run.1/t.otf", "my run.1/t", "my run.1", "my run.1/"])
def test_master_stem_or_directory(name):
    copy_trace("cases/recursion", "my run.1")
    by_option = profile(name)
    assert by_option.functions == RECURSION
    run("otfprofile", "--csv", "--notex", "-o", "operand", name)
    assert Path("operand.csv").read_text() == by_option.text


def test_stem_with_dots_beside_a_trace_that_it_extends():
    write_trace({1: call(1, 0, 1000)}, {1: "short"}, stem="run")
    write_trace({1: call(1, 0, 1000)}, {1: "long"}, stem="run.2")
    assert list(profile("run").functions) == [("P1", "short")]
    assert list(profile("run.2").functions) == [("P1", "long")]


def test_directory_with_several_traces_lists_them():
    for stem in "runs/first", "runs/second":
        write_trace({1: call(1, 0, 1)}, {1: "f"}, stem=stem)
    message = refusal("runs")
    assert "first" in message and "second" in message


def test_no_trace_of_that_name():
    Path("vacant").mkdir()
    for name in "absent.otf", "absent/t", "vacant":
        assert name in refusal(name)


@pytest.mark.parametrize("magic", [b"OTTO", b"\0\1\0\0"])
def test_opentype_font(magic):
    Path("serif.otf").write_bytes(magic + b"\0\x0b\0\x80\0\3\0\x30CFF " + bytes(range(256)))
    assert re.search(r"serif\.otf.*font", refusal("serif.otf"))


def test_iofsl_is_refused_by_name():
    Path("t.otf").write_text("1:1\ni2:1:0\n")
    assert re.search(r"t\.otf.*IOFSL", refusal("t.otf"))


def test_the_input_is_only_read():
    def state():
        return {path: (path.read_bytes(), path.stat().st_mtime_ns)
                for path in Path("trace").iterdir()}
    trace = copy_trace("recorded/vt-user-markers")
    before = state()
    profile(trace)
    assert state() == before


RESPELLINGS = {
    "crlf": lambda text: text.replace(b"\n", b"\r\n"),
    "empty lines": lambda text: b"\n" + text.replace(b"\n", b"\n\n"),
    "trailing blanks": lambda text: text.replace(b"\n", b" \t\n"),
    "blanks between fields": lambda text: re.sub(
        rb'^[A-Z][^"\n]*', lambda line: re.sub(rb"([A-Z]+)", rb" \1 ", line[0]), text, flags=re.M),
}


@pytest.mark.parametrize("respelling", RESPELLINGS)
@pytest.mark.parametrize("name", ["cases/messages", "cases/counter", "recorded/vt-collectives-rma"])
def test_respelled_files_are_clean(name, respelling):
    files = {suffix: RESPELLINGS[respelling](text) for suffix, text in load(sample(name)).items()}
    assert profile(save(files, "respelled"), "-M", "-S", "--strict").text == (
        profile(sample(name), "-M", "-S").text)


def test_master_file_without_a_last_line_feed():
    trace = copy_trace("cases/recursion")
    trace.write_text("1:1")
    assert profile(trace, "--strict").functions == RECURSION


def test_plain_stream_hides_a_compressed_one():
    trace = copy_trace("cases/recursion")
    Path("trace/t.1.events.z").write_bytes(deflate(b"0\n*1\nE1\n5\n*1\nL\n"))
    assert profile(trace).functions == RECURSION


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo])
def test_stream_that_is_not_a_file(make):
    trace = copy_trace("cases/missing-stream")
    make("trace/t.2.events")
    assert "t.2.events" in profile(trace, status=2, timeout=30).stderr


def test_repeated_warnings_are_counted():
    trace = write_trace({1: [leave(time) for time in range(777)] + call(1, 800, 900)}, {1: "f"})
    message = profile(trace).stderr
    assert len(message.splitlines()) == 1
    assert re.search(r"\b77[67]\b", message)


def with_comment(length, compressed):
    return write_trace({1: call(1, 0, 1000, (5, f'#"{"x" * length}"'))}, {1: "f"},
                       compressed=compressed)


@pytest.mark.parametrize("compressed", [False, True])
def test_line_much_longer_than_the_buffer(compressed):
    result = profile(with_comment(5 << 20, compressed), "-b", 64, "--strict")
    assert result.functions == {("P1", "f"): (1, 1, 1)}


def test_line_past_the_limit():
    assert re.search(r"t\.1\.events.*64 MiB", refusal(with_comment(64 << 20, True)))


def nested(depth):
    trace = write_trace({1: [enter(0, 1)]}, {1: "f"})
    Path("t.1.events").write_text("0\n*1\n" + "E1\n" * depth + "3e8\n*1\n" + "L\n" * depth
                                  + "3e8\n*1\n")
    return trace


def test_stack_below_the_limit():
    assert profile(nested(999_999)).functions == {("P1", "f"): (999_999, 1, 1)}


def test_stack_past_the_limit():
    assert re.search(r"t\.1\.events.*1,?000,?000", refusal(nested(1_000_001)))
