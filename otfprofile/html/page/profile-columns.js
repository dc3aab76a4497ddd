// The columns of the function profile, their units, and the panel that chooses them.
"use strict";

/**
 * @typedef {object} Measure
 * @property {string} key
 * @property {string} title
 * @property {"count" | "sum" | "mean"} kind a sum is of times over processes
 * @property {(figures: Figures) => number} of not finite where there is none
 */

/** @type {Measure[]} */
const MEASURES = [
    {key: "self", title: _("Time Self"), kind: "sum", of: f => f.self},
    {key: "total", title: _("Time Total"), kind: "sum", of: f => f.total},
    {key: "calls", title: _("#Calls"), kind: "count", of: f => f.calls},
    {key: "self-call", title: _("Time Self per Call"), kind: "mean", of: f => f.self / f.calls},
    {key: "total-call", title: _("Time Total per Call"), kind: "mean", of: f => f.total / f.calls},
    {key: "processes", title: _("#Processes"), kind: "count", of: f => f.processes},
    {
        key: "self-process", title: _("Time Self per Process"), kind: "mean",
        of: f => f.counted[0] / f.processes,
    },
    {
        key: "total-process", title: _("Time Total per Process"), kind: "mean",
        of: f => f.counted[1] / f.processes,
    },
];

const USUAL_MEASURES = MEASURES.slice(0, 4).map(measure => measure.key);
const UNITS = {seconds: _("Seconds"), ticks: _("Ticks"), percent: _("Percent")};
const UNIT_SIGNS = {seconds: "s", ticks: _("ticks"), percent: "%"};
const BAR_SCALES = {visible: _("Visible Items"), all: _("All Items"), siblings: _("Siblings")};

/**
 * The keys of the measures that have a text, or a bar.
 * @param {"text" | "bars"} form
 */
function measuresWith(form) {
    return Address.list(form, USUAL_MEASURES);
}

/**
 * @param {Measure} measure
 * @param {{figures: Figures, share: number}} item
 * @param {keyof typeof UNITS} unit
 */
function measureIn(measure, item, unit) {
    const value = measure.of(item.figures);
    if (measure.kind === "count" || unit === "ticks")
        return value;
    if (unit === "seconds")
        return value / DATA.ticksPerSecond;
    return 100 * value / DATA.interval / (measure.kind === "sum" ? item.share : 1);
}

/**
 * Writes all VALUES of a column alike: four digits for the largest, and two for small ones.
 * @param {Measure} measure
 * @param {number[]} values
 * @param {keyof typeof UNITS} unit
 */
function columnDecimals(measure, values, unit) {
    if (measure.kind === "count" || unit === "ticks")
        return measure.kind === "mean" ? 1 : 0;
    const positive = values.filter(value => value > 0 && Number.isFinite(value));
    const least = decimalsFor(largest(positive), 4);
    const wanted = largest(positive.map(value => decimalsFor(value, 2)));
    const most = (unit === "percent" ? 3 : 6) + (measure.kind === "mean" ? 3 : 0);
    return Math.max(least, Math.min(wanted, most));
}

/**
 * @param {"text" | "bars"} form
 * @param {Measure} measure
 */
function measureSwitch(form, {key, title}) {
    return html("td", {}, html("input", {
        "id": `${form}-${key}`,
        "type": "checkbox",
        "checked": measuresWith(form).includes(key),
        "aria-label": fill(form === "text" ? _("%s as text") : _("%s as a bar"), title),
        "onchange": () => Address.change({[form]: toggled(measuresWith(form), key).join()}),
    }));
}

function columnsPanel() {
    const half = (/** @type {Measure[]} */ measures) => html("table.switches", {},
        html("tr", {}, html("td"), html("th", {}, _("Text")), html("th", {}, _("Bar"))),
        measures.map(measure => html("tr", {}, html("th", {scope: "row"}, measure.title),
            measureSwitch("text", measure), measureSwitch("bars", measure))));
    return html("div.panel.columns-panel", {}, half(MEASURES.slice(0, 4)), half(MEASURES.slice(4)),
        labelled(_("Scale the bars to the largest of"),
            segments("scale", _("Scale the bars to the largest of"), BAR_SCALES)));
}
