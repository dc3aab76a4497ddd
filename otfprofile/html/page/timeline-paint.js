// Painting the timeline's rows: calls, stacks, counters, markers and the selection.
"use strict";

/**
 * @typedef {object} Painter
 * @property {CanvasRenderingContext2D} context
 * @property {(name: string) => string} theme the value of a colour such as "--ink"
 * @property {Set<number>} series those that were painted
 * @property {boolean} layered some row shows shares in place of calls
 */

/** @param {number} series */
function seriesEntry(series) {
    return series < WHOLE.calls.groups.length ? groupEntry(series)
        : {name: _("Start-up"), colour: STARTUP_COLOUR};
}

/**
 * Empties CANVAS, and gives it a pixel for each of the screen's.
 * @param {HTMLElement} element
 * @returns {Painter}
 */
function painterFor(element) {
    const canvas = /** @type {HTMLCanvasElement} */ (element);
    const style = getComputedStyle(canvas);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, {font: `11px ${style.fontFamily}`, textBaseline: "middle"});
    /** @type {Record<string, string>} */
    const colours = {};
    const theme = (/** @type {string} */ name) =>
        colours[name] = colours[name] || style.getPropertyValue(name).trim();
    return {context, theme, series: new Set(), layered: false};
}

/**
 * Writes TEXT between two places if enough of it fits.
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number[]} places left and right
 * @param {number} y
 */
function paintLabel(context, text, [left, right], y) {
    const room = right - left - 8;
    const width = room > 16 ? context.measureText(text).width : Infinity;
    const letters = Math.floor(text.length * room / width) - 2;
    const shown = width <= room ? text : letters >= 5 && `${text.slice(0, letters)}…`;
    if (shown)
        context.fillText(shown, left + 4, y + 0.5, room);
}

/**
 * @param {Painter} painter
 * @param {Lane} lane
 * @param {Picture} picture
 * @param {{y: number, height: number}} place
 */
function paintPicture({context, series: painted}, lane, {runs, mixes, boxes}, {y, height}) {
    /** @type {string[]} */
    const colours = [];
    const colourOf = (/** @type {number} */ series) => {
        painted.add(series);
        return colours[series] = colours[series] || seriesEntry(series).colour;
    };
    for (const [left, right, series] of runs) {
        context.fillStyle = colourOf(series);
        context.fillRect(left, y, right - left, height);
    }
    for (const [left, right, series, share, before] of mixes) {
        context.fillStyle = colourOf(series);
        context.fillRect(Math.round(left), y + height * before,
            Math.round(right) - Math.round(left), height * share);
    }
    for (const box of height > 10 ? boxes : []) {
        const {name, series} = calleeOf(lane, box[2]);
        context.fillStyle = "rgb(0 0 0 / 30%)";
        context.fillRect(Math.round(box[0]), y, box[0] > 0 ? 1 : 0, height);
        context.fillStyle = inkOn(colourOf(series));
        paintLabel(context, name, box, y + height / 2);
    }
}

/**
 * @param {Painter} painter
 * @param {Lane} lane
 * @param {Band} band
 */
function paintStack(painter, lane, band) {
    const {context} = painter;
    const omitted = omissionsByDepth(lane);
    for (let depth = 0; depth < band.levels; depth++) {
        const y = levelTop(band, depth);
        if (y + LEVEL_HEIGHT < 0 || y > Scene.height)
            continue;
        context.fillStyle = painter.theme("--edge");
        for (const [left, right] of omitted[depth] || [])
            context.fillRect(left, y + 6, right - left, 5);
        paintPicture(painter, lane, pictureOf(lane, depth), {y, height: LEVEL_HEIGHT - 1});
    }
}

/**
 * On the canvas.
 * @param {Band} band
 * @param {number} depth
 */
function levelTop(band, depth) {
    return band.top - Scene.scrolled + Scene.rowHeight + 2 + depth * LEVEL_HEIGHT;
}

/**
 * @param {number} counter
 * @param {number} value
 */
function formatCounter(counter, value) {
    const {unit, accumulates} = TIMELINE.counters[counter];
    const size = Math.abs(value);
    const number = size >= 1e4 ? formatScaled(size, 1000, ["", "k", "M", "G", "T", "P"], true)
        : formatFixed(size, Number.isInteger(size) ? 0 : decimalsFor(size, 3));
    return `${value < 0 ? "−" : ""}${number} ${unit === "#" ? "" : unit}${accumulates ? "/s" : ""}`;
}

/**
 * From zero to the greatest value in the window.
 * @param {Painter} painter
 * @param {Curve} curve
 * @param {number} bottom
 */
function paintCurve({context, theme}, curve, bottom) {
    const {times, lows, highs} = curve;
    const first = Math.max(stretchAt(curve, Scene.from), 0);
    const end = Math.min(stretchAt(curve, Scene.to) + 1, lows.length);
    const most = largest(highs.slice(first, end));
    const least = -largest(lows.slice(first, end).map(value => -value));
    const yFor = (/** @type {number} */ value) =>
        bottom - 4 - (value - least) / (most - least || 1) * (CURVE_HEIGHT - 8);
    for (let step = first; step < end; step++) {
        const left = Math.round(Math.max(xOf(times[step]), 0));
        const width = Math.max(Math.round(Math.min(xOf(times[step + 1]), Scene.width)) - left, 1);
        const [high, low] = [yFor(highs[step]), yFor(lows[step])];
        context.fillStyle = theme("--tint");
        context.fillRect(left, low, width, yFor(0) - low);
        context.fillStyle = theme("--accent");
        context.fillRect(left, high - 1, width, low - high + 1.5);
    }
    context.fillStyle = theme("--ink");
    if (first < end)
        context.fillText(fill(_("up to %s"), formatCounter(Number(chosenCounter()), most)), 4,
            bottom - CURVE_HEIGHT + 10);
}

