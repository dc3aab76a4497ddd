// What joins the timeline's rows: messages, waits and the critical path.
"use strict";

const PIXELS_AN_ARROW = 10;
const NARROWEST_WAIT = 3; // pixels
const LAYERS = {messages: _("Messages"), waits: _("Waits"), critical: _("Critical path")};

/** @param {string} layer */
function showsLayer(layer) {
    return !Address.list("hide").includes(layer);
}

/** @param {Link} link */
function isInWindow({begin, end}) {
    return Math.min(begin, end) <= Scene.to && Math.max(begin, end) >= Scene.from;
}

/** @param {number} id */
function isInSight(id) {
    return yOf(id) > -Scene.rowHeight && yOf(id) < Scene.height + Scene.rowHeight;
}

/**
 * As many of LINKS as leave the rows readable. Those of the selected call come first.
 * @param {Link[]} links the most important first
 */
function thinArrows(links) {
    const {id = 0, begin = 0, end = 0} = Selected.found || {};
    const most = Math.ceil(Scene.width / PIXELS_AN_ARROW);
    const selected = links.filter(link =>
        (link.from === id || link.to === id) && link.begin <= end && link.end >= begin);
    return [...new Set([...selected.slice(0, most / 2), ...links.slice(0, most)])].slice(0, most);
}

/**
 * Adds a line to PATH, cut to the width of the canvas: zoomed in far, its ends are beyond what a
 * canvas can draw.
 * @param {Path2D} path
 * @param {number[]} start x and y
 * @param {number[]} end
 */
function addLine(path, [x0, y0], [x1, y1]) {
    const cut = (/** @type {number} */ x, /** @type {number} */ y) => {
        const near = clamp(x, -20, Scene.width + 20);
        return near === x || x0 === x1 ? [near, y]
            : [near, y0 + (y1 - y0) * (near - x0) / (x1 - x0)];
    };
    const [[left, from], [right, to]] = [cut(x0, y0), cut(x1, y1)];
    path.moveTo(left, from);
    path.lineTo(right, to);
}

/**
 * @param {Painter} painter
 * @param {number[][][]} arrows the start and the end of each
 * @param {{colour: string, dashes: number[]}} style
 */
function paintArrows({context, theme}, arrows, {colour, dashes}) {
    const [lines, heads] = [new Path2D(), new Path2D()];
    for (const [start, end] of arrows) {
        const [x, y] = end;
        const angle = Math.atan2(y - start[1], x - start[0]);
        addLine(lines, start, end);
        if (x < 0 || x > Scene.width)
            continue;
        heads.moveTo(x, y);
        for (const side of [-0.4, 0.4])
            heads.lineTo(x - 7 * Math.cos(angle + side), y - 7 * Math.sin(angle + side));
        heads.closePath();
    }
    // The pale edge keeps them apart from any colour below.
    Object.assign(context, {strokeStyle: theme("--card"), lineWidth: 2.5, globalAlpha: 0.4});
    context.stroke(lines);
    Object.assign(context, {strokeStyle: colour, fillStyle: colour, lineWidth: 1, globalAlpha: 1});
    context.setLineDash(dashes);
    context.stroke(lines);
    context.setLineDash([]);
    context.fill(heads);
}

/**
 * Returns whether any are left out.
 * @param {Painter} painter
 * @param {Tile} tile
 */
function paintMessages(painter, {messages, packed}) {
    const present = messages.filter(link => isInWindow(link) &&
        (isInSight(link.from) || isInSight(link.to)) && yOf(link.from) + yOf(link.to) > -Infinity);
    const drawn = thinArrows(present);
    paintArrows(painter, drawn.map(({begin, end, from, to}) =>
        [[xOf(begin), yOf(from)], [xOf(end), yOf(to)]]),
            {colour: painter.theme("--ink"), dashes: []});
    return drawn.length < present.length || WHOLE.served && packed.messages.count > messages.length;
}

/** @param {CanvasRenderingContext2D} context */
function hatching(context) {
    const canvas = /** @type {HTMLCanvasElement} */ (html("canvas", {width: 6, height: 6}));
    const own = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    Object.assign(own, {strokeStyle: "rgb(255 255 255 / 50%)", lineWidth: 1.2});
    own.stroke(new Path2D("M-1 7L7 -1M-1 1L1 -1M5 7L7 5"));
    return /** @type {CanvasPattern} */ (context.createPattern(canvas, "repeat"));
}

/**
 * Hatches the pixels that are mostly waiting. Returns the waits that are wide enough for an arrow.
 * @param {Painter} painter
 * @param {Tile} tile
 */
