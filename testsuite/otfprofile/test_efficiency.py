"""The POP efficiencies, and the balance among threads."""

import json
from pathlib import Path

from pytest import approx

from support.legacy_csv import profile
from support.mpi_program import Call, Program
from support.paths import sample
from support.programs import run


def summary(trace):
    return " ".join(run("otfprofile", "--summary", "--notex", trace).stdout.split())


def uneven_run():
    """Between MPI_Init and MPI_Finalize, 1000 ms: work, an allreduce until 800, and then I/O."""
    return Program({process: [Call("MPI_Init", 0, 3000), Call("solve", 3000, 3000 + work),
                              Call("MPI_Allreduce", 3000 + work, 3800),
                              Call("MPI_File_write", 3800, 4000), Call("MPI_Finalize", 4000, 6000)]
                    for process, work in enumerate([200, 600], 1)}).write("otf")


def test_the_five_efficiencies():
    # An ideal network would save only the 200 ms after the last has reached the allreduce.
    assert profile(uneven_run(), "--waits").efficiencies == approx({
        "PARALLEL_EFFICIENCY": 400 / 1000, "LOAD_BALANCE": 400 / 600,
        "COMMUNICATION_EFFICIENCY": 600 / 1000, "SERIALISATION_EFFICIENCY": 600 / 800,
        "TRANSFER_EFFICIENCY": 800 / 1000})


def test_every_mpi_report_has_the_first_three():
    run("otfprofile", uneven_run(), "--json", "--notex")
    sections = json.loads(Path("result.json").read_text())["report"]["sections"]
    [table] = [table for section in sections for table in section["tables"]
               if table["key"] == "efficiencies"]
    assert [row[1] for row in table["rows"]] == approx([400 / 1000, 400 / 600, 600 / 1000])
    assert "POP" not in profile(uneven_run()).sections


def test_an_acceptable_efficiency_is_a_fact_and_no_finding():
    text = summary(sample("recorded/vt-ring-a"))
    assert "Parallel efficiency 92.7 %" in text
    assert "efficiency is only" not in text


def test_a_run_without_mpi_has_none():
    assert "efficiency" not in summary(sample("recorded/vt-recursion"))
    assert profile(sample("recorded/vt-recursion"), "--waits").rows("POP") == []


def test_threads_name_their_cause():
    """The four threads work for 29, 54, 79 and 104 ms, and the first a little longer in main."""
    rows = profile(sample("recorded/vt-openmp"), "--waits").rows("POP")
    [[_, value, process, cause]] = [row for row in rows if row[0] == "THREAD_LOAD_BALANCE"]
    assert (process, cause) == ("Process 0", "work")
    assert float(value) == approx(66.5 / 104, abs=0.03)
