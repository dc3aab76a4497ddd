// What is on show in the timeline: the window of time, the rows and their places, and their tiles.
"use strict";

/** Nothing but timelineView runs where this is null. */
const TIMELINE = /** @type {Timeline} */ (WHOLE.timeline);

const LEVEL_HEIGHT = 18;
const CURVE_HEIGHT = 40;
const THIN_ROW = 4;
const MOST_LEVELS = 1000;
const SHORTEST_WINDOW = 4; // ticks

/**
 * A row has its own lane, then a level for each depth if it is open, then its counter.
 * @typedef {object} Band
 * @property {TimelineRow} row
 * @property {number} top in pixels, from the first row
 * @property {number} levels
 * @property {boolean} hasCurve
 * @property {number} bottom
 */

const Scene = {
    from: 0,
    to: 1,
    width: 0,
    height: 0,
    scrolled: 0,
    rowHeight: 0,
    /** @type {Band[]} */
    bands: [],
    /** @type {Map<number, Band>} */
    bandOf: new Map(),
    /** @type {Tile[]} the newest first */
    tiles: [],
    /** What the newest tile was asked for, and the same of the one that is awaited. */
    held: {key: "", top: 0, bottom: 0},
    awaited: {key: "", top: 0, bottom: 0, since: 0},
    problem: "",
};

/** @param {number} time */
function xOf(time) {
    return (time - Scene.from) / (Scene.to - Scene.from) * Scene.width;
}

/** @param {number} x */
function timeOf(x) {
    return Scene.from + x / Scene.width * (Scene.to - Scene.from);
}

/**
 * STRETCH, moved and cut to lie within the run.
 * @param {Stretch} stretch
 */
function withinRun({from, to}) {
    const length = Math.max(Math.min(to - from, TIMELINE.to - TIMELINE.from), SHORTEST_WINDOW);
    const begin = Math.max(Math.min(from, TIMELINE.to - length), TIMELINE.from);
    return {from: begin, to: begin + length};
}

/** Without a setting of its own, the window is the chosen interval, or the run after start-up. */
function chosenWindow() {
    const own = parseStretch(Address.get("window")) || chosenInterval();
    if (own)
        return withinRun({from: own.from, to: Math.min(own.to, Math.max(TIMELINE.to, own.from))});
    const {bins} = WHOLE;
    return withinRun(!bins || showsStartup() || TIMELINE.corrected ? TIMELINE
        : {from: bins.edges[bins.workFrom], to: bins.edges[bins.workTo]});
}

/** @param {Stretch} stretch */
function windowSetting({from, to}) {
    return [from, to].map(end => secondsForOption(end, (to - from) / 50000)).join(":");
}

/** @param {Stretch} stretch */
function moveWindow(stretch) {
    Object.assign(Scene, withinRun(stretch));
    Address.storeSoon({window: windowSetting(Scene)});
    repaintSoon();
}

/**
 * @param {number} factor of the window's length
 * @param {number} fixed the time that keeps its place
 */
function zoomWindow(factor, fixed) {
    const scale = Math.max(factor, SHORTEST_WINDOW / (Scene.to - Scene.from));
    moveWindow({from: fixed - (fixed - Scene.from) * scale,
        to: fixed + (Scene.to - fixed) * scale});
}

/** @param {number} ticks */
function panWindow(ticks) {
    moveWindow({from: Scene.from + ticks, to: Scene.to + ticks});
}

/**
 * A window with half its length on either side of a call.
 * @param {{begin: number, end: number}} call
 */
function windowAround({begin, end}) {
    const margin = Math.max((end - begin) / 2, SHORTEST_WINDOW / 2);
    return {from: Math.max(begin - margin, TIMELINE.from), to: Math.min(end + margin, TIMELINE.to)};
}

/** Its index, or null. */
function chosenCounter() {
    const index = parseInt(Address.get("counter") || "", 10);
    return TIMELINE.counters[index] ? index : null;
}

