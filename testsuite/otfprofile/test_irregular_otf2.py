"""-d on OTF2 archives: markers as otf2-marker reads them, and filters in Score-P's syntax."""

import ctypes
import re
import resource
from pathlib import Path

import pytest

from support.generator import mktrace
from support.needs import needs_otf2, needs_programs, tool
from support.programs import run
from support.timed_calls import disp, spiky, write_calls

pytestmark = [needs_otf2, needs_programs("otf2-marker")]

ANCHOR = Path("generated/t.otf2")
MARKERS = Path("generated/t.marker")
FILTER = Path("result.filter")
KERNELS = [f"kernel_{number:02}" for number in range(16)]
HEADER = "# Regular calls, chosen by otfprofile\n"


@pytest.fixture
def trace():
    return mktrace("-F", "otf2", "-p", 3, "-n", 40, "-x", 10)


def otf2_marker(*words):
    return run(tool("otf2-marker"), *words, ANCHOR).stdout


def add_own_marker():
    clock = run(tool("otf2-print"), "-G", ANCHOR).stdout
    otf2_marker("--add-def", "me", "note", "HIGH")
    otf2_marker("--add", "me", "note", re.search(r"Offset: (\d+)", clock)[1] + "+5", "GLOBAL", "x")


def patterns():
    return re.findall(r"^  EXCLUDE (.*)$", FILTER.read_text(), re.M)


def rename(names):
    """Each new name is as long as the old one."""
    path = ANCHOR.with_suffix(".def")
    contents = path.read_bytes()
    for old, new in names.items():
        assert len(old) == len(new) and old.encode() in contents
        contents = contents.replace(old.encode(), new.encode())
    path.write_bytes(contents)


def test_every_planted_call_is_marked_beside_the_users_markers(trace):
    add_own_marker()
    own = otf2_marker()
    disp("marker", ANCHOR)
    first = otf2_marker()
    disp("marker", ANCHOR)
    assert otf2_marker() == first and first.startswith(own)

    events = run(tool("otf2-print"), ANCHOR).stdout
    enters, leaves = (sorted((int(location), int(time)) for location, time in re.findall(
        rf'^{word} +(\d+) +(\d+) +Region: "exchange_pack"', events, re.M))
        for word in ("ENTER", "LEAVE"))
    planted = [(*enter, leave[1] - enter[1]) for enter, leave in zip(enters, leaves)][9::10]
    found = re.findall(r'Time: (\d+), Duration (\d+), Scope: LOCATION:(\d+), Text: "Irregularity '
                       r"weight: \S+ Function Name: exchange_pack Dispersion", first)
    assert sorted((int(place), int(time), int(span)) for time, span, place in found) == planted
    assert first.count("MARKER ") == 1 + len(planted) == 13

    disp("marker", ANCHOR, "--time", ":0.01")
    assert otf2_marker().count("MARKER ") == 1
    assert not list(ANCHOR.parent.glob(".*"))


def test_a_damaged_marker_file_is_left_alone(trace):
    add_own_marker()
    cut = MARKERS.read_bytes()[:-6]
    MARKERS.write_bytes(cut)
    assert "t.marker: is damaged" in disp("marker", ANCHOR, status=1).stderr
    assert MARKERS.read_bytes() == cut


def test_a_full_disk_leaves_the_old_file(trace):
    add_own_marker()
    before = MARKERS.read_bytes()
    # libotf2 leaks a writer that it fails to close.
    assert "t.marker: the markers could not be written" in disp(
        "marker", ANCHOR, status=1, limits={resource.RLIMIT_FSIZE: 1000},
        env={"ASAN_OPTIONS": "detect_leaks=0"}).stderr
    assert MARKERS.read_bytes() == before


def test_never_through_a_link(trace):
    add_own_marker()
    before = MARKERS.read_bytes()
    MARKERS.symlink_to(MARKERS.rename("original").resolve())
    disp("marker", ANCHOR)
    assert Path("original").read_bytes() == before and not MARKERS.is_symlink()
    assert otf2_marker().count("MARKER ") == 13


def test_the_filter_goes_by_name(trace):
    said = disp("filter", ANCHOR, "--disp-reduction", 99).stdout
    assert sorted(patterns()) == ["flux_limiter", *KERNELS]
    assert FILTER.read_text().startswith(HEADER + "SCOREP_REGION_NAMES_BEGIN\n")
    assert FILTER.read_text().endswith("\nSCOREP_REGION_NAMES_END\n")
    saved = 2 * sum(row.calls for row in trace.truth if row.function in patterns())
    assert f"hides 32 of 38 call paths: the next trace will save {saved:,} of" in said


