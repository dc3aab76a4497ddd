// The function groups over time: the series, the bins on show and the chosen interval.
"use strict";

/** @typedef {{from: number, to: number}} Bins "to" is the first bin after them */
/** @typedef {{name: string, colour: string, ticks: number[], startup: boolean}} Series */

/**
 * In the order of the data.
 * @param {TimeBins} binned
 * @returns {Series[]}
 */
function timeSeries(binned) {
    return [
        ...binned.groups.map(groupEntry),
        {name: _("Other groups"), colour: OTHER_COLOUR},
        {name: _("Outside traced calls"), colour: UNTRACED_COLOUR},
        {name: _("Start-up"), colour: STARTUP_COLOUR},
    ].map((series, index) =>
        ({...series, ticks: binned.ticks[index], startup: index === binned.ticks.length - 1}));
}

/**
 * @param {Series} series
 * @param {Bins} bins
 */
function ticksIn(series, bins) {
    return sum(series.ticks.slice(bins.from, bins.to));
}

function showsStartup() {
    return Address.get("startup") === "on";
}

function startupSwitch() {
    return PATHS.some(path => path.startup) && flagSwitch("startup", _("Include start-up"));
}

/**
 * Start-up can be most of a short run, so the charts begin after it.
 * @param {TimeBins} binned
 * @returns {Bins}
 */
function shownBins(binned) {
    return showsStartup() ? {from: 0, to: binned.edges.length - 1}
        : {from: binned.workFrom, to: binned.workTo};
}

/**
 * The edge among those of BINS that is nearest to TICKS.
 * @param {TimeBins} binned
 * @param {Bins} bins
 * @param {number} ticks
 */
function nearestEdge({edges}, bins, ticks) {
    let edge = bins.from;
    while (edge < bins.to && ticks > (edges[edge] + edges[edge + 1]) / 2)
        edge++;
    return edge;
}

/**
 * The bins of the setting "time". Null without one, or if the data covers nothing else.
 * @param {TimeBins} binned
 * @returns {Bins | null}
 */
function chosenBins(binned) {
    const interval = chosenInterval();
    if (!interval || DATA !== WHOLE)
        return null;
    const shown = shownBins(binned);
    const [from, to] = [interval.from, interval.to].map(end => nearestEdge(binned, shown, end));
    return from < to ? {from, to} : null;
}

/**
 * The argument of --time that gives exactly these bins.
 * @param {TimeBins} binned
 * @param {Bins} bins
 */
function timeArgument({edges}, bins) {
    // An interval leaves out its end, and with it the events of the last tick.
    const end = bins.to < edges.length - 1 ||
        DATA.report.facts.some(fact => fact.key === "interval");
    return `${secondsForOption(edges[bins.from])}:${end ? secondsForOption(edges[bins.to]) : ""}`;
}

/**
 * Such as "0.25 s to 0.50 s".
 * @param {TimeBins} binned
 * @param {Bins} bins
 */
function describeBins({edges}, bins) {
    const step = DATA.interval / (edges.length - 1);
    return fill(_("%s to %s"), formatMoment(edges[bins.from], step),
        formatMoment(edges[bins.to], step));
}

/**
 * Round moments. Bins are drawn equally wide, though the first and the last may be cut.
 * @param {TimeBins} binned
 * @param {Bins} bins
 * @returns {Point[]}
 */
function timeTicks({edges}, bins) {
    const [begin, end] = [edges[bins.from], edges[bins.to]];
    const step = roundStep((end - begin) / (window.innerWidth < 700 ? 4 : 8));
    const first = Math.ceil(begin / step);
    return indexes(Math.floor(end / step) - first + 1).map(index => {
        const ticks = (first + index) * step;
        let bin = bins.from;
        while (bin + 1 < bins.to && edges[bin + 1] <= ticks)
            bin++;
        const place = bin + (ticks - edges[bin]) / (edges[bin + 1] - edges[bin]);
        return [(place - bins.from) / (bins.to - bins.from), formatMoment(ticks, step)];
    });
}

/**
 * The bins span the whole run, so a long start-up leaves few for the rest.
 * @param {TimeBins} binned
 */
function coarseNote(binned) {
    const shown = shownBins(binned);
    return !WHOLE.served && shown.to - shown.from < Math.min(64, binned.edges.length / 4) &&
        note(fill(_("Start-up takes most of this run. For a finer chart, run otfprofile with: --time %s"),
            timeArgument(binned, shown)));
}

function noBins() {
    return nothing(DATA.fromSummaries
        ? _("The tracer's statistics do not say when the time was spent.")
        : _("The profile holds no function calls."));
}
