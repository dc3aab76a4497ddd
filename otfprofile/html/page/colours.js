// The colours of function groups, and their editor.
"use strict";

// Okabe and Ito's colours, then five that stay as far from them for colour-blind readers.
const PALETTE = [
    "#0072b2", "#56b4e9", "#009e73", "#cc79a7", "#e69f00", "#f0e442", "#775533", "#99dd77",
    "#999955", "#11dd99", "#335577",
];
// Series that are not groups have no red beside them, so amber can come second.
const SERIES_PALETTE = [...new Set([PALETTE[0], PALETTE[4], PALETTE[2], PALETTE[3], ...PALETTE])];
const MPI_COLOUR = "#d55e00";
const STARTUP_COLOUR = "#c3c7cd";
const UNTRACED_COLOUR = "#3a3080";
const OTHER_COLOUR = "#555a63";
const OUTSIDE_CALLS = {name: _("Outside calls"), colour: "var(--idle)"};

/** The groups that have calls, the one with the most time first. */
const GROUPS = [...sumFigures(DATA.calls.byGroup, ALL_PARTS)]
    .sort(([, a], [, b]) => b.self - a.self).map(([group]) => group);

/** MPI is red by custom. The others take the palette by their time outside start-up. */
function defaultColours() {
    const spare = [...PALETTE];
    const ranked = new Set([...DATA.bins ? DATA.bins.groups : [], ...GROUPS]);
    const mpi = GROUPS.find(group => DATA.calls.groups[group] === "MPI");
    return new Map([...ranked].map(group =>
        [group, group === mpi ? MPI_COLOUR : spare.shift() || OTHER_COLOUR]));
}

const DEFAULT_COLOURS = defaultColours();

/** @param {number} group */
function groupColour(group) {
    const own = Address.get(`colour${group}`) || "";
    return /^[0-9a-f]{6}$/i.test(own) ? `#${own}` : DEFAULT_COLOURS.get(group) || OTHER_COLOUR;
}

/** @param {number} group */
function groupEntry(group) {
    return {name: DATA.calls.groups[group], colour: groupColour(group)};
}

/** The group of each name that a column of the report may hold, by the column's key. */
const GROUP_BY_NAME = new Map([
    ["group", new Map(GROUPS.map(group => [DATA.calls.groups[group], group]))],
    ["function", new Map(DATA.calls.functions.map(({name, group}) => [name, group]))],
]);

/**
 * The colour of a table's row, if it is about a function or a group.
 * @param {Table} table
 * @param {number} row
 */
function rowColour(table, row) {
    const [first] = table.columns;
    const groups = first && GROUP_BY_NAME.get(first.key);
    const group = groups && groups.get(String(table.rows[row][0]));
    return group === undefined ? null : groupColour(group);
}

/**
 * A series that is named after a group has its colour. The others keep clear of those.
 * @param {string[]} names
 */
function seriesColours(names) {
    const groups = names.map(name => GROUPS.find(group => DATA.calls.groups[group] === name));
    const taken = groups.map(group => group === undefined ? null : groupColour(group));
    const free = SERIES_PALETTE.filter(colour => !taken.includes(colour) &&
        !(colour === PALETTE[4] && taken.includes(MPI_COLOUR)));
    let next = 0;
    return taken.map(colour => colour || free[next++ % free.length] || OTHER_COLOUR);
}

/** @param {string} colour such as "#0072b2" */
function channels(colour) {
    return [1, 3, 5].map(at => parseInt(colour.slice(at, at + 2), 16));
}

/**
 * Black or white, whichever is easier to read on COLOUR.
 * @param {string} colour
 */
function inkOn(colour) {
    const [red, green, blue] = channels(colour).map(channel => (channel / 255) ** 2.2);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 ? "#000" : "#fff";
}

/** Colours for 0 to 1 that change in lightness all along, and stand out more towards 1. */
function heatScale() {
    const dark = document.documentElement.dataset.theme === "dark";
    const stops = (dark
        ? ["#27406b", "#2b6a9b", "#2fa3a8", "#93d68f", "#f6f3a4"]
        : ["#d5ebc2", "#84cdbb", "#3aa5c2", "#2363ab", "#14246b"]).map(channels);
    return (/** @type {number} */ fraction) => {
        const place = clamp(fraction, 0, 1) * (stops.length - 1);
        const lower = Math.min(Math.floor(place), stops.length - 2);
        return `rgb(${stops[lower].map((channel, i) =>
            Math.round(channel + (stops[lower + 1][i] - channel) * (place - lower)))})`;
    };
}

/** @param {number} group */
function colourField(group) {
    return html("label", {},
        html("input", {
            id: `colour${group}`,
            type: "color",
            value: groupColour(group),
            onchange: event => Address.change({[`colour${group}`]: event.target.value.slice(1)}),
        }),
        html("span", {}, DATA.calls.groups[group]));
}

function openColourEditor() {
    const fields = html("div.colour-fields", {}, GROUPS.map(colourField));
    const reset = () => {
        Address.change(Object.fromEntries(GROUPS.map(group => [`colour${group}`, null])));
        redraw(fields, GROUPS.map(colourField));
    };
    const dialog = /** @type {HTMLDialogElement} */ (html("dialog",
        {"aria-labelledby": "colours-title", "onclose": () => dialog.remove()},
        html("h2", {id: "colours-title"}, _("Colours of the function groups")),
        note(_("Every chart uses them, and the address keeps them.")),
        fields,
        html("div.tools", {},
            button("colours-reset", _("Reset"), reset),
            button("colours-close", _("Close"), () => dialog.close()))));
    document.body.append(dialog);
    dialog.showModal();
}