def test_a_function_costs_all_its_paths(trace):
    assert "hides 5 of 38" in disp("filter", ANCHOR).stdout
    assert len(patterns()) == 5 and set(patterns()) < set(KERNELS)


def test_one_irregular_path_keeps_the_name(trace):
    rename({"flux_limiter": "twin\0_______", "exchange_pack": "twin\0________"})
    disp("filter", ANCHOR, "--disp-reduction", 99)
    assert sorted(patterns()) == KERNELS


def test_names_match_only_themselves(trace):
    names = ["kernel_0*", "kernel_0?", "kernel[0]", "f(a b)#12", "back\\ 12\\", "blank at "]
    rename({**dict(zip(KERNELS, names)), "kernel_15": "INCLUDE\0_"})
    names.append("INCLUDE")
    disp("filter", ANCHOR, "--disp-reduction", 99)
    fnmatch = ctypes.CDLL(None).fnmatch
    everything = [*names, *KERNELS, "kernel0", "flux_limiter"]
    for pattern in patterns():
        assert not re.search(r"(?<!\\)[ #]|\\$|^INCLUDE$", pattern)
        assert sum(fnmatch(pattern.encode(), name.encode(), 0) == 0 for name in everything) == 1
    for name in names:
        assert any(fnmatch(pattern.encode(), name.encode(), 0) == 0 for pattern in patterns())
    first = FILTER.read_text()
    disp("filter", ANCHOR, "--disp-reduction", 99, "--disp-filter", FILTER)
    assert FILTER.read_text() == first


EARLIER = """# mine
SCOREP_FILE_NAMES_BEGIN EXCLUDE kernel_15 SCOREP_FILE_NAMES_END

SCOREP_REGION_NAMES_BEGIN
  EXCLUDE old kernel_14 # why
  INCLUDE MANGLED kernel_0* kernel_1[0-2]
SCOREP_REGION_NAMES_END
"""


def test_merging(trace):
    Path("earlier").write_bytes(EARLIER.replace("\n", "\r\n").encode())
    for earlier in "earlier", FILTER:
        disp("filter", ANCHOR, "--disp-reduction", 99, "--disp-filter", earlier)
        assert FILTER.read_text().startswith(EARLIER + HEADER)
        assert sorted(patterns()[1:]) == ["flux_limiter", "kernel_13", "kernel_15"]


@pytest.mark.parametrize("contents, message", [
    ("main;f -- 0 C\n", "earlier:1: an OTF2 trace needs a Score-P filter"),
    ("SCOREP_REGION_NAMES_BEGIN\nexclude f\n", "earlier:2:"),
    ("SCOREP_REGION_NAMES_BEGIN\nEXCLUDE f\n", "SCOREP_REGION_NAMES_END is missing")])
def test_a_bad_earlier_file(trace, contents, message):
    Path("earlier").write_text(contents)
    assert message in disp("filter", ANCHOR, "--disp-filter", "earlier", status=1).stderr


def test_only_the_regions_that_score_p_filters_get_a_rule():
    from support import tiny_archive as otf2
    paradigms = {"main": "COMPILER", "malloc": "NONE", "clSetKernelArg": "OPENCL",
                 "acc_enqueue": "OPENACC", "own": "USER"}
    inner = [record for step in range(80)
             for record in otf2.call(1 + step % 4, 2 * step, 2 * step + 1)]
    trace = otf2.write_archive(
        [*otf2.ranks([0]), *(otf2.region(id, name, paradigm=getattr(otf2.OTF2, f"PARADIGM_{kind}"))
                             for id, (name, kind) in enumerate(paradigms.items()))],
        {0: otf2.call(0, 0, 1000, *inner)})
    told = disp("filter", trace, "--disp-reduction", 99).stdout
    assert patterns() == ["own"] and "save 40 of 162 events" in told
    assert "SCOREP_TOTAL_MEMORY=5M" in told


def test_a_host_that_blocks_on_a_device_is_not_irregular():
    def told(name):
        return disp("info", write_calls(spiky(name, 100, [70])), "--summary").stdout

    assert "far longer" in told("synchronize") and "far longer" not in told("cudaDeviceSynchronize")