/** A row that has nothing but counters appears with one of them. */
function timelineRows() {
    const ranges = servedRanges();
    const counter = chosenCounter();
    return TIMELINE.rows.filter(({id, levels, counters}) =>
        (levels || !counters || counters.some(own => own === counter)) &&
        (!ranges || ranges.some(([first, last]) => first <= id && id <= last)));
}

/** The most pixels that the rows get before they scroll. */
function roomForRows() {
    return Math.max(window.innerHeight - 380, 280);
}

function layOutRows() {
    const rows = timelineRows();
    const open = new Set(Address.list("stacks").map(Number));
    const counter = chosenCounter();
    Scene.rowHeight = Address.get("thin") === "on" ? THIN_ROW
        : clamp(Math.floor(roomForRows() / (rows.length || 1)), 18, 32);
    let bottom = 0;
    Scene.bands = rows.map(row => {
        const top = bottom;
        const levels = open.has(row.id) ? Math.min(row.levels, MOST_LEVELS) : 0;
        const hasCurve = counter !== null && (row.counters || []).includes(counter);
        bottom += Scene.rowHeight + levels * LEVEL_HEIGHT + (levels ? 6 : 0) +
            (hasCurve ? CURVE_HEIGHT : 0);
        return {row, top, levels, hasCurve, bottom};
    });
    Scene.bandOf = new Map(Scene.bands.map(band => [band.row.id, band]));
    return bottom;
}

/**
 * @param {number} top
 * @param {number} bottom
 */
function bandsBetween(top, bottom) {
    const {bands} = Scene;
    return bands.slice(bisect(bands.length, index => bands[index].bottom > top),
        bisect(bands.length, index => bands[index].top >= bottom));
}

function visibleBands() {
    return bandsBetween(Scene.scrolled, Scene.scrolled + Scene.height);
}

/**
 * The middle of the lane of the row ID on the canvas; NaN if it has none.
 * @param {number} id
 */
function yOf(id) {
    const band = Scene.bandOf.get(id);
    return band ? band.top - Scene.scrolled + Scene.rowHeight / 2 : NaN;
}

/**
 * Until the server answers, an earlier tile stands in: if possible, one that fills the window.
 * @param {TimelineRow} row
 */
function shownLane(row) {
    const tiles = Scene.tiles.filter(tile => tile.rows.has(row.id));
    const tile = tiles.find(({packed}) => packed.from <= Scene.from && packed.to >= Scene.to) ||
        tiles[0];
    return tile && laneOf(tile, row);
}

/** Returns whether the tiles have all that is on show. If not, it asks for more. */
function requestTile() {
    const whole = tileOfFile();
    if (whole) {
        Scene.tiles = [whole];
        return true;
    }
    const {from, to, scrolled, height, held, awaited} = Scene;
    const key = [from, to, Scene.width, chosenCounter(), Scene.rowHeight, Address.get("stacks"),
        servedProcesses()].join();
    const covers = (/** @type {typeof held} */ other) =>
        other.key === key && other.top <= scrolled && other.bottom >= scrolled + height;
    if (covers(held) || !Scene.bands.length)
        return true;
    // During a gesture, an answer that is nearly there is better than none.
    if (covers(awaited) || awaited.key && performance.now() - awaited.since < 100) {
        if (!covers(awaited))
            setTimeout(repaintSoon, 20);
        return false;
    }
    // Some rows on either side make scrolling smooth.
    const margin = Math.min(height / 2, 12 * Scene.rowHeight);
    const wanted = {key, top: scrolled - margin, bottom: scrolled + height + margin};
    const rows = bandsBetween(wanted.top, wanted.bottom).map(band => band.row).slice(0, 512);
    const pixels = clamp(Scene.width, 1, Math.min(8192, Math.floor(2 ** 20 / rows.length)));
    Scene.awaited = {...wanted, since: performance.now()};
    fetchTile("tile", rows, {from, to}, {pixels, counter: chosenCounter()}).then(tile => {
        Scene.tiles = [tile, ...Scene.tiles.slice(0, 5)];
        return "";
    }, error => error.message).then(problem => {
        Object.assign(Scene, {held: wanted, awaited: {...Scene.awaited, key: ""}, problem});
        repaintSoon();
    });
    return false;
}
