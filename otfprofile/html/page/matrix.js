// Communication: who sends to whom, and then the report's section on messages.
"use strict";

const MATRIX_MEASURES = {bytes: _("Volume"), count: _("Messages")};
const MATRIX_SCALES = {linear: _("Linear"), log: _("Logarithmic")};
const BUSIEST_PAIRS = 8;

/** @typedef {{sender: number, receiver: number, count: number, bytes: number}} Square */

/**
 * Where a value lies on the colour scale, and the scale's ticks.
 * @param {number[]} values
 * @param {(value: number) => string} format
 */
function matrixScale(values, format) {
    const most = largest(values) || 1;
    const least = values.reduce((low, value) => value > 0 && value < low ? value : low, most);
    const logarithmic = chosen("shades", MATRIX_SCALES) === "log" && least < most;
    const position = (/** @type {number} */ value) => logarithmic
        ? Math.log(Math.max(value, least) / least) / Math.log(most / least) : value / most;
    const marked = logarithmic ? [least, Math.sqrt(least * most), most] : [0, most / 2, most];
    /** @type {Point[]} */
    const ticks =
        [...new Set(marked.map(Math.round))].map(value => [position(value), format(value)]);
    return {position, ticks};
}

/**
 * @param {Matrix} matrix
 * @param {Square[]} ranked
 * @param {"bytes" | "count"} measure
 */
function busiestPairs({parts}, ranked, measure) {
    const limit = Math.max(Number(Address.get("pairs")) || 0, BUSIEST_PAIRS);
    const squares = ranked.slice(0, limit);
    const [last] = squares.slice(-1);
    const tied = ranked.filter(square => square[measure] === last[measure]);
    const tie = tied[tied.length - 1] !== last && note(fill(
        _("%s pairs are tied at %s. The list shows %s of them."), formatCount(tied.length),
        measure === "bytes" ? formatBytes(last.bytes)
            : fill(_("%s messages"), formatCount(last.count)),
        formatCount(tied.indexOf(last) + 1)));
    const more = ranked.length > limit && button("more-pairs", _("Show more pairs"),
        () => Address.change({pairs: String(2 * limit)}));
    const headings = html("tr", {},
        html("th", {}, _("Sender")),
        html("th", {}, _("Receiver")),
        html("th.number", {}, _("Messages")),
        html("th.number", {}, _("Volume")));
    const rows = squares.map(({sender, receiver, count, bytes}) => html("tr", {},
        html("td", {}, parts[sender].label),
        html("td", {}, parts[receiver].label),
        html("td.number", {}, formatCount(count)),
        html("td.number", {}, formatBytes(bytes))));
    return html("div.pairs", {}, html("h3", {}, _("Busiest pairs")), html("div.scroll", {},
        html("table", {id: "pairs"}, html("thead", {}, headings), html("tbody", {}, rows))),
    tie, more);
}

/** @param {Matrix} matrix */
function matrixCard(matrix) {
    const size = matrix.parts.length;
    const measure = chosen("matrix", MATRIX_MEASURES);
    /** @type {Map<number, Square>} */
    const squares = new Map();
    for (let at = 0; at < matrix.squares.length; at += 3) {
        const [place, count, bytes] = matrix.squares.slice(at, at + 3);
        squares.set(place,
            {sender: Math.floor(place / size), receiver: place % size, count, bytes});
    }
    const ranked = [...squares.values()].sort((a, b) => b[measure] - a[measure]);
    const format = measure === "bytes" ? formatBytes : formatCount;
    const {position, ticks} = matrixScale(ranked.map(square => square[measure]), format);
    const shade = heatScale();
    const side = clamp(Math.floor(528 / size), 1, 64);
    const grid = drawGrid({
        id: "matrix",
        title: _("Who sends to whom"),
        rows: matrix.parts.map(part => part.label),
        columns: size,
        rowHeight: side,
        columnWidth: side,
        ticks: width => columnTicks(matrix.parts.map(part => String(part.id)), 0.8 * width),
        colour: (row, column) => {
            const square = squares.get(row * size + column);
            return square ? shade(position(square[measure])) : null;
        },
        describe: (row, column) => {
            const {count, bytes} = squares.get(row * size + column) || {count: 0, bytes: 0};
            return {title: `${matrix.parts[row].label} → ${matrix.parts[column].label}`, lines: [
                [_("Messages"), formatCount(count)], [_("Volume"), formatBytes(bytes)],
                [_("Mean length"), count ? formatBytes(bytes / count) : "–"],
            ]};
        },
    });
    return card(_("Who sends to whom"),
        // TRANSLATORS: A noun: what the squares show.
        [segments("matrix", _("Measure"), MATRIX_MEASURES), segments("shades", _("Scale"), MATRIX_SCALES)],
        note(_("A row is a sender. The columns are the receivers, in the same order, with their ids.")),
        html("div.matrix", {}, html("div", {}, grid, heatLegend(MATRIX_MEASURES[measure], ticks)),
            busiestPairs(matrix, ranked, measure)));
}

function communicationView() {
    const section = DATA.report.sections.find(({key}) => key === "messages");
    if (!section)
        return [card(_("Who sends to whom"), null, nothing(_("The profile holds no point-to-point messages.")))];
    return [
        sectionLead(section),
        DATA.matrix && notice(...DATA.matrix.grouping),
        DATA.matrix && DATA.matrix.squares.length > 0 && matrixCard(DATA.matrix),
        ...sectionTables(section),
    ];
}
