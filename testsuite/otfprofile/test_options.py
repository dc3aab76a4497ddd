"""The command line."""

import re
import resource
from pathlib import Path

import pytest

from support import LegacyCsv, profile, run, sample
from support.paths import SOURCE

TRACE = sample("cases/messages")


def written():
    return {path.name for path in Path().iterdir()}


@pytest.mark.parametrize("option", ["-h", "--help"])
def test_help_lists_every_option(option):
    result = run("otfprofile", option)
    listed = re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", result.stdout.replace("[no]", ""))
    assert set(listed) >= set(
        "-h --help -V --version -v -i -p -f -b -o -g -M --csv-msg-matrix -S --csv-msg-size --stat"
        " --csv --tex --pdf --nologaxis -j --time --processes --summary --strict".split())
    assert result.stderr == ""


@pytest.mark.parametrize("option", ["-V", "--version"])
def test_version_names_ours_and_the_library(option):
    ours = re.search(r"AC_INIT\(\[otfutils\], \[(.*?)\]", (SOURCE / "configure.ac").read_text())[1]
    output = run("otfprofile", option).stdout
    assert ours in output
    assert re.search(r"OTF\D*1\.\d+\.\d+", output, re.I)


def test_a_stray_word_is_named_beside_the_trace():
    assert "'marker,fliter'" in run("otfprofile", "-d", "marker,fliter", TRACE, status=1).stderr


def test_no_arguments_is_a_usage_error():
    result = run("otfprofile", status=1)
    assert "--help" in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize("words", [
    "--bogus", "-o", "another.otf", "-f 0", "-f -1", "-f x", "-b 0", "-b 1x", "-j 0", "-j 1.5",
    "-b 99999999999999999999999", "-g 0", "-g 17", "--time 1", "--time a:b", "--time 2:1",
    "--time -1:2", "--time 0,1:0,5", "--time nan:", "--processes x", "--processes 3-1",
])
def test_misuse_is_refused(words):
    result = run("otfprofile", TRACE, "--csv", "--notex", *words.split(), status=1)
    assert result.stderr.startswith("otfprofile: ")
    assert result.stdout == ""
    assert not written()


@pytest.mark.parametrize("words, suffixes", [
    ("--nopdf", "tex"),
    ("--nopdf --csv", "csv tex"),
    ("--notex --csv", "csv"),
    ("--notex", ""),
    ("--notex --tex --nopdf", "tex"),
    ("--tex --notex", ""),
    ("--pdf --notex", ""),
    ("--pdf --nopdf", "tex"),
    ("--notex --csv --nocsv", ""),
    ("--notex -M", "csv"),
    ("--notex -M --nocsv", ""),
    ("--notex --nocsv -S", "csv"),
    ("--nopdf --nologaxis -g 1 -f 1 -b 1", "tex"),
])
def test_options_act_from_left_to_right_and_success_is_silent(words, suffixes):
    result = run("otfprofile", "-i", TRACE, *words.split())
    assert written() == {f"result.{suffix}" for suffix in suffixes.split()}
    assert (result.stdout, result.stderr) == ("", "")


def test_default_outputs():
    run("otfprofile", TRACE)
    assert written() == {"result.tex", "result.pdf"}


def test_the_last_prefix_is_used_verbatim():
    Path("a b").mkdir()
    run("otfprofile", "-o", "first", "--csv", "--nopdf", TRACE, "-o", "a b/run.1")
    assert {str(path) for path in Path().rglob("*.*")} == {"a b/run.1.csv", "a b/run.1.tex"}


def test_options_for_the_report_leave_the_csv_alone():
    assert profile(TRACE, "-M", "-g", 1, "--nologaxis").text == profile(TRACE, "-M").text


def test_summary_is_printed_on_request():
    output = run("otfprofile", TRACE, "--notex", "--csv", "--summary").stdout
    assert "main" in output and "result.csv" in output


def test_verbosity_can_be_repeated():
    once, twice = (run("otfprofile", TRACE, "--notex", "--csv", *words).stdout
                   for words in (["-v"], ["-v", "-v"]))
    assert 0 < len(once.splitlines()) < len(twice.splitlines())


@pytest.mark.threaded
def test_progress_is_plain_percentages_in_a_pipe():
    output = run("otfprofile", sample("recorded/vt-ring-a"), "--notex", "-p", "-j", 4).stdout
    percentages = [float(number) for number in re.findall(r"([\d.]+) ?%", output)]
    assert percentages == sorted(percentages) and percentages[-1] == 100
    assert "\x1b" not in output


def test_stat_without_statistics_says_so():
    result = run("otfprofile", TRACE, "--notex", "--csv", "--stat", status=1)
    assert "statistics" in result.stderr


def test_old_outputs_are_replaced():
    Path("result.csv").write_text("old\n" * 1000)
    assert profile(TRACE).sections == ["FUNCTION", "COUNTER", "P2P", "COLLOP"]


def test_missing_output_directory():
    result = run("otfprofile", TRACE, "--csv", "--notex", "-o", "absent/out", status=1)
    assert "absent" in result.stderr
    assert not written()


@pytest.mark.parametrize("room", [0, 100, 1000])
def test_full_disk_leaves_the_old_outputs_whole(room):
    run("otfprofile", sample("cases/recursion"), "--csv", "--nopdf")
    before = {name: Path(name).read_bytes() for name in written()}
    # The largest size has room for this CSV but not for the report: both or neither must change.
    result = run("otfprofile", TRACE, "--csv", "--nopdf", status=1,
                 limits={resource.RLIMIT_FSIZE: room})
    assert "result." in result.stderr
    assert {name: Path(name).read_bytes() for name in written()} == before
    assert LegacyCsv("result.csv").functions["P1", "f"] == (3, 0.8, 0.8)


@pytest.mark.parametrize("words", [["--help"], ["-V"], [TRACE, "--notex", "--summary"]])
def test_failed_write_to_stdout_fails_the_run(words):
    with open("/dev/full", "w") as full:
        assert "No space left" in run("otfprofile", *words, stdout=full, status=1).stderr
