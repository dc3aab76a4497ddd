// The timeline under the pointer, the fingers and the keys.
"use strict";

/**
 * What is at a place on the canvas. The depth is NaN in the row's own lane.
 * @param {number} x
 * @param {number} y
 */
function spotAt(x, y) {
    const [band] = bandsBetween(y + Scene.scrolled, y + Scene.scrolled + 0.01);
    const lane = band && shownLane(band.row);
    if (!lane)
        return null;
    const level = Math.floor((y - levelTop(band, 0)) / LEVEL_HEIGHT);
    const onCurve = band.hasCurve && y + Scene.scrolled > band.bottom - CURVE_HEIGHT;
    const depth = level >= 0 && band.levels && !onCurve ? level : NaN;
    return {band, lane, depth, onCurve, x, time: timeOf(x), call: callAt(lane, timeOf(x), depth)};
}

/** @typedef {NonNullable<ReturnType<typeof spotAt>>} Spot */

/**
 * @param {Spot} spot
 * @returns {Tip["lines"]}
 */
function describeSurroundings({band: {row}, lane, time, x, depth}) {
    /** @type {Tip["lines"]} */
    const lines = [];
    if (Number.isNaN(depth) && lane.omits[stretchAt(lane, time)])
        visitShares(lane, x, x + 1e-6, (series, _left, _right, share) => {
            const {name, colour} = seriesEntry(series);
            lines.push([fill(_("Around here: %s"), name), formatPercent(share), colour]);
        });
    const wait =
        lane.tile.waits.find(own => own.to === row.id && own.begin <= time && own.end > time);
    if (wait && TIMELINE.links)
        lines.push([TIMELINE.links.patterns[wait.detail],
            fill(_("%s for %s"), formatTime(wait.end - wait.begin), rowLabel(wait.from))]);
    return lines;
}

/**
 * @param {Spot} spot
 * @returns {Tip | null}
 */
function describeSpot(spot) {
    const {band: {row}, lane, time, call} = spot;
    /** @type {Tip["lines"]} */
    const lines = [[row.label, formatMoment(time, (Scene.to - Scene.from) / Scene.width)]];
    const markers = visibleMarkers().filter(marker =>
        (!marker.id || marker.id === row.id) && Math.abs(xOf(marker.time) - spot.x) < 5);
    if (markers.length)
        return {title: markers.slice(0, 5).map(({name, text}) => `${name}: ${text}`).join("\n"),
            lines};
    if (spot.onCurve) {
        const counter = Number(chosenCounter());
        const curve = lane.curves.get(counter);
        const step = curve ? stretchAt(curve, time) : -1;
        const values = curve && step in curve.lows ? [curve.lows[step], curve.highs[step]] : [];
        return {title: TIMELINE.counters[counter].name, lines: [...lines, [_("Value"),
            [...new Set(values.map(value => formatCounter(counter, value)))].join(" … ") || "–"]]};
    }
    const omits = lane.omits[stretchAt(lane, time)];
    if (call < 0)
        return Number.isNaN(spot.depth) ? {title: omits ? _("Short calls") : OUTSIDE_CALLS.name,
            lines: [...lines, ...describeSurroundings(spot)]} : null;
    const {name, series} = calleeOf(lane, call);
    const entry = seriesEntry(series);
    return {title: FULL_NAMES.get(name) || name, lines: [...lines,
        [entry.name, formatTime(lane.ends[call] - lane.begins[call]), entry.colour],
        ...describeSurroundings(spot)]};
}

/** @param {Spot | null} spot */
function selectSpot(spot) {
    if (!spot || spot.call < 0 && !Number.isNaN(spot.depth)) {
        select(null);
        return;
    }
    const {band: {row: {id}}, lane, call, time} = spot;
    select(call < 0 ? `${id}:${time.toFixed(1)}` : callSetting(
        {id, depth: lane.depths[call], begin: lane.begins[call], end: lane.ends[call]}));
}

/**
 * One pointer pans, or selects if it does not move. Two zoom.
 * @returns {Attributes}
 */
