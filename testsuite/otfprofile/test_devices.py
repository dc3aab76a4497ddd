"""GPU streams: their shares of the run, waiting for them, and counters that are levels."""

from pathlib import Path

import pytest
from pytest import approx

from support import display
from support.legacy_csv import profile
from support.programs import run
from support.threaded_run import Run
from support.tiny_archive import OTF2, tables

HOST, GPU = "Process 0", "Process 0: GPU1"


def host_and_device():
    program = Run()
    return program, program.ranks[0], program.device()


def busy(csv):
    return {row[2]: float(row[1]) for row in csv.rows("POP") if row[0] == "DEVICE_BUSY"}


def host_while_idle(trace, *options):
    saved = tables(trace, *options)
    return {(saved["processes"][row["device"]]["name"],
             saved["functions"][row["function"]]["name"]): row["ticks"]
            for row in saved["hosts_while_idle"] if row["function"] is not None}


def test_a_call_that_blocks_waits_for_the_kernel():
    program, host, device = host_and_device()
    for _ in range(20):
        device.at(host.now).call("solver_kernel", 1000)
        host.call("cuStreamSynchronize", 1001)
        for _ in range(9):
            host.call("cuStreamSynchronize", 1)
    trace = program.write()
    csv = profile(trace, "--waits", "--json")
    assert csv.waits == {(HOST, "cuStreamSynchronize", "WAIT_DEVICE"): (20, 20)}
    assert csv.causes == {(GPU, "solver_kernel", "WAIT_DEVICE", "cuStreamSynchronize"): 20}
    assert {key: time for key, (time, _) in csv.critical.items()} == {
        (GPU, "solver_kernel"): 20, (HOST, "cuStreamSynchronize"): 0.2}
    for source in ("result.json", trace):
        assert "solver_kernel" in display.rows("-findings", source)[0]["sentence"]
    assert "No call stands out" in run("otfprofile", trace, "-d", "--summary", "--notex").stdout


def test_kernels_that_overlap_keep_their_durations():
    program, host, device = host_and_device()
    host.call("cudaLaunchKernel", 1)
    device.enter("first_kernel").at(100).enter("second_kernel").at(101).leave("first_kernel")
    device.at(500).enter("inner_kernel").at(600).leave("inner_kernel")
    device.at(1100).leave("second_kernel")
    host.until("work", 2200)
    trace = program.write()
    csv = profile(trace, "--waits", "--strict")
    assert {name: row for (process, name), row in csv.functions.items() if process == GPU} == {
        "first_kernel": (1, 0.101, 0.101), "second_kernel": (1, 1, 1),
        "inner_kernel": (1, 0.1, 0.1)}
    assert busy(csv) == {GPU: 0.5}
    assert profile(trace, "--time", "0.52:0.56").functions[GPU, "second_kernel"] == (0, 0.04, 0.04)


def summary(trace, *options):
    return " ".join(run("otfprofile", trace, "--summary", "--notex", *options).stdout.split())


@pytest.mark.parametrize("launches", [True, False])
@pytest.mark.parametrize("options", [[], ["--explain"]])
def test_a_run_lasts_as_long_as_kernels_that_outlast_the_host(launches, options):
    program, host, device = host_and_device()
    if launches:
        host.call("cudaLaunchKernel", 1)
    device.call("short_kernel", 500).call("long_kernel", 1500)
    text = summary(program.write(), *options)
    assert "takes 2.00 s" in text
    assert "costliest function is long_kernel, with 75.0 %" in text


def test_a_kernel_on_the_critical_path_is_compared_with_its_mean_over_the_streams():
    program, host, slow = host_and_device()
    slow.call("a_kernel", 1000)
    program.device().call("a_kernel", 600)
    host.until("cudaDeviceSynchronize", 1000)
    assert profile(program.write(), "--waits").critical[GPU, "a_kernel"] == approx((1, 0.2))


def test_the_report_names_a_transfer_as_the_cause_of_a_wait():
    program, host, device = host_and_device()
    host.call("cudaMemcpy", 200).call("cudaLaunchKernel", 1).call("work", 20)
    device.record("RmaGet", 0, 0, 4096, 1).at(200).record("RmaOpCompleteBlocking", 0, 1)
    device.at(201).call("a_kernel", 10)
    run("otfprofile", program.write(("RmaWin", 0, "", 0, OTF2.RMA_WIN_FLAG_NONE)), "--waits",
        "--nopdf")
    assert "transfer, or no call" in Path("result.tex").read_text()


