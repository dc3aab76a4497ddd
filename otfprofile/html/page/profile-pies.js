// A pie for each process: its time by the function group on top of the stack, or outside calls.
"use strict";

const PIE_LABELS = {titles: _("Individual titles"), legend: _("Global legend")};
const PIES_AT_ONCE = 256;

/** @typedef {{name: string, colour: string, fraction: number, text: string}} Slice */

/**
 * @param {number} part
 * @returns {Slice[]}
 */
function slicesOf(part) {
    const groups = sumFigures(DATA.calls.byGroup, [part]);
    const inCalls = sum([...groups.values()].map(figures => figures.self));
    const whole = Math.max(DATA.interval * DATA.parts[part].size, inCalls);
    const unit = chosen("unit", UNITS);
    const slice = (/** @type {{name: string, colour: string}} */ entry, ticks = 0) => {
        const texts = {
            seconds: formatTime(ticks),
            ticks: formatCount(ticks),
            percent: formatPercent(ticks / whole),
        };
        return {...entry, fraction: ticks / whole, text: texts[unit]};
    };
    return [
        ...GROUPS.map(group => slice(groupEntry(group), (groups.get(group) || {}).self)),
        slice(OUTSIDE_CALLS, whole - inCalls),
    ].filter(({fraction}) => fraction > 0);
}

/** @param {Slice[]} slices */
function pieShape(slices) {
    let turn = 0;
    const rim = (/** @type {number} */ more) => {
        turn += 2 * Math.PI * more;
        return `${Math.sin(turn).toFixed(4)} ${-Math.cos(turn).toFixed(4)}`;
    };
    // Two half arcs, as one arc cannot make a whole circle.
    const wedge = (/** @type {number} */ fraction) => `M${fraction < 1 ? "0 0L" : ""}${rim(0)}` +
        `A1 1 0 0 1 ${rim(fraction / 2)}A1 1 0 0 1 ${rim(fraction / 2)}z`;
    return svg("svg", {"viewBox": "-1.02 -1.02 2.04 2.04", "aria-hidden": "true"},
        svg("circle", {r: 0.99}),
        slices.map(slice =>
            svg("path", {d: wedge(slice.fraction), style: `fill:${slice.colour}`})));
}

/**
 * @param {number} part
 * @param {boolean} titled
 */
function pie(part, titled) {
    const {id, label} = DATA.parts[part];
    const slices = slicesOf(part);
    if (titled)
        return html("figure.pie", {id: `pie-${id}`}, pieShape(slices),
            html("figcaption", {}, html("strong", {}, label), slices.map(slice =>
                html("div", {}, swatch(slice.colour), html("span", {}, slice.name),
                    html("b", {}, slice.text)))));
    return html("figure.pie", {
        "id": `pie-${id}`,
        "tabindex": 0,
        "aria-label": label,
        ...tipListeners(() =>
            ({title: label, lines: slices.map(slice => [slice.name, slice.text, slice.colour])})),
    }, pieShape(slices), html("figcaption", {}, String(id)));
}

/** @param {number[]} parts */
function profilePies(parts) {
    const titled = chosen("pies", PIE_LABELS) === "titles";
    const text = searchText("search");
    const found = parts.filter(part => DATA.parts[part].label.toLowerCase().includes(text));
    const limit = Math.max(Number(Address.get("rows")) || 0, PIES_AT_ONCE);
    if (!found.length)
        return [nothing(_("No name matches the search."))];
    return [
        note(titled ? _("A pie is the whole interval, by the Time Self of each function group.")
            : _("A pie is the whole interval, by the Time Self of each function group. The numbers are process ids.")),
        !titled && legend([...GROUPS.map(groupEntry), OUTSIDE_CALLS]),
        html(titled ? "div.pies.titled" : "div.pies", {},
            found.slice(0, limit).map(part => pie(part, titled))),
        found.length > limit && moreButton(_("Show more pies"), limit),
    ];
}
