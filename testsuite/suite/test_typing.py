"""What people type does what they meant, or gets a message that says what to type."""

import shutil
import stat
from pathlib import Path

import pytest

from support import LegacyCsv, call, copy_trace, profile, run, sample, write_trace
from support.mishaps import tree
from support.needs import needs_latex, needs_otf2

TRACE = sample("cases/messages")

# The long options of 0.1.0.
RELEASED = {
    "otfprofile": """input time processes stat strict jobs files buffer output summary tex notex pdf
        nopdf groups nologaxis csv nocsv csv-msg-matrix csv-msg-size waits cluster cluster-alg
        clusters quality hard shrink copy disp disp-mode disp-reduction disp-filter json html nohtml
        progress verbose help version""",
    "otfdump": """decoded stored hex merge seconds ticks format nokeyvalue fullkeyvalue check silent
        output quiet unordered digest keep-counter ignore mask offset index time processes procs
        records num nodef noevent nostat nosnap nomarker min-duration max-size strict jobs files
        help version""",
    "otfshrink": """input output copy list invert threads map map-file simulate processes help
        version""",
}
MISUSE = {"otfprofile": 1, "otfdump": 1, "otfshrink": 100}


def refusal(program, *words):
    before = tree()
    message = run(program, *words, status=MISUSE[program]).stderr
    assert tree() == before
    return message


@pytest.mark.unsanitized
@pytest.mark.parametrize("program", RELEASED)
def test_released_abbreviations_keep_their_meaning(program):
    """A message about an option's argument spells the option out."""
    names = RELEASED[program].split()
    for name in set(names) - {"disp", "simulate"}:
        short = next(name[:n] for n in range(1, len(name) + 1) if name[:n] == name
                     or sum(other.startswith(name[:n]) for other in names) == 1)
        said = (run(program, word, status=None).stderr for word in (f"--{short}", f"--{short}=x"))
        assert any(f"option '--{name}'" in text for text in said), short


@pytest.mark.parametrize("program, typed", [
    ("otfprofile", "-csv"), ("otfprofile", "-html"), ("otfprofile", "-stat"),
    ("otfprofile", "-output=x"), ("otfdump", "-digest"), ("otfshrink", "-copy")])
def test_long_option_with_one_dash(program, typed):
    assert f"'-{typed.partition('=')[0]}'" in refusal(program, typed, "-i", TRACE)


@pytest.mark.parametrize("typed, meant", [
    ("-sum", "--summary"), ("-sumary", "--summary"), ("-stats", "--stat"), ("-expl", "--explain")])
def test_shortened_or_mistyped_long_option_with_one_dash(typed, meant):
    assert f"'{meant}'" in refusal("otfprofile", typed, "-i", TRACE)


@pytest.mark.parametrize("typed, made", [("-stmp", "tmp.otf"), ("-ooutput", "output.csv")])
def test_short_option_with_its_argument(typed, made):
    run("otfprofile", "--csv", "--notex", typed, TRACE)
    assert Path(made).exists()


def test_argument_may_look_like_a_long_option():
    run("otfprofile", "--csv", "--notex", "-o", "-csv", TRACE)
    assert Path("-csv.csv").exists()


@pytest.mark.parametrize("program, typed, meant", [
    ("otfprofile", "--sumary", "--summary"), ("otfprofile", "--procesess=1", "--processes"),
    ("otfdump", "--quite", "--quiet"), ("otfshrink", "--treads", "--threads")])
def test_nearest_option(program, typed, meant):
    assert f"did you mean '{meant}'" in refusal(program, typed)


def test_ambiguous_option_lists_the_candidates():
    assert "--notex, --nopdf" in refusal("otfprofile", "--no")


@pytest.mark.parametrize("prefix", ["out/", "out/.", "out/../out/"])
def test_directory_as_prefix(prefix):
    Path("out").mkdir()
    run("otfprofile", "--csv", "--notex", "-o", prefix, TRACE)
    assert list(tree("out")) == ["out/result.csv"]


def test_prefix_with_the_extension():
    assert "base.json.json" in run("otfprofile", "--json", "--notex", "-o", "base.json",
                                   TRACE).stderr
    assert list(tree()) == ["base.json.json"]


@pytest.mark.parametrize("interval, seconds", [
    ("100ms:2s", 1.9), ("500000us:0.7", 0.2), (":0.05min", 3), ("1.5 s : 2500 MS", 1)])
