// Which series took most of each pixel of a lane. Time outside any call competes too.
"use strict";

const NO_SERIES = -1;

/** A bin wider than so many pixels does not say what took most of each. */
const WIDEST_BIN = 3;

class Pixels {
    constructor() {
        /** @type {Float32Array[]} by series: its share of each pixel */
        this.shares = [];
    }

    /**
     * Gives SERIES the SHARE of the time between two places.
     * @param {number} series
     * @param {number} left
     * @param {number} right
     * @param {number} share
     */
    add(series, left, right, share) {
        const own = this.shares[series] || (this.shares[series] = new Float32Array(Scene.width));
        const end = Math.min(right, Scene.width);
        for (let x = Math.max(left, 0); x < end;) {
            const pixel = Math.floor(x);
            const next = Math.min(pixel + 1, end);
            own[pixel] += (next - x) * share;
            x = next;
        }
    }

    /**
     * The pixels in runs of one series, as [left, right, series]. What no series has, none takes.
     * @returns {number[][]}
     */
    runs() {
        const [most, all] = indexes(2).map(() => new Float32Array(Scene.width));
        const winners = new Int32Array(Scene.width).fill(NO_SERIES);
        this.shares.forEach((own, series) => {
            for (let x = 0; x < own.length; x++) {
                all[x] += own[x];
                if (own[x] > most[x]) {
                    most[x] = own[x];
                    winners[x] = series;
                }
            }
        });
        /** @type {number[][]} */
        const runs = [];
        for (let x = 0; x < Scene.width; x++) {
            const series = most[x] >= 1 - all[x] ? winners[x] : NO_SERIES;
            const last = runs[runs.length - 1];
            if (last && last[1] === x && last[2] === series)
                last[1]++;
            else if (series !== NO_SERIES)
                runs.push([x, x + 1, series]);
        }
        return runs;
    }
}

/**
 * The part of the window that the tile of LANE knows.
 * @param {Lane} lane
 */
function knownWindow({tile: {packed}}) {
    return {from: Math.max(Scene.from, packed.from), to: Math.min(Scene.to, packed.to)};
}

/**
 * Passes each stretch of LANE that is on show to VISIT, with its places.
 * @param {Lane} lane
 * @param {(stretch: number, left: number, right: number) => void} visit
 */
function visitStretches(lane, visit) {
    const {from, to} = knownWindow(lane);
    const {times, tops} = lane;
    const scale = Scene.width / (Scene.to - Scene.from);
    for (let at = Math.max(stretchAt(lane, from), 0); at < tops.length && times[at] < to; at++)
        visit(at, (Math.max(times[at], from) - Scene.from) * scale,
            (Math.min(times[at + 1], to) - Scene.from) * scale);
}

/**
 * Passes the shares of the bins between two places to VISIT.
 * @param {Lane} lane
 * @param {number} left
 * @param {number} right
 * @param {(series: number, left: number, right: number, share: number, before: number) => void}
 *      visit BEFORE is the sum of the bin's earlier shares
 */
function visitShares({bins}, left, right, visit) {
    if (!bins)
        return;
    const origin = xOf(bins.from);
    const width = xOf(bins.from + bins.width) - origin;
    const end = Math.min(Math.ceil((right - origin) / width), bins.count);
    for (let bin = Math.max(Math.floor((left - origin) / width), 0); bin < end; bin++)
        for (let index = 0, before = 0; index < bins.series.length; index++) {
            const share = bins.shares[index * bins.count + bin] / 255;
            if (share)
                visit(bins.series[index], Math.max(origin + bin * width, left),
                    Math.min(origin + (bin + 1) * width, right), share, before);
            before += share;
        }
}

/**
 * @typedef {object} Picture
 * @property {number[][]} runs as from Pixels
 * @property {number[][]} mixes where only shares are known: [left, right, series, share, before]
 * @property {number[][]} boxes calls that are wide enough to tell apart: [left, right, call]
 */

/**
 * The innermost calls.
 * @param {Lane} lane
 * @returns {Picture}
 */
function pictureOfLane(lane) {
    const {tops, omits, callees, bins} = lane;
    const series = lane.tile.packed.callees;
    const pixel = (Scene.to - Scene.from) / Scene.width;
    const coarse = Boolean(bins && bins.width > WIDEST_BIN * pixel);
    const pixels = new Pixels();
    /** @type {Picture} */
    const picture = {runs: [], mixes: [], boxes: []};
    const add = pixels.add.bind(pixels);
    let box = [0, 0, -1];
    visitStretches(lane, (stretch, left, right) => {
        const top = tops[stretch];
        if (omits[stretch]) {
            visitShares(lane, left, right, coarse && right - left > WIDEST_BIN
                ? (own, from, to, share, before) =>
                    picture.mixes.push([from, to, own, share, before])
                : add);
        } else if (top >= 0) {
            pixels.add(series[callees[top]].series, left, right, 1);
            if (box[2] === top && box[1] === left)
                box[1] = right;
            else if (right - left >= 4)
                picture.boxes.push(box = [left, right, top]);
        }
    });
    return {...picture, runs: pixels.runs()};
}

/**
 * The calls at one depth of the stack.
 * @param {Lane} lane
 * @param {number} depth
 * @returns {Picture}
 */
function pictureOfLevel(lane, depth) {
    const {from, to} = knownWindow(lane);
    const calls = callsAt(lane, depth);
    const pixels = new Pixels();
    const boxes = [];
    for (let at = bisect(calls.length, index => lane.ends[calls[index]] > from);
        at < calls.length && lane.begins[calls[at]] < to; at++) {
        const call = calls[at];
        const left = xOf(Math.max(lane.begins[call], from));
        const right = xOf(Math.min(lane.ends[call], to));
        pixels.add(calleeOf(lane, call).series, left, right, 1);
        if (right - left >= 4)
            boxes.push([left, right, call]);
    }
    return {runs: pixels.runs(), mixes: [], boxes};
}

/**
 * By depth: the places, as [left, right], where calls are left out from that depth on.
 * @param {Lane} lane
 */
function omissionsByDepth(lane) {
    /** @type {number[][][]} */
    const levels = [];
    visitStretches(lane, (stretch, left, right) => {
        if (!lane.omits[stretch])
            return;
        const depth = lane.tops[stretch] < 0 ? 0 : lane.depths[lane.tops[stretch]] + 1;
        const level = levels[depth] = levels[depth] || [];
        const last = level[level.length - 1];
        if (last && left - last[1] < 1)
            last[1] = right;
        else
            level.push([left, right]);
    });
    return levels;
}

/** Scrolling through the rows need not work their pixels out again. */
const PICTURES = {key: "", ofLane: /** @type {WeakMap<Lane, Picture[]>} */ (new WeakMap())};

/**
 * @param {Lane} lane
 * @param {number} depth -1 for the innermost calls
 */
function pictureOf(lane, depth) {
    const key = `${Scene.from} ${Scene.to} ${Scene.width}`;
    if (PICTURES.key !== key)
        Object.assign(PICTURES, {key, ofLane: new WeakMap()});
    const pictures = PICTURES.ofLane.get(lane) || [];
    PICTURES.ofLane.set(lane, pictures);
    return pictures[depth + 1] = pictures[depth + 1] ||
        (depth < 0 ? pictureOfLane(lane) : pictureOfLevel(lane, depth));
}