/**
 * Underlines the calls that the search finds.
 * @param {Painter} painter
 * @param {Lane} lane
 * @param {number} bottom
 */
function paintMatches({context, theme}, lane, bottom) {
    const matches = matchingCallees(lane.tile);
    const end = bisect(lane.begins.length, call => lane.begins[call] > Scene.to);
    context.fillStyle = theme("--ink");
    for (let call = 0, reached = -1; call < end; call++) {
        if (!matches[lane.callees[call]] || lane.ends[call] < Scene.from)
            continue;
        const left = Math.max(Math.floor(xOf(lane.begins[call])), reached, 0);
        const right = Math.min(Math.floor(xOf(lane.ends[call])) + 1, Scene.width);
        if (right > left)
            context.fillRect(left, bottom - 3, right - left, 3);
        reached = Math.max(reached, right);
    }
}

/** The gap between two rows leaves this much of each. */
function laneHeight() {
    return Scene.rowHeight - (Scene.rowHeight > THIN_ROW ? 2 : 0);
}

/**
 * @param {Painter} painter
 * @param {Band} band
 */
function paintBand(painter, band) {
    const {context} = painter;
    const lane = shownLane(band.row);
    if (!lane)
        return;
    const height = laneHeight();
    const y = yOf(band.row.id) - height / 2;
    const {from, to} = knownWindow(lane);
    context.fillStyle = painter.theme("--idle");
    context.fillRect(xOf(from), y, Math.max(xOf(to) - xOf(from), 0), height);
    const picture = pictureOf(lane, -1);
    paintPicture(painter, lane, picture, {y, height});
    painter.layered = painter.layered || picture.mixes.length > 0;
    if (searchText("find"))
        paintMatches(painter, lane, y + height);
    if (band.levels)
        paintStack(painter, lane, band);
    const curve = band.hasCurve && lane.curves.get(Number(chosenCounter()));
    if (curve)
        paintCurve(painter, curve, band.bottom - Scene.scrolled);
}

/**
 * Hatches what otfshrink cut out, which would look like time outside any call.
 * @param {Painter} painter
 * @param {Stretch} stretch what the canvas shows
 * @param {number} top
 */
function paintGaps({context, theme}, {from, to}, top) {
    if (!TIMELINE.gaps.length)
        return;
    const {clientWidth: width, clientHeight: height} = context.canvas;
    const place = (/** @type {number} */ time) => clamp((time - from) / (to - from), 0, 1) * width;
    const area = new Path2D();
    for (const gap of TIMELINE.gaps)
        area.rect(place(gap.from), top, place(gap.to) - place(gap.from), height - top);
    const lines = new Path2D();
    for (let x = -height; x < width; x += 8)
        lines.addPath(new Path2D(`M${x} 0l${height} ${height}`));
    context.save();
    context.clip(area);
    context.fillStyle = theme("--card");
    context.strokeStyle = theme("--edge");
    context.lineWidth = 1;
    context.fill(area);
    context.stroke(lines);
    context.restore();
}

function visibleMarkers() {
    return TIMELINE.markers.filter(({id, time}) => time >= Scene.from && time <= Scene.to &&
        (!id || yOf(id) > 0 && yOf(id) < Scene.height + Scene.rowHeight));
}

/**
 * A triangle on its row. One of all processes is at the top, with a line through all rows.
 * @param {Painter} painter
 */
function paintMarkers({context, theme}) {
    const drawn = new Set();
    Object.assign(context, {fillStyle: theme("--ink"), strokeStyle: theme("--card"), lineWidth: 1});
    for (const {id, time} of visibleMarkers()) {
        const [x, y] = [Math.round(xOf(time)), id ? yOf(id) - Scene.rowHeight / 2 : 0];
        if (drawn.has(`${x >> 1} ${id}`))
            continue;
        drawn.add(`${x >> 1} ${id}`);
        const triangle = new Path2D(`M${x - 5} ${y}h10l-5 9z`);
        context.fillRect(x, 0, id ? 0 : 1, Scene.height);
        context.fill(triangle);
        context.stroke(triangle);
    }
}

/** @param {Painter} painter */
function paintSelection({context, theme}) {
    const {found} = Selected;
    const band = found && Scene.bandOf.get(found.id);
    if (!found || !band || found.end < Scene.from || found.begin > Scene.to)
        return;
    const left = Math.max(xOf(found.begin), -4);
    const width = Math.max(Math.min(xOf(found.end), Scene.width + 4) - left, 2);
    const inStack = found.depth >= 0 && found.depth < band.levels;
    const [y, height] = inStack ? [levelTop(band, found.depth), LEVEL_HEIGHT - 1]
        : [band.top - Scene.scrolled + 1, laneHeight()];
    for (const [lineWidth, colour] of [[4, "--card"], [2, "--ink"]]) {
        Object.assign(context, {lineWidth, strokeStyle: theme(String(colour))});
        context.strokeRect(left, y, width, height);
    }
}
