// The share of each function group over time. Dragging over it narrows the shares.
"use strict";

const MOST_TIME_COLUMNS = 160;

/**
 * The bins on show, in few enough columns to read.
 * @param {Bins} shown
 * @returns {Bins[]}
 */
function timeColumns(shown) {
    const step = Math.ceil((shown.to - shown.from) / MOST_TIME_COLUMNS);
    return indexes(Math.ceil((shown.to - shown.from) / step)).map(column => {
        const from = shown.from + column * step;
        return {from, to: Math.min(from + step, shown.to)};
    });
}

/**
 * @param {Series[]} all
 * @param {Bins} shown
 */
function stackedAreas(all, shown) {
    const columns = timeColumns(shown);
    const wholes = columns.map(column => sum(all.map(series => ticksIn(series, column))));
    const heights = columns.map(() => 0);
    // Each area reaches down to the axis, behind the one before, so no seam shows between them.
    const areas = all.map(series => {
        const steps = columns.map((column, index) => {
            heights[index] += wholes[index] && ticksIn(series, column) / wholes[index];
            return `V${(100 - 100 * heights[index]).toFixed(2)}H${column.to}`;
        });
        return svg("path", {d: `M${shown.from} 100${steps.join("")}V100z`, fill: series.colour});
    });
    return svg("svg", {
        "viewBox": `${shown.from} 0 ${shown.to - shown.from} 100`,
        "preserveAspectRatio": "none",
        "aria-hidden": "true",
    }, areas.reverse());
}

/**
 * @param {Series[]} all
 * @param {Bins} bins
 */
function sharesTable(all, bins) {
    const rows =
        all.map(series => ({...series, own: ticksIn(series, bins)})).filter(row => row.own);
    const groups = rows.filter(row => !row.startup).sort((a, b) => b.own - a.own);
    const whole = sum(groups.map(row => row.own));
    const startup = rows.find(row => row.startup);
    return [
        html("table.shares", {"id": "shares", "aria-label": _("Time by function group")},
            html("tbody", {}, groups.map(row => html("tr", {},
                html("td.name", {},
                    html("div", {}, swatch(row.colour), html("span", {}, row.name))),
                html("td.number", {}, formatTime(row.own)),
                html("td.number", {}, html("b", {}, formatPercent(row.own / whole))))))),
        startup && html("p.note", {}, swatch(startup.colour),
            prose(fill(_("Start-up is left out of the shares: %s."), formatTime(startup.own)))),
    ];
}

/**
 * @param {TimeBins} binned
 * @param {Bins} bins
 */
function timeOption(binned, bins) {
    const option = html("code", {id: "time-option"}, `--time ${timeArgument(binned, bins)}`);
    const clear = () => {
        changeScope({time: null});
        byId("time-from").focus();
    };
    return [
        html("span", {}, _("For the exact profile of this interval, run otfprofile with:")), option,
        button("time-copy", _("Copy"), () => copyText(option)), button("time-clear", _("Clear"), clear),
    ];
}

/**
 * @typedef {object} Brush
 * @property {TimeBins} binned
 * @property {Bins} shown
 * @property {Bins} chosen
 * @property {(chosen: Bins) => void} show
 * @property {() => void} store
 */

/**
 * One end of the interval, for the keyboard.
 * @param {Brush} brush
 * @param {"from" | "to"} end
 */
function timeHandle(brush, end) {
    const move = (/** @type {number} */ bins) => () => {
        const {shown, chosen} = brush;
        const [least, most] = end === "from" ? [shown.from, chosen.to - 1]
            : [chosen.from + 1, shown.to];
        brush.show({...chosen, [end]: clamp(chosen[end] + bins, least, most)});
        brush.store();
    };
    return html("div.handle", {
        "id": `time-${end}`,
        "role": "slider",
        "tabindex": 0,
        "aria-label": end === "from" ? _("Start of the interval") : _("End of the interval"),
        "aria-valuemin": brush.shown.from,
        "aria-valuemax": brush.shown.to,
        "onkeydown": event => {
            const far = event.shiftKey ? 10 : 1;
            followKey(event, {
                ArrowLeft: move(-far),
                ArrowRight: move(far),
                Home: move(-Infinity),
                End: move(Infinity),
                Escape: () => changeScope({time: null}),
            });
        },
    });
}

/**
 * @param {Brush} brush
 * @param {Series[]} all
 * @returns {Attributes}
 */