def test_transfers_count_as_busy_and_a_copy_waits_for_them():
    program, host, device = host_and_device()
    host.call("prepare", 600).call("cudaMemcpy", 210).call("cudaLaunchKernel", 10)
    device.at(605).record("RmaGet", 0, 0, 4096, 1).at(805).record("RmaOpCompleteBlocking", 0, 1)
    device.at(820).call("a_kernel", 100)
    host.until("overlap", 1000)
    trace = program.write(("RmaWin", 0, "", 0, OTF2.RMA_WIN_FLAG_NONE))
    csv = profile(trace, "--waits")
    assert busy(csv) == {GPU: 0.3}
    assert csv.waits == {(HOST, "cudaMemcpy", "WAIT_DEVICE"): (1, 0.205)}
    assert host_while_idle(trace) == {(GPU, "prepare"): 600, (GPU, "overlap"): 80,
                                      (GPU, "cudaMemcpy"): 10, (GPU, "cudaLaunchKernel"): 10}
    assert host_while_idle(trace, "--time", "0.9:") == {(GPU, "overlap"): 80}


def test_a_call_waits_for_the_stream_that_ends_within_it():
    program, host, short = host_and_device()
    long = program.device()
    host.call("cudaLaunchKernel", 1).call("cudaLaunchKernel", 1).until("cudaStreamSynchronize", 300)
    long.at(1).call("long_kernel", 999)
    short.at(2).call("short_kernel", 300)  # Its clock is a little ahead.
    host.until("work", 1000)
    csv = profile(program.write(), "--waits")
    assert csv.causes == {(GPU, "short_kernel", "WAIT_DEVICE", "cudaStreamSynchronize"): 0.298}
    assert busy(csv) == {GPU: 0.3, long.name: 0.999}


def test_the_host_is_followed_through_very_many_kernels():
    program, host, device = host_and_device()
    for _ in range(20000):
        host.call("step", 4)
        device.at(host.now - 1).call("a_kernel", 1)
    assert host_while_idle(program.write()) == {(GPU, "step"): approx(60000, abs=2)}


def counter_run(values, mode):
    program = Run()
    [thread] = program.ranks
    for value in values:
        thread.record("Metric", 0, [OTF2.TYPE_UINT64], [OTF2.MetricValue(unsigned_int=value)])
        thread.call("work", 10)
    return program.write(
        ("MetricMember", 0, "busy_percent", "", OTF2.METRIC_TYPE_OTHER, mode, OTF2.TYPE_UINT64,
         OTF2.BASE_DECIMAL, 0, ""),
        ("MetricClass", 0, [0], OTF2.METRIC_ASYNCHRONOUS, OTF2.RECORDER_KIND_CPU))


@pytest.mark.parametrize("values", [
    [0, 100, 100, 0, 0, 100, 100, 0], [0, 0, 100, 100, 100, 0, 0, 0], [0, 1] * 6,
    [0] * 20 + [10, 30, 50, 49, 47, 45]])
def test_a_counter_that_keeps_going_down_is_a_level(values):
    saved = tables(counter_run(values, OTF2.METRIC_ACCUMULATED_START), "--strict")
    assert not saved["counters"][0]["accumulates"] and saved["counted_calls"] == []
    assert saved["counter_totals"][0]["mean"] == approx(sum(values) / len(values))


def test_stray_samples_leave_a_counter_accumulating():
    csv = profile(counter_run([14, 14, 0, 1, 12, 36, 43, 49, 44, 68, 88, 73, 78, 87],
                              OTF2.METRIC_ACCUMULATED_START))
    assert "goes down; counted that as negative growth" in csv.stderr
    assert csv.counters[HOST, "work", "busy_percent"] == approx((73 / 0.13, 73 / 0.13))


def test_a_counter_of_an_unknown_mode_has_no_rate():
    csv = profile(counter_run([10, 30], OTF2.MetricMode(15)))
    assert "the counter 'busy_percent' has the mode 15" in csv.stderr
    assert csv.counters == {}
