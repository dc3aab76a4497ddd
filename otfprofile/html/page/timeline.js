// What the views over time share: the series, the bins on show and the chosen interval.
"use strict";

/** @typedef {{from: number, to: number}} Bins "to" is the first bin after them */
/** @typedef {{name: string, colour: string, ticks: number[], startup: boolean}} Series */

/**
 * In the order of the data.
 * @param {Timeline} timeline
 * @returns {Series[]}
 */
function timeSeries(timeline) {
    return [
        ...timeline.groups.map(groupEntry),
        {name: _("Other groups"), colour: OTHER_COLOUR},
        {name: _("Outside traced calls"), colour: UNTRACED_COLOUR},
        {name: _("Start-up"), colour: STARTUP_COLOUR},
    ].map((series, index) =>
        ({...series, ticks: timeline.ticks[index], startup: index === timeline.ticks.length - 1}));
}

/**
 * @param {Series} series
 * @param {Bins} bins
 */
function ticksIn(series, bins) {
    return sum(series.ticks.slice(bins.from, bins.to));
}

const HAS_STARTUP = PATHS.some(path => path.startup);

function showsStartup() {
    return Address.get("startup") === "on";
}

function startupSwitch() {
    return HAS_STARTUP && flagSwitch("startup", _("Include start-up"));
}

/**
 * Start-up can be most of a short run, so the charts begin after it.
 * @param {Timeline} timeline
 * @returns {Bins}
 */
function shownBins(timeline) {
    return showsStartup() ? {from: 0, to: timeline.edges.length - 1}
        : {from: timeline.workFrom, to: timeline.workTo};
}

/**
 * The edge among those of BINS that is nearest to TICKS.
 * @param {Timeline} timeline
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
 * The bins of the setting "time", or null.
 * @param {Timeline} timeline
 * @returns {Bins | null}
 */
function chosenBins(timeline) {
    const ends = (Address.get("time") || "").split(":");
    const [from, to] = ends.map((text, index) => nearestEdge(timeline, shownBins(timeline),
        text === "" && index ? Infinity : Number(text) * DATA.ticksPerSecond));
    return from < to ? {from, to} : null;
}

/**
 * The argument of --time that gives exactly these bins.
 * @param {Timeline} timeline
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
 * @param {Timeline} timeline
 * @param {Bins} bins
 */
function describeBins({edges}, bins) {
    const step = DATA.interval / (edges.length - 1);
    return fill(_("%s to %s"), formatMoment(edges[bins.from], step),
        formatMoment(edges[bins.to], step));
}

/**
 * Round moments. Bins are drawn equally wide, though the first and the last may be cut.
 * @param {Timeline} timeline
 * @param {Bins} bins
 * @returns {Point[]}
 */
function timeTicks({edges}, bins) {
    const [begin, end] = [edges[bins.from], edges[bins.to]].map(edge => edge / DATA.ticksPerSecond);
    const least = (end - begin) / (window.innerWidth < 700 ? 4 : 8);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find(factor => factor * power >= least) || 10);
    const first = Math.ceil(begin / step);
    return indexes(Math.floor(end / step) - first + 1).map(index => {
        const ticks = (first + index) * step * DATA.ticksPerSecond;
        let bin = bins.from;
        while (bin + 1 < bins.to && edges[bin + 1] <= ticks)
            bin++;
        const place = bin + (ticks - edges[bin]) / (edges[bin + 1] - edges[bin]);
        return [(place - bins.from) / (bins.to - bins.from),
            formatMoment(ticks, step * DATA.ticksPerSecond)];
    });
}

/**
 * The bins span the whole run, so a long start-up leaves few for the rest.
 * @param {Timeline} timeline
 */
function coarseNote(timeline) {
    const shown = shownBins(timeline);
    return shown.to - shown.from < Math.min(64, timeline.edges.length / 4) &&
        note(fill(_("Start-up takes most of this run. For a finer chart, run otfprofile with: --time %s"),
            timeArgument(timeline, shown)));
}

function noTimeline() {
    return nothing(DATA.fromSummaries
        ? _("The tracer's statistics do not say when the time was spent.")
        : _("The profile holds no function calls."));
}
