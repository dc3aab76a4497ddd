"""No damage causes a crash or a hang, and none changes the result in silence."""

import shutil
from pathlib import Path
from random import Random

import pytest

from support import damage, profile, run, sample
from support.tiny_trace import call, deflate, write_trace

pytestmark = pytest.mark.optimised
SEEDS = range(12)


@pytest.mark.parametrize("kind", damage.DETECTABLE + damage.PERHAPS_UNDETECTABLE)
def test_damage_is_reported(kind):
    master = sample("recorded/vt-ring-a")
    intact = damage.load(master)
    right = profile(master, "-M", "-S").text

    for seed in SEEDS:
        files = dict(intact)
        culprit = "t" + kind(files, Random(seed))
        output = Path(f"{seed}.csv")
        result = run("otfprofile", damage.save(files, "damaged"), "-M", "-S", "--notex", "-o", seed,
                     status={0, 1, 2})

        assert output.exists() == (result.status != 1), f"seed {seed}"
        changed = not output.exists() or output.read_text(errors="replace") != right
        if result.status or result.stderr or (changed and kind in damage.DETECTABLE):
            assert culprit in result.stderr, f"seed {seed}"
        if kind in (damage.file_missing, damage.stream_never_written, damage.sector_zeroed,
                    damage.clock_set_back, damage.compressed_stream_cut):
            assert result.status == 2, f"seed {seed}"
        shutil.rmtree("damaged")


@pytest.mark.parametrize("kind", [damage.stream_cut, damage.sector_zeroed, damage.clock_set_back])
def test_other_streams_keep_their_numbers(kind):
    master = sample("recorded/vt-ring-a")
    files = damage.load(master)
    harmed = f"Process {int(kind(files, Random(0)).split('.')[1], 16) - 1}"

    def others(result):
        return [row for row in result.rows("FUNCTION") if row[0] != harmed]

    assert others(profile(damage.save(files, "damaged"), status={0, 2})) == others(profile(master))


def calls_with(change, compressed):
    """3,000 calls of one tick. CHANGE gets the lines of the file, six for each call."""
    events = [event for time in range(1000, 7000, 2) for event in call(1, time, time + 1)]
    trace = write_trace({1: events}, {1: "f"})
    path = Path("t.1.events")
    lines = path.read_bytes().splitlines(keepends=True)
    change(lines)
    path.unlink()
    text = b"".join(lines)
    Path(f"{path}.z" if compressed else path).write_bytes(deflate(text) if compressed else text)
    return profile(trace, status=2)


def test_garbage_from_corrupt_compressed_data_is_skipped():
    def garble(lines):
        lines[6000:6000] = [b"*1E\n", b"3e8\n", b"fffffffffff\n", b"E1\n"] * 50 + [b"L1*\n"]

    result = calls_with(garble, compressed=True)
    assert result.functions["P1", "f"] == (3000, 3, 3)
    assert "6001: the compressed data is corrupt" in result.stderr


def test_frequent_unknown_records_are_no_garbage():
    def add_unknown(lines):
        lines[2::6] = [b"UNKNOWN1\n" + line for line in lines[2::6]]

    assert calls_with(add_unknown, compressed=True).functions["P1", "f"] == (3000, 3, 3)


def test_a_stretch_of_zeros_is_named():
    def zero(lines):
        lines[6000:6600] = [bytes(4096) + b"\n"]

    result = calls_with(zero, compressed=False)
    assert result.functions["P1", "f"] == (2900, 2.9, 2.9)
    assert "6001: zeros have overwritten the 4096 bytes" in result.stderr
