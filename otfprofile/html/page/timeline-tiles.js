// The timeline's data: tiles, whose lanes and links are unpacked when they are first needed.
"use strict";

/**
 * One row's calls, in the order in which they begin, and the stretches between all their ends.
 * @typedef {object} Lane
 * @property {Tile} tile
 * @property {number} shortest
 * @property {Float64Array} times stretch N is from times[N] to times[N + 1]
 * @property {Int32Array} tops by stretch: the innermost call, or -1
 * @property {Uint8Array} omits by stretch: shorter calls are left out in it
 * @property {Float64Array} begins
 * @property {Float64Array} ends
 * @property {Int32Array} callees
 * @property {Int32Array} parents
 * @property {Int32Array} depths
 * @property {number[][] | null} levels by depth: its calls; made on demand
 * @property {{from: number, width: number, count: number, series: number[], shares: Uint8Array}
 *      | undefined} bins
 * @property {Map<number, Curve>} curves by counter
 */

/** @typedef {{times: number[], lows: number[], highs: number[]}} Curve as in a lane */

/**
 * @typedef {object} Link
 * @property {number} begin
 * @property {number} end
 * @property {number} from the id of the sender, or of the one that was waited for
 * @property {number} to
 * @property {number} detail a tag, or a pattern of waiting
 * @property {number} bytes
 */

/**
 * @typedef {object} Tile
 * @property {PackedTile} packed
 * @property {Map<number, PackedLane>} rows by id
 * @property {Map<number, Lane>} lanes those that are unpacked
 * @property {Link[]} messages the most important first
 * @property {Link[]} waits likewise
 * @property {Link[]} critical in the order of time
 */

/** @param {string} text in base64 */
function unpackBytes(text) {
    const letters = atob(text);
    const bytes = new Uint8Array(letters.length);
    for (let at = 0; at < bytes.length; at++)
        bytes[at] = letters.charCodeAt(at);
    return bytes;
}

class Reader {
    /** @param {string} text */
    constructor(text) {
        this.bytes = unpackBytes(text);
        this.view = new DataView(this.bytes.buffer);
        this.at = 0;
    }

    hasMore() {
        return this.at < this.bytes.length;
    }

    /** Its lowest BITS are dropped before it can outgrow a double. */
    integer(bits = 0) {
        let byte = this.bytes[this.at++];
        let value = (byte & 127) >> bits;
        for (let weight = 128 >> bits; byte > 127; weight *= 128) {
            byte = this.bytes[this.at++];
            value += (byte & 127) * weight;
        }
        return value;
    }

    signed() {
        const negative = this.bytes[this.at] & 1;
        return negative ? -1 - this.integer(1) : this.integer(1);
    }

    float() {
        return this.view.getFloat32((this.at += 4) - 4, true);
    }
}

/** @param {PackedLinks} packed */
function unpackLinks({links}) {
    /** @type {Link[]} */
    const all = [];
    for (const reader = new Reader(links); reader.hasMore();) {
        const begin = reader.signed();
        all.push({
            begin, end: begin + reader.signed(), from: reader.integer(), to: reader.integer(),
            detail: reader.integer(), bytes: reader.integer(),
        });
    }
    return all;
}

/** @param {PackedLane["curves"][0]} packed */
function unpackCurve({start, steps}) {
    /** @type {Curve} */
    const curve = {times: [start], lows: [], highs: []};
    for (const reader = new Reader(steps); reader.hasMore();) {
        curve.times.push(start += reader.integer());
        curve.lows.push(reader.float());
        curve.highs.push(reader.float());
    }
    return curve;
}

/**
 * @param {Tile} tile
 * @param {PackedLane} packed
 * @param {number} last the end of its row
 * @returns {Lane}
 */
