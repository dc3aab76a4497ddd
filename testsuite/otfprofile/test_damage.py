"""No damage causes a crash or a hang, and none changes the result in silence."""

import shutil
from pathlib import Path
from random import Random

import pytest

from support import damage, profile, run, sample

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
