"""changes: the verdict on a later run, and its evidence."""

import pytest

from support import sample
from support.display import display, flat_run, refusal, save, stepped_run, tables
from support.needs import needs_otf2
from support.paths import TRACES


def verdict(*arguments):
    return " ".join(row["sentence"] for row in tables(*arguments)["changes"])


def test_a_profile_of_the_first_release_has_the_cores_of_its_trace():
    old = TRACES / "stored" / "0.1.0" / "threads.json"
    found = tables("-changes", old, sample("recorded/vt-openmp"))
    assert [row["cores"] for row in found["changes_runs"]] == [4, 4]
    assert not any(row["change"] for row in found["changes_functions"])
    assert "per core" not in " ".join(row["sentence"] for row in found["changes"])


def test_the_slower_function_is_named():
    found = tables("-changes", sample("recorded/vt-ring-a"), sample("recorded/vt-ring-slower"))
    assert found["changes"][0]["verdict"] == "slower"
    assert found["changes"][1]["sentence"].startswith("apply_boundary takes")
    assert "MPI_" not in str(found["changes"])
    first = found["changes_functions"][0]
    assert (first["name"], first["reason"]) == ("apply_boundary", "longer calls")
    assert first["change"] == pytest.approx(0.2, rel=0.02)


@needs_otf2
def test_a_function_that_got_even_and_the_run_slower():
    said = verdict("-changes", sample("recorded/sp-coupled"),
                   sample("recorded/sp-coupled-balance-fluid"))
    assert "is slower" in said and "from 1.53 s to 1.77 s" in said
    assert "fluid got even" in said and "had offset that of particles" in said


def test_reruns_are_within_noise():
    found = tables("-changes", sample("recorded/vt-ring-a"), sample("recorded/vt-ring-b"))
    assert {row["verdict"] for row in found["changes"]} == {"noise"}
    assert len(found["changes"]) == 2


def test_a_cause_is_told_from_the_waiting_that_follows():
    """One process of four takes 40 ms more in each of five steps, and the others wait."""
    before = stepped_run("a", [{"solve": 60}] * 4, steps=5)
    after = stepped_run("b", [{"solve": 60}] * 3 + [{"solve": 100}], steps=5)
    found = tables("-changes", before, after)
    assert [row["sentence"] for row in found["changes"]] == [
        "b is slower than a: the run time after start-up went from 300 ms to 500 ms (+66.7 %).",
        "solve got uneven: it takes 500 ms on P4 (id 4), against a mean of 350 ms. Before, no "
        "process took more than 300 ms.",
        "Waiting grew by 150 ms per core, most in MPI_Barrier. That follows from the changes "
        "above, and is no cause itself."]
    assert [(row["name"], row["reason"], round(row["change"], 9))
            for row in found["changes_functions"][:2]] == [
        ("solve", "less even", 0.05), ("MPI_Barrier", "more waiting", 0.15)]
    assert [row["load_balance"] for row in found["changes_runs"]] == pytest.approx([100, 70])
    explained = save(before, "a", "--explain"), save(after, "b", "--explain")
    assert display("-changes", *explained) == display("-changes", before, after)
    said = verdict("-changes", save(before, "a"), save(after, "b"))
    assert "solve got uneven" in said and "Communication and waiting grew by 150 ms" in said


def test_more_iterations_and_messages():
    before = stepped_run("a", [{"solve": 60}] * 2, steps=5, message=100)
    after = stepped_run("b", [{"solve": 60}] * 2, steps=8, message=1024)
    said = verdict("-changes", before, after)
    assert "mainly by more calls: 8 instead of 5" in said
    assert "8 iterations instead of 5, and one takes 60.0 ms instead of 60.0 ms" in said
    assert "Messages went from 10 to 16, and their volume from 1,000 B to 16 KiB" in said


def test_the_parts_of_a_change_add_up():
    found = tables("-changes", flat_run("a", {"f": [100] * 2, "old": [90]}),
                   flat_run("b", {"f": [110] * 3, "fresh": [20]}))["changes_functions"]
    assert [(row["name"], row["reason"]) for row in found[:3]] == [
        ("f", "more calls"), ("old", "vanished"), ("fresh", "new")]
    assert [found[0][key] for key in ("change", "by_calls", "by_length", "by_waiting")] == (
        pytest.approx([0.13, 0.1, 0.03, 0]))


def test_a_run_that_changed_everywhere():
    before, after = (flat_run(stem, {f"f{index}": [time] for index in range(20)})
                     for stem, time in (("a", 100), ("b", 70)))
    said = verdict("-changes", before, after)
    assert "is faster" in said and "Nearly all functions changed alike" in said


def test_references_measure_the_noise():
    first, second, later = (flat_run(f"r{time}", {"f": [time]}) for time in (100, 140, 150))
    assert "is slower" in verdict("-changes", first, later)
    said = verdict("-references", 2, "-changes", first, second, later)
    assert "within noise" in said and "from 120 ms to 150 ms" in said and "up to 40.0 ms" in said


def test_the_text_has_bars_of_gain_and_loss():
    text = display("-changes", flat_run("a", {"up": [100], "down": [200]}),
                   flat_run("b", {"up": [300], "down": [100]}))
    bars = {line.split()[0]: (line.count("█"), line.split()[5]) for line in text.splitlines()
            if "█" in line}
    assert bars == {"up": (20, "+200"), "down": (10, "-100")}


def test_what_cannot_be_judged():
    run = flat_run("a", {"f": [1]})
    assert "two inputs" in refusal("-changes", run)
    assert "no run time" in refusal("-changes", run, flat_run("b", {"f": [0]}))
    assert "different programs" in verdict("-changes", run, flat_run("c", {"g": [2]}))