function paintWaits({context}, {waits}) {
    /** @type {Map<number, Pixels>} */
    const rows = new Map();
    const present = waits.filter(wait => isInWindow(wait) && isInSight(wait.to));
    for (const {to, begin, end} of present) {
        const pixels = rows.get(to) || new Pixels();
        rows.set(to, pixels);
        pixels.add(0, xOf(begin), xOf(end), 1);
    }
    context.fillStyle = hatching(context);
    const height = laneHeight();
    for (const [id, pixels] of rows) {
        // The name in the middle stays clear.
        const lane = shownLane(/** @type {Band} */ (Scene.bandOf.get(id)).row);
        const boxes = lane && height > 10 ? pictureOf(lane, -1).boxes : [];
        const area = new Path2D();
        for (const [left, right] of pixels.runs())
            area.rect(left, yOf(id) - height / 2, right - left, height);
        const clear = new Path2D(`M0 0H${Scene.width}V${Scene.height}H0z`);
        for (const [left, right, call] of boxes.filter(box => box[1] - box[0] > 40))
            clear.rect(left + 2, yOf(id) - 6, Math.min(right - left - 4, 4 + context
                .measureText(calleeOf(/** @type {Lane} */ (lane), call).name).width), 13);
        context.save();
        context.clip(clear, "evenodd");
        context.fill(area);
        context.restore();
    }
    return present.filter(wait => xOf(wait.end) - xOf(wait.begin) >= NARROWEST_WAIT);
}

/**
 * From each wait to the moment at which the awaited one arrives.
 * @param {Painter} painter
 * @param {Link[]} waits
 */
function paintWaitArrows(painter, waits) {
    paintArrows(painter, waits.filter(wait => Scene.bandOf.has(wait.from)).map(wait => {
        const [left, right] = [Math.max(xOf(wait.begin), 0), xOf(wait.end)];
        return [[Math.max(right - 40, (left + right) / 2), yOf(wait.to)], [right, yOf(wait.from)]];
    }), {colour: painter.theme("--ink"), dashes: [3, 2]});
}

/**
 * @param {Painter} painter
 * @param {Tile} tile
 */
function paintCriticalPath({context, theme}, {critical}) {
    const [pieces, jumps] = [new Path2D(), new Path2D()];
    const level = (/** @type {Link} */ piece) => yOf(piece.to) + laneHeight() / 2 - 2;
    const first = bisect(critical.length, index => critical[index].end >= Scene.from);
    let reached = -Infinity;
    for (let at = Math.max(first - 1, 0); at < critical.length; at++) {
        const [piece, next] = [critical[at], critical[at + 1]];
        if (piece.begin > Scene.to)
            break;
        const end = [xOf(piece.end), level(piece)];
        if (isInSight(piece.to) && end[0] - xOf(piece.begin) > 0.2)
            addLine(pieces, [xOf(piece.begin), level(piece)], end);
        // Closer than this, the jumps would hide the rows.
        if (next && end[0] - reached > 6 && end[1] + level(next) > -Infinity) {
            addLine(jumps, end, [xOf(next.begin), level(next)]);
            reached = end[0];
        }
    }
    Object.assign(context, {strokeStyle: theme("--card"), lineWidth: 5});
    context.stroke(pieces);
    Object.assign(context, {strokeStyle: theme("--critical"), lineWidth: 3});
    context.stroke(pieces);
    context.lineWidth = 1.5;
    context.stroke(jumps);
}

/**
 * Returns sentences on what was thinned.
 * @param {Painter} painter
 */
function paintLinks(painter) {
    const [tile] = Scene.tiles;
    if (!tile || !TIMELINE.links)
        return [];
    const notes = [];
    const waits = showsLayer("waits") ? paintWaits(painter, tile) : [];
    if (showsLayer("critical"))
        paintCriticalPath(painter, tile);
    if (showsLayer("messages") && paintMessages(painter, tile))
        notes.push(_("The arrows are a sample of the messages. Zoom in for all."));
    const arrows = thinArrows(waits);
    paintWaitArrows(painter, arrows);
    if (arrows.length < waits.length)
        notes.push(_("Only the longest waits have an arrow."));
    if (WHOLE.served && tile.packed.waits.count > tile.waits.length && showsLayer("waits"))
        notes.push(fill(_("Only the %s longest waits are hatched."),
            formatCount(tile.waits.length)));
    if (WHOLE.served && tile.packed.critical.count > tile.critical.length && showsLayer("critical"))
        notes.push(_("The critical path lacks its shortest pieces at this zoom."));
    return notes;
}
