// The data that otfprofile embedded, and the translation of the page's texts.
"use strict";

/**
 * Parses JSON. A control character in a name becomes text such as \x1b, as on the terminal.
 * @param {string} text
 */
function parseData(text) {
    return JSON.parse(text.replace(/\\u00([01].|7f)|\\.|([\u0080-\u009f])/g, (all, code, raw) =>
        code || raw ? `\\\\x${code || raw.charCodeAt(0).toString(16)}` : all));
}

/** @type {Data} Of the whole run. */
const WHOLE = parseData(/** @type {HTMLScriptElement} */ (document.getElementById("data")).text);

/** What the views show. A server replaces it with the chosen interval and processes. */
let DATA = WHOLE;

/**
 * Translates a text, which must be a literal on one line for the build to find it.
 * @param {string} message
 */
function _(message) {
    return DATA.texts[message] || message;
}

/**
 * Fills in each %s, or %2$s where a translation changes the order.
 * @param {string} template
 * @param {...string} values
 */
function fill(template, ...values) {
    let next = 0;
    return template.replace(/%(?:(\d)\$)?s/g, (_all, place) => values[place ? place - 1 : next++]);
}

/** @param {number} length */
function indexes(length) {
    return Array.from({length}, (_value, index) => index);
}

/** @param {number[]} numbers */
function sum(numbers) {
    return numbers.reduce((total, number) => total + number, 0);
}

/**
 * 0 if there is none. Unlike Math.max, it takes any number of them.
 * @param {number[]} numbers
 */
function largest(numbers) {
    return numbers.reduce((most, number) => number > most ? number : most, 0);
}

/**
 * @param {number} number
 * @param {number} least
 * @param {number} most
 */
function clamp(number, least, most) {
    return Math.min(Math.max(number, least), most);
}

/**
 * @typedef {object} Figures
 * @property {number} calls
 * @property {number} self
 * @property {number} total
 * @property {number} processes of the parts that count
 * @property {number[]} counted the self and the total time of those
 */

/** @returns {Figures} */
function noFigures() {
    return {calls: 0, self: 0, total: 0, processes: 0, counted: [0, 0]};
}

/**
 * The figures of each group, function or path in which the PARTS have time or calls.
 * @param {number[][]} table byGroup, byFunction or byPath
 * @param {number[]} parts
 */
function sumFigures(table, parts) {
    /** @type {Map<number, Figures>} */
    const sums = new Map();
    for (const part of parts) {
        const row = table[part];
        for (let at = 0; at < row.length; at += 5) {
            let figures = sums.get(row[at]);
            if (!figures)
                sums.set(row[at], figures = noFigures());
            figures.calls += row[at + 1];
            figures.self += row[at + 2];
            figures.total += row[at + 3];
            if (DATA.parts[part].counts) {
                figures.processes += row[at + 4];
                figures.counted[0] += row[at + 2];
                figures.counted[1] += row[at + 3];
            }
        }
    }
    return sums;
}

/** Parents first. A root's parent is -1. */
function unpackPaths() {
    return indexes(DATA.calls.paths.length / 3).map(index => ({
        parent: DATA.calls.paths[3 * index] - 1,
        callee: DATA.calls.functions[DATA.calls.paths[3 * index + 1]],
        startup: DATA.calls.paths[3 * index + 2] > 0,
    }));
}

let ALL_PARTS = indexes(DATA.parts.length);
let PATHS = unpackPaths();

/** @param {Data} data */
function useData(data) {
    DATA = data;
    ALL_PARTS = indexes(DATA.parts.length);
    PATHS = unpackPaths();
}

/** The whole names of functions, by their short ones, where the two differ. */
const FULL_NAMES = new Map(WHOLE.calls.functions.map(({name, full}) => [name, full]));

/**
 * Whether either name of a function holds TEXT, which is in lower case.
 * @param {{name: string, full?: string}} names
 * @param {string} text
 */
function nameHolds({name, full = ""}, text) {
    return name.toLowerCase().includes(text) || full.toLowerCase().includes(text);
}