function pointerListeners() {
    /** @type {Map<number, {x: number, y: number}>} */
    const down = new Map();
    let travelled = 0;
    const placeOf = (/** @type {MouseEvent} */ event) => {
        const box = byId("timeline-canvas").getBoundingClientRect();
        return {x: event.clientX - box.left, y: event.clientY - box.top};
    };
    const hover = (/** @type {PointerEvent} */ event) => {
        const {x, y} = placeOf(event);
        const spot = spotAt(x, y);
        const tip = spot && describeSpot(spot);
        if (tip)
            showTip(tip, event.clientX, event.clientY, event.pointerType);
        else
            hideTip();
        return spot;
    };
    const drag =
        (/** @type {PointerEvent} */ event, /** @type {{x: number, y: number}} */ last) => {
        const now = placeOf(event);
        const [other] = [...down.values()].filter(place => place !== last);
        travelled += Math.hypot(now.x - last.x, now.y - last.y);
        if (!other) {
            panWindow(timeOf(last.x) - timeOf(now.x));
            byId("timeline-rows").scrollTop += last.y - now.y;
        } else if (Math.min(Math.abs(now.x - other.x), Math.abs(last.x - other.x)) > 10) {
            zoomWindow(Math.abs((last.x - other.x) / (now.x - other.x)), timeOf(other.x));
        }
        down.set(event.pointerId, now);
    };
    return {
        onpointerdown: event => {
            if (event.button)
                return;
            travelled = down.size ? Infinity : 0;
            down.set(event.pointerId, placeOf(event));
            event.currentTarget.setPointerCapture(event.pointerId);
        },
        onpointermove: event => {
            const last = down.get(event.pointerId);
            return last ? drag(event, last) : hover(event);
        },
        onpointerup: event =>
            down.delete(event.pointerId) && travelled < 5 && selectSpot(hover(event)),
        onpointercancel: event => down.delete(event.pointerId),
        onpointerleave: leaveTip,
        ondblclick: () => Selected.found && moveWindow(windowAround(Selected.found)),
        onwheel: event => {
            const pixels = [1, 30, Scene.height][event.deltaMode];
            const across = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
            event.preventDefault();
            hideTip();
            // A pinch on a touchpad comes as small turns of the wheel, with Ctrl.
            if (event.shiftKey || Math.abs(across) > Math.abs(event.deltaY))
                panWindow(timeOf(across * pixels) - Scene.from);
            else
                zoomWindow(2 ** clamp(event.deltaY * pixels / (event.ctrlKey ? 60 : 240), -1, 1),
                    timeOf(placeOf(event).x));
        },
    };
}

/** The middle of the selection as far as it is in the window, or else that of the window. */
function timeInFocus() {
    const {begin = -Infinity, end = Infinity} = Selected.found || {};
    const [from, to] = [Math.max(begin, Scene.from), Math.min(end, Scene.to)];
    return from <= to ? (from + to) / 2 : (Scene.from + Scene.to) / 2;
}

/** @param {number} step rows down */
function selectInOtherRow(step) {
    const band = Selected.found && Scene.bandOf.get(Selected.found.id);
    const {bands} = Scene;
    const next =
        band ? bands[clamp(bands.indexOf(band) + step, 0, bands.length - 1)] : visibleBands()[0];
    if (next)
        select(`${next.row.id}:${timeInFocus().toFixed(1)}`, true);
}

/** @param {number} step 1 or -1: what begins as the selection ends, or the reverse */
function selectNeighbour(step) {
    const {found} = Selected;
    if (found)
        select(`${found.id}:${step > 0 ? found.end + 0.5 : found.begin - 0.5}`, true);
    else
        selectInOtherRow(0);
}

/** @param {number} id */
function toggleStack(id) {
    Address.change({stacks: toggled(Address.list("stacks"), String(id)).join() || null});
}

/** @param {KeyboardEvent} event */
function followTimelineKey(event) {
    const {found} = Selected;
    const zoom = (/** @type {number} */ factor) => () => zoomWindow(factor, timeInFocus());
    const pan = (/** @type {number} */ share) => () => panWindow(share * (Scene.to - Scene.from));
    const rows = (/** @type {number} */ step) => () => selectInOtherRow(step);
    const page = Math.floor(Scene.height / Scene.rowHeight);
    followKey(event, {
        "+": zoom(1 / 2), "=": zoom(1 / 2), "w": zoom(1 / 2), "-": zoom(2), "s": zoom(2),
        "a": pan(-0.2), "d": pan(0.2),
        "ArrowLeft": event.shiftKey ? () => selectNeighbour(-1) : pan(-0.2),
        "ArrowRight": event.shiftKey ? () => selectNeighbour(1) : pan(0.2),
        "ArrowUp": rows(-1), "ArrowDown": rows(1), "PageUp": rows(-page), "PageDown": rows(page),
        "Home": () => moveWindow(TIMELINE),
        "f": () => found && moveWindow(windowAround(found)),
        "n": () => stepSearch("next"), "p": () => stepSearch("previous"),
        "Enter": () => found && toggleStack(found.id),
        "Escape": () => select(null),
    });
}