def test_units_of_time(interval, seconds):
    trace = write_trace({1: call(1, 0, 10_000)}, {1: "main"})
    assert profile(trace, "--time", interval).functions["P1", "main"][1] == pytest.approx(seconds)


def processes(result):
    return {process for process, _ in result.functions}


def test_colon_in_a_list_of_processes():
    result = profile(sample("recorded/vt-ring-a"), "--processes", "2:5", "--strict")
    assert processes(result) == {"Process 1", "Process 4"}
    assert "2-5" in result.stderr


@pytest.mark.parametrize("ids", ["0", "0-3"])
def test_id_0(ids):
    assert "rank 0 has the id 1" in refusal("otfprofile", "--processes", ids, TRACE)


def test_ranks_count_from_0():
    ring = sample("recorded/vt-ring-a")
    assert processes(profile(ring, "--ranks", "0,6-7")) == {"Process 0", "Process 6", "Process 7"}
    both = profile(ring, "--ranks", "0", "--processes", "3")
    assert processes(both) == {"Process 0", "Process 2"}
    assert "no rank 8" in profile(ring, "--ranks", "7,8").stderr
    assert "ranks are 0-7" in run("otfprofile", "--ranks", "8", ring, status=1).stderr


def test_ranks_bring_their_threads():
    assert len(processes(profile(sample("recorded/vt-openmp"), "--ranks", "0"))) == 4


@pytest.mark.parametrize("program", ["otfprofile", "otfdump", "otfdisplay"])
@pytest.mark.parametrize("files, name, advice", [
    (["run.tar.gz"], "run.tar.gz", "unpack it"),
    (["run.ZIP"], "run.ZIP", "unpack it"),
    (["scorep/profile.cubex", "scorep/scorep.cfg"], "scorep", "SCOREP_ENABLE_TRACING=true"),
    (["profile.cubex"], "profile.cubex", "SCOREP_ENABLE_TRACING=true"),
    (["runs/a/traces.otf2", "runs/b/t.otf"], "runs", "runs/a/traces.otf2, runs/b/t.otf")])
def test_what_is_no_trace(program, files, name, advice):
    for file in map(Path, files):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(b"\x1f\x8b\x08")
    view = ["-functions"] * (program == "otfdisplay")
    assert advice in run(program, *view, name, status=1).stderr


def test_name_that_fits_two_traces():
    copy_trace("recorded/vt-masterworker", "run")
    assert profile("run").stderr == ""
    run("otfprofile", "--notex", "-s", "run", "run/")
    for words in (["otfprofile", "--notex", "--strict"], ["otfdisplay", "-functions"]):
        assert "run.otf: 'run' also fits the trace run/mw.otf" in run(*words, "run").stderr
    assert "also fits" not in profile("run/").stderr + profile("run.otf").stderr


@needs_otf2
def test_archive_and_its_directory_are_one_trace():
    copy_trace("recorded/ez-waits")
    assert "also fits" not in profile("trace/eztrace_log").stderr


@pytest.mark.parametrize("words, name", [
    (["otfprofile", "--csv", "--notex"], "result.csv"), (["otfdump", "-o", "dump"], "dump"),
    pytest.param(["otfprofile", "--pdf"], "result.pdf", marks=needs_latex)])
def test_output_is_written_through_a_link_and_keeps_its_mode(words, name):
    kept = Path("elsewhere/kept")
    kept.parent.mkdir()
    kept.write_text("old")
    kept.chmod(0o600)
    Path(name).symlink_to(kept)
    run(*words, TRACE)
    assert Path(name).is_symlink() and len(kept.read_bytes()) > 100
    assert stat.S_IMODE(kept.stat().st_mode) == 0o600
    assert list(tree("elsewhere")) == [str(kept)]


def test_link_that_leads_nowhere_yet():
    Path("result.csv").symlink_to("new.csv")
    profile(TRACE)
    assert LegacyCsv("new.csv").messages


@pytest.mark.parametrize("link", ["small.1.events", "dump"])
def test_no_file_of_a_trace_is_written_through_a_link(link):
    copy_trace("cases/messages")
    shutil.copytree("trace", "before")
    Path(link).symlink_to("trace/t.1.events")
    run("otfdump", "-o", link, TRACE)
    assert not Path(link).is_symlink()
    assert Path("trace/t.1.events").read_bytes() == Path("before/t.1.events").read_bytes()
