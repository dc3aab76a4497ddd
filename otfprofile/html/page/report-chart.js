// The charts of the report. otfprofile has chosen their axes and written their numbers.
"use strict";

/** @type {[keyof Mark, string][]} */
const MARK_POINTS = [
    ["min", _("Minimum")], ["low", _("First quartile")], ["value", ""],
    ["high", _("Third quartile")], ["max", _("Maximum")],
];

/**
 * @param {Chart} chart
 * @param {number} row
 * @param {number} series
 * @returns {Tip}
 */
function describeMark(chart, row, series) {
    const mark = chart.marks[row][series];
    /** @type {Tip["lines"]} */
    const lines = [];
    for (const [role, label] of MARK_POINTS) {
        const point = mark && mark[role];
        if (point)
            lines.push([label || chart.series[series], point[1]]);
    }
    return {title: FULL_NAMES.get(chart.labels[row]) || chart.labels[row], lines};
}

/**
 * @param {Table} table
 * @param {Chart} chart
 * @param {number} row
 * @param {number} series
 */
function markColour(table, chart, row, series) {
    return chart.series.length === 1 && rowColour(table, row) ||
        seriesColours(chart.series)[series];
}

/** @param {Chart} chart */
function seriesLegend(chart) {
    const colours = seriesColours(chart.series);
    return colours.length > 1 &&
        legend(chart.series.map((name, index) => ({name, colour: colours[index]})));
}

/**
 * @param {string} kind
 * @param {number} from
 * @param {number} to
 */
function stretch(kind, from, to) {
    return html(`span.${kind}`,
        {style: `left:${percentage(Math.min(from, to))};width:${percentage(Math.abs(to - from))}`});
}

/**
 * A bar or a box, with its line from the least to the greatest.
 * @param {Table} table
 * @param {Chart} chart
 * @param {Mark} mark
 * @param {boolean} ranged some mark of the chart has a line
 */
function markShapes(table, chart, mark, ranged) {
    const {value, min = value, max = value, low = value, high = value} = mark;
    const whisker = min[0] < max[0] && stretch("whisker", min[0], max[0]);
    // At the end of a line, the number would seem to be the greatest.
    const end = percentage(ranged ? 1 : Math.max(value[0], chart.zero));
    const label = html("span.value", {style: `left:${end}`}, value[1]);
    return table.chart === "box_plot"
        ? [whisker, stretch("bar", low[0], high[0]), stretch("median", value[0], value[0]), label]
        : [stretch("bar", chart.zero, value[0]), whisker, label];
}

/**
 * @param {Table} table
 * @param {Chart} chart
 */
function barChart(table, chart) {
    const ranged = chart.marks.flat().some(mark => mark && mark.max && mark.max[0] > mark.value[0]);
    const rules = () => chart.ticks.map(([at]) => stretch("rule", at, at));
    const lanes = (/** @type {number} */ row) => chart.marks[row].map((mark, series) =>
        mark && html("div.lane", {
            style: `--fill:${markColour(table, chart, row, series)}`,
            ...tipListeners(() => describeMark(chart, row, series)),
        }, markShapes(table, chart, mark, ranged)));
    return [
        seriesLegend(chart),
        roving(html("div.bars", {}, chart.labels.flatMap((label, row) => [
            html("div.label", tipListeners(() => describeMark(chart, row, 0)), label),
            html("div.lanes", {}, rules(), lanes(row)),
        ]), axis(chart.ticks), html("p.axis-title", {}, chart.title)), ".lane"),
    ];
}

/**
 * @param {Table} table
 * @param {Chart} chart
 */
function histogram(table, chart) {
    const labelsFit = chart.labels.length * chart.series.length * 64 < window.innerWidth;
    const bar = (/** @type {number} */ row, /** @type {number} */ series) => {
        const mark = chart.marks[row][series];
        const [height, text] = mark ? mark.value : [0, ""];
        const colour = markColour(table, chart, row, series);
        return html("div", tipListeners(() => describeMark(chart, row, series)),
            height > 0 && html("span.bar", {style: `height:${percentage(height)};--fill:${colour}`},
                labelsFit && html("span.value", {}, text)));
    };
    const columns = chart.marks.map((marks, row) =>
        html("div.column", {}, indexes(marks.length).map(series => bar(row, series))));
    return [
        seriesLegend(chart),
        html("p.axis-title.upright", {}, chart.title),
        html("div.histogram", {},
            html("div.row-labels", {"aria-hidden": "true"}, chart.ticks.map(([at, label]) =>
                html("span", {style: `top:${percentage(1 - at)}`}, label))),
            roving(html("div.columns", {},
                chart.ticks.map(([at]) => html("span.rule", {style: `bottom:${percentage(at)}`})),
                columns), ".column > div"),
            axis(columnTicks(chart.labels, 0.6 * window.innerWidth)),
            html("p.axis-title", {}, table.columns[0].title)),
    ];
}

/**
 * @param {Table} table
 * @param {Chart} chart
 * @param {string} id
 */
function heatMap(table, chart, id) {
    const scale = heatScale();
    const widest = Math.floor(640 / chart.series.length);
    const rowHeight = clamp(Math.min(Math.floor(560 / chart.labels.length), widest), 9, 48);
    return [
        drawGrid({
            id,
            title: chart.title,
            rows: chart.labels,
            columns: chart.series.length,
            rowHeight,
            columnWidth: Math.max(rowHeight, Math.min(labelWidth(chart.series), widest)),
            ticks: width => columnTicks(chart.series, width),
            colour: (row, column) => {
                const mark = chart.marks[row][column];
                return mark && scale(mark.value[0]);
            },
            describe: (row, column) => {
                const mark = chart.marks[row][column];
                return {title: mark ? mark.value[1] : "–", lines: [
                    [table.columns[0].title, chart.labels[row]],
                    [table.across_label || "", chart.series[column]],
                ]};
            },
        }),
        note(table.across_label &&
            fill(_("Rows: %s. Columns: %s."), table.columns[0].title, table.across_label)),
        heatLegend(chart.title, chart.ticks),
    ];
}

/**
 * @param {Table} table
 * @param {Chart} chart
 * @param {string} id
 */
function treeChart(table, chart, id) {
    const sizes = chart.marks.map(([mark]) => mark ? mark.value[0] : 0);
    const whole = sum(sizes.filter((_size, row) => !depthOf(table, row))) || 1;
    const free = [0]; // by level: where the next box starts
    const boxes = chart.marks.map(([mark], row) => {
        const level = depthOf(table, row);
        const left = free[level + 1] = free[level] || 0;
        free[level] = left + sizes[row] / whole;
        return {
            id: `${id}-${row}`,
            name: chart.labels[row],
            value: mark ? mark.value[1] : "",
            colour: markColour(table, chart, row, 0),
            level,
            left,
            width: sizes[row] / whole,
            describe: () => describeMark(chart, row, 0),
        };
    });
    return [drawBoxes(boxes.filter(box => box.width > 0.001), chart.title)];
}

/** @type {Record<string, (table: Table, chart: Chart, id: string) => Child[]>} */
const CHARTS = {
    bars: barChart, range_bars: barChart, box_plot: barChart, histogram, heat_map: heatMap,
    tree: treeChart,
};