function unpackLane(tile, {start, shortest, edges, bins, curves}, last) {
    const reader = new Reader(edges);
    // Each edge takes a byte or more, and each call three.
    const [mostEdges, mostCalls] = [reader.bytes.length, Math.ceil(reader.bytes.length / 2)];
    const [times, tops, omits] =
        [new Float64Array(mostEdges + 1), new Int32Array(mostEdges), new Uint8Array(mostEdges)];
    const [begins, ends] = indexes(2).map(() => new Float64Array(mostCalls));
    const [callees, parents, depths] = indexes(3).map(() => new Int32Array(mostCalls));
    let count = 0, calls = 0, top = -1;
    for (let time = start; reader.hasMore(); count++) {
        const flags = reader.bytes[reader.at];
        time += reader.integer(2);
        const callee = flags & 2 ? 0 : reader.integer();
        if (callee) {
            begins[calls] = time;
            ends[calls] = last;
            callees[calls] = callee - 1;
            parents[calls] = top;
            depths[calls] = top < 0 ? 0 : depths[top] + 1;
            top = calls++;
        } else if (flags & 2 && top >= 0) {
            ends[top] = time;
            top = parents[top];
        }
        times[count] = time;
        tops[count] = top;
        omits[count] = flags & 1;
    }
    times[count] = Math.max(last, times[count - 1]);
    return {
        tile, shortest, levels: null,
        times: times.slice(0, count + 1), tops: tops.slice(0, count), omits: omits.slice(0, count),
        begins: begins.slice(0, calls), ends: ends.slice(0, calls),
        callees: callees.slice(0, calls), parents: parents.slice(0, calls),
        depths: depths.slice(0, calls),
        bins: bins &&
            {...bins, width: (bins.to - bins.from) / bins.count, shares: unpackBytes(bins.shares)},
        curves: new Map(curves.map(curve => [curve.counter, unpackCurve(curve)])),
    };
}

/**
 * @param {PackedTile} packed
 * @returns {Tile}
 */
function openTile(packed) {
    return {
        packed,
        rows: new Map(packed.lanes.map(lane => [lane.id, lane])),
        lanes: new Map(),
        messages: unpackLinks(packed.messages),
        waits: unpackLinks(packed.waits),
        critical: unpackLinks(packed.critical).sort((a, b) => a.begin - b.begin || a.end - b.end),
    };
}

/**
 * @param {Tile} tile
 * @param {TimelineRow} row
 */
function laneOf(tile, {id, life}) {
    const packed = tile.rows.get(id);
    if (packed && life && !tile.lanes.has(id))
        tile.lanes.set(id, unpackLane(tile, packed, life[1]));
    return tile.lanes.get(id);
}

/**
 * @param {Lane} lane
 * @param {number} call
 */
function calleeOf(lane, call) {
    return lane.tile.packed.callees[lane.callees[call]];
}

/**
 * @param {Lane} lane
 * @param {number} depth
 */
function callsAt(lane, depth) {
    if (!lane.levels) {
        /** @type {number[][]} */
        const levels = lane.levels = [];
        lane.depths.forEach((own, call) => (levels[own] = levels[own] || []).push(call));
    }
    return lane.levels[depth] || [];
}

/**
 * The first of COUNT indexes for which IS_PAST holds, as it does for all after it; else COUNT.
 * @param {number} count
 * @param {(index: number) => boolean} isPast
 */
function bisect(count, isPast) {
    let low = 0;
    while (low < count) {
        const middle = (low + count) >>> 1;
        if (isPast(middle))
            count = middle;
        else
            low = middle + 1;
    }
    return low;
}

/**
 * The stretch that holds TIME: -1 before the first, and their number after the last.
 * @param {{times: ArrayLike<number>}} lane
 * @param {number} time
 */
function stretchAt({times}, time) {
    return bisect(times.length, index => times[index] > time) - 1;
}

/**
 * The call at TIME and DEPTH, or without a depth the innermost; -1 if there is none.
 * @param {Lane} lane
 * @param {number} time
 * @param {number} depth
 */
function callAt(lane, time, depth = NaN) {
    if (Number.isNaN(depth)) {
        const top = lane.tops[stretchAt(lane, time)];
        return top === undefined ? -1 : top;
    }
    const calls = callsAt(lane, depth);
    const call = calls[bisect(calls.length, index => lane.begins[calls[index]] > time) - 1];
    return lane.ends[call] >= time ? call : -1;
}

/** @type {Tile | null} */
let fileTile = null;

/** The one tile of a page that is not served. */
function tileOfFile() {
    const packed = WHOLE.timeline && WHOLE.timeline.tile;
    return fileTile = fileTile || (packed ? openTile(packed) : null);
}

/**
 * A tile that has at least what is asked for, as far as the page can have it.
 * @param {string} topic
 * @param {TimelineRow[]} rows
 * @param {Stretch} stretch
 * @param {{pixels: number, counter?: number | null}} detail
 */
async function fetchTile(topic, rows, {from, to}, {pixels, counter = null}) {
    return tileOfFile() || openTile(await ask(topic, "/tile", {
        rows: rows.map(row => row.id).join(),
        from: Math.floor(from), to: Math.ceil(to), pixels, counter,
    }));
}
