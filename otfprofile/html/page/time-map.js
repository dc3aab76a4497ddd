// The map of processes by time: the function group that took most of each stretch.
"use strict";

/**
 * @param {Timeline} timeline
 * @param {number[]} parts
 * @param {string} id
 */
function dominanceGrid(timeline, parts, id) {
    const shown = shownBins(timeline);
    const all = timeSeries(timeline);
    const cellAt = (/** @type {number} */ row, /** @type {number} */ column) => {
        const code = timeline.map[parts[row]][shown.from + column];
        const series = Math.floor((code - 1) / 100);
        return code ? {series: all[series], percent: code - 100 * series} : null;
    };
    return drawGrid({
        id,
        title: _("Dominant function group"),
        rows: parts.map(part => DATA.parts[part].label),
        labelWidth: labelWidth(DATA.parts.map(part => part.label)),
        columns: shown.to - shown.from,
        rowHeight: clamp(Math.round(640 / parts.length), 1, DATA.grouping.length ? 18 : 28),
        columnWidth: 0,
        ticks: () => timeTicks(timeline, shown),
        colour: (row, column) => {
            const cell = cellAt(row, column);
            return cell && cell.series.colour;
        },
        describe: (row, column) => {
            const cell = cellAt(row, column);
            const bin = {from: shown.from + column, to: shown.from + column + 1};
            return {title: DATA.parts[parts[row]].label, lines: [
                [_("Time"), describeBins(timeline, bin)],
                cell ? [cell.series.name, `${cell.percent} %`, cell.series.colour]
                    : [_("No open call"), ""],
            ]};
        },
    });
}

function timeMapView() {
    const {timeline} = DATA;
    if (!timeline)
        return [card(_("Dominant function group"), null, noTimeline())];
    const {edges} = timeline;
    const width = largest(edges.slice(1).map((edge, bin) => edge - edges[bin]));
    const outliers = ALL_PARTS.filter(part => DATA.parts[part].outlier);
    const others = ALL_PARTS.filter(part => !DATA.parts[part].outlier);
    return [
        notice(...DATA.grouping),
        card(_("Dominant function group"), startupSwitch(),
            note(fill(_("Each stretch of %s has the colour of the group that took most of it."),
                formatTime(width))),
            coarseNote(timeline),
            legend(timeSeries(timeline).filter(series => ticksIn(series, shownBins(timeline)))),
            outliers.length > 0 && [
                html("h3", {}, _("Outliers")), dominanceGrid(timeline, outliers, "map-outliers"),
                html("h3", {}, _("The other processes")),
            ],
            dominanceGrid(timeline, others, "map")),
    ];
}
