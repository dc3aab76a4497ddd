"""scaling and predict."""

import math
import random

import pytest

from support import run, sample
from support.display import display, flat_run, refusal, rows, save, stepped_run, tables
from support.needs import needs_otf2


def recorded(*counts):
    return [sample(f"recorded/sp-scaling-{count}") for count in counts]


@pytest.fixture
def strong():
    """800 ms are shared out, 10 ms a rank are added, and on 8 ranks one takes 20 ms more."""
    def work(ranks, rank):
        return {"solve": 800 // ranks, "lists": 10 * ranks + 20 * (rank == 7)}

    return [stepped_run(f"p{ranks}", [work(ranks, rank) for rank in range(ranks)],
                        message=100 * ranks) for ranks in (8, 2, 4)]


def test_a_strong_study(strong):
    found = tables("-scaling", *strong)
    assert [(row["input"], row["cores"]) for row in found["scaling"]] == [
        ("p2", 2), ("p4", 4), ("p8", 8)]
    expected = {"runtime": 0.2, "speedup": 420 / 200, "load_balance": 100 * 182.5 / 200,
                "communication_efficiency": 100, "computation_scaling": 100 * 840 / 1460,
                "global_efficiency": 100 * 840 / 1600, "messages": 8, "waiting": 0.0175}
    assert {key: found["scaling"][-1][key] for key in expected} == pytest.approx(expected)
    assert [(table[0]["name"], table[0]["excess"]) for table in (
        found["scaling_functions"], found["scaling_waits"], found["scaling_volumes"])] == [
        ("lists", pytest.approx(0.0825 - 0.005)), ("MPI_Barrier", pytest.approx(0.0175)),
        ("(point-to-point)", 600)]


def test_the_text_has_runs_as_columns_and_bars(strong):
    text = display("-scaling", *strong)
    assert "strong scaling" in text and "weak" not in text and "lists scales worst" in text
    rows_shown = [line.split() for line in text.splitlines()]
    assert ["p2", "p4", "p8"] in rows_shown and ["Speed-up", "1.00", "1.75", "2.10"] in rows_shown
    assert ["2", "1.00", "█" * 5, "100.0", "%", "█" * 20, "100.0", "%", "█" * 20] in rows_shown
    saved = [save(trace, trace.stem, "--explain") for trace in strong]
    assert display("-scaling", *saved) == text
    assert "Waits are not recorded" in display("-scaling", save(strong[0], "plain"), strong[1])


def test_a_weak_study_and_being_told():
    runs = [stepped_run(f"p{ranks}", [{"solve": 96 + 4 * ranks}] * ranks) for ranks in (1, 6)]
    assert "looks like weak" in display("-scaling", *runs)
    last = tables("-scaling", *runs)["scaling"][-1]
    assert (last["speedup"], last["global_efficiency"]) == pytest.approx((5, 100 / 1.2))
    assert "taken as strong" in display("-scaling", "strong", *runs)
    assert tables("-scaling", "strong", *runs)["scaling"][-1]["speedup"] == pytest.approx(1 / 1.2)


def test_fewer_calls_a_process_are_strong_only_if_their_sum_stays():
    first = flat_run("a", {"cell": [1] * 64})
    for calls, kind in (4, "strong"), (12, "weak"):
        last = flat_run(kind, {"cell": [1] * calls}, processes=16)
        text = display("-scaling", first, last)
        assert f"looks like {kind}" in text and ("in doubt" in text) == (kind == "weak")


@pytest.mark.parametrize("ranks, later, kind, share, doubtful", [
    (16, 400, "strong", "80.0", False),  # a fifth is serial, within the one function
    (16, 1000, "strong", "40.0", True),
    (16, 1300, "weak", "20.0", True),
    (16, 1540, "weak", "4.0", False),
    (2, 960, "strong", "80.0", False),
    (2, 1700, "weak", "0.0", False),
])
def test_the_kind_follows_amdahls_law(ranks, later, kind, share, doubtful):
    runs = flat_run("a", {"solve": [1600]}), flat_run("b", {"solve": [later]}, processes=ranks)
    text = " ".join(display("-scaling", *runs).split())
    assert f"looks like {kind}" in text and f" {share} % of the work" in text
    assert ("in doubt" in text) == doubtful
    assert "in doubt" not in display("-scaling", kind, *runs)


def test_runs_of_nearly_one_size_leave_the_kind_in_doubt():
    assert "in doubt" in display("-scaling", flat_run("a", {"f": [100]}, processes=5),
                                 flat_run("b", {"f": [100]}, processes=6))


def test_different_programs_get_a_note():
    first, second = flat_run("a", {"f": [80]}), flat_run("b", {"f": [40]}, processes=2)
    for last, noted in ({"g": [20]}, True), ({"f": [20], "MPI_Recv": [90]}, False):
        for view in ["-scaling"], ["-predict", 8]:
            text = display(*view, first, second, flat_run("c", last, processes=4))
            assert ("different programs" in text) == noted


def test_a_shrunk_run_counts_with_all_its_ranks(strong):
    run("otfprofile", "--notex", "-s", "small", strong[2])
    [_, whole], [_, shrunk] = (tables("-scaling", strong[1], last)["scaling"]
                               for last in (strong[2], "small"))
    for key in "cores", "speedup", "global_efficiency", "message_bytes":
        assert shrunk[key] == whole[key]


@needs_otf2
def test_the_recorded_study():
    text = display("-scaling", *recorded(32, 1, 16, 2, 8, 4))
    assert "looks like strong" in text and "build_lists scales worst" in text
    assert "shortest on 16 cores" in text


@needs_otf2
def test_the_recorded_run_on_32_ranks_is_predicted():
    predicted = rows("-predict", 32, *recorded(1, 2, 4, 8, 16))
    assert list(predicted[0]) == ["name", "model", "predicted", "error"]
    assert predicted[0]["name"] == "build_lists"
    seconds = {row["name"]: float(row["predicted"]) for row in predicted}
    measured = {row["name"]: float(row["e.perprocess"])
                for row in rows("-metrics", "perprocess", "-functions", *recorded(32))}
    for name in "solve", "build_lists", "update":
        assert seconds[name] == pytest.approx(measured[name], rel=0.15)


def study(laws, counts=(1, 2, 4, 8, 16)):
    """LAWS give each function's microseconds on p ranks."""
    return [flat_run(f"p{index}", {name: [round(law(p))] for name, law in laws.items()},
                     resolution=1_000_000, processes=p) for index, p in enumerate(counts)]


def test_exact_laws_are_found():
    laws = {"0.1 + 0.02 * p": lambda p: 1e5 + 2e4 * p,
            "0.05 + 1.6 * p^-1": lambda p: 5e4 + 1.6e6 / p,
            "0.01 + 0.03 * log2(p)": lambda p: 1e4 + 3e4 * math.log2(p),
            "0.002 + 0.001 * p^2": lambda p: 2e3 + 1e3 * p * p,
            "0.004 + 0.005 * p * log2(p)": lambda p: 4e3 + 5e3 * p * math.log2(p),
            "0.25": lambda p: 2.5e5}
    found = rows("-predict", 1024, *study(laws))
    assert [row["model"] for row in found] == [row["name"] for row in found]
    assert {row["name"]: float(row["predicted"]) for row in found} == pytest.approx(
        {name: law(1024) / 1e6 for name, law in laws.items()})
    assert max(float(row["error"]) for row in found) < 1e-6


def test_noise_gives_constants():
    chance = random.Random(18)
    laws = {f"slight{index}": lambda p: chance.uniform(0.96e5, 1.04e5) for index in range(10)}
    laws |= {f"rough{index}": lambda p: chance.uniform(0.7e6, 1.3e6) for index in range(40)}
    laws |= {"one_outlier": lambda p: 2e6 if p == 16 else 1e6, "tiny": lambda p: p**3}
    steep = [row["name"] for row in rows("-predict", 4096, *study(laws)) if "p" in row["model"]]
    # Five points may lie on a curve by chance.
    assert len(steep) <= 2 and all(name.startswith("rough") for name in steep)


def test_a_falling_time_stays_positive():
    [row] = rows("-predict", 10**6, *study({"f": lambda p: 1e6 / p**1.2}))
    assert 0 < float(row["predicted"]) < 1e-3


def test_the_limits_of_a_prediction_are_stated():
    runs = study({"falls": lambda p: 8e5 / p, "grows": lambda p: 1e4 * p}, counts=(2, 4, 4, 8))
    text = display("-predict", 80, *runs)
    assert "On 80 ranks, grows leads, with 800 ms per process" in text and "it is falls" in text
    assert "only 3 process counts" in text and "five or more are better" in text
    assert "10 times the largest" in text and "outside" not in display("-predict", 6, *runs)
    assert "five or more" in run("otfdisplay", "-format", "csv", "-predict", 80, *runs).stderr
    assert "at least three" in refusal("-predict", 80, *runs[:3])
    assert "number of ranks" in refusal("-predict", 0, *runs)
    assert "different numbers of cores" in refusal("-scaling", *runs[1:3])