function brushListeners(brush, all) {
    const {shown} = brush;
    /** @type {number | null} the end that stays while the other is dragged */
    let anchor = null;
    const placeOf = (/** @type {PointerEvent} */ event) => {
        const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
        return shown.from +
            clamp((event.clientX - box.left) / box.width, 0, 1) * (shown.to - shown.from);
    };
    const hover = (/** @type {PointerEvent} */ event) => {
        const column = timeColumns(shown).find(({to}) => placeOf(event) <= to) || shown;
        const present = all.filter(series => ticksIn(series, column));
        const whole = sum(present.map(series => ticksIn(series, column)));
        showTip({title: describeBins(brush.binned, column), lines: present.map(series =>
            [series.name, formatPercent(ticksIn(series, column) / whole), series.colour])},
        event.clientX, event.clientY, event.pointerType);
    };
    const drag = (/** @type {PointerEvent} */ event, /** @type {number} */ fixed) => {
        const [from, to] = [fixed, Math.round(placeOf(event))].sort((a, b) => a - b);
        brush.show(from < to ? {from, to} : shown);
    };
    const release = () => {
        anchor = null;
        brush.store();
    };
    return {
        onpointerdown: event => {
            if (event.button)
                return;
            /** @type {Record<string, number>} */
            const opposite = {"time-from": brush.chosen.to, "time-to": brush.chosen.from};
            const grabbed = event.target.id in opposite;
            anchor = grabbed ? opposite[event.target.id] : Math.round(placeOf(event));
            event.currentTarget.setPointerCapture(event.pointerId);
            hideTip();
        },
        onpointermove: event => anchor === null ? hover(event) : drag(event, anchor),
        onpointerup: event => {
            if (anchor !== null)
                drag(event, anchor);
            if (anchor === Math.round(placeOf(event)))
                hover(event);
            release();
        },
        onpointercancel: release,
        onpointerleave: leaveTip,
    };
}

/** @param {TimeBins} binned */
function timeChart(binned) {
    const shown = shownBins(binned);
    const all = timeSeries(binned).filter(series => ticksIn(series, shown));
    const everything = {from: 0, to: binned.edges.length - 1};
    const unnarrowed = DATA.report.facts.some(fact => fact.key === "interval")
        ? describeBins(binned, everything) : _("Whole run");
    const summary = html("div.time-summary");
    const footer = html("div.time-footer");
    const frame = html("div.frame");
    const narrowed = () => brush.chosen.from > shown.from || brush.chosen.to < shown.to;
    /** @type {Brush} */
    const brush = {
        binned,
        shown,
        chosen: shown,
        store: () => {
            if (narrowed())
                changeScope({time: timeArgument(binned, brush.chosen)});
            else if (DATA === WHOLE && Address.get("time") !== null)
                changeScope({time: null});
        },
        show: chosen => {
            brush.chosen = chosen;
            const count = shown.to - shown.from;
            frame.style.left = percentage((chosen.from - shown.from) / count);
            frame.style.right = percentage((shown.to - chosen.to) / count);
            frame.classList.toggle("narrowed", narrowed());
            [chosen.from, chosen.to].forEach((edge, index) => furnish(frame.children[index],
                {"aria-valuenow": edge, "aria-valuetext": describeBins(binned, chosen)}, []));
            summary.replaceChildren();
            furnish(summary, {}, [
                html("h3", {}, narrowed() ? describeBins(binned, chosen) : unnarrowed),
                sharesTable(timeSeries(binned), narrowed() ? chosen : everything),
            ]);
            footer.replaceChildren(...narrowed() ? timeOption(binned, chosen)
                : [_("Drag over the chart, or move its handles with the arrow keys, to narrow the shares.")]);
        },
    };
    frame.append(timeHandle(brush, "from"), timeHandle(brush, "to"));
    brush.show(chosenBins(binned) || shown);
    return [
        html("div.time-chart", {},
            html("div.time-plot", {},
                html("div.row-labels", {"aria-hidden": "true"}, [0, 50, 100].map(share =>
                    html("span", {style: `top:${100 - share}%`}, `${share} %`))),
                html("div.areas", {id: "time-chart", ...brushListeners(brush, all)},
                    stackedAreas(all, shown), frame),
                axis(timeTicks(binned, shown))),
            summary),
        footer,
        coarseNote(binned),
    ];
}

function timeCard() {
    const element = card(_("Function groups over time"), DATA.bins && startupSwitch(),
        DATA.bins ? timeChart(DATA.bins) : noBins());
    return DATA.bins && chosenBins(DATA.bins) ? following(element) : element;
}
