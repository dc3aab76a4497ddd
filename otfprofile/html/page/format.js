// Numbers for people, with the marks of the page's language.
"use strict";

/**
 * What is too small to show is "<0.01" or the like, and never 0.
 * @param {number} number
 * @param {number} decimals
 * @returns {string}
 */
function formatFixed(number, decimals) {
    if (!Number.isFinite(number))
        return "";
    // Beyond this, the last digits would be made up.
    if (number > Number.MAX_SAFE_INTEGER)
        return number.toExponential(12).replace(".", DATA.point);
    const plain = number.toFixed(decimals);
    if (number > 0 && Number(plain) === 0)
        return "<" + formatFixed(10 ** -decimals, decimals);
    const [whole, fraction] = plain.split(".");
    return whole.replace(/\B(?=(\d{3})+$)/g, DATA.separator) +
        (fraction ? DATA.point + fraction : "");
}

/**
 * How many decimals give NUMBER that many significant DIGITS.
 * @param {number} number
 * @param {number} digits
 */
function decimalsFor(number, digits) {
    return number > 0 ? clamp(digits - 1 - Math.floor(Math.log10(number / 0.9995)), 0, 15) : 0;
}

/**
 * @param {number} number
 * @param {number} step from one unit to the next
 * @param {string[]} units
 * @param {boolean} exact whole numbers need no decimals
 */
function formatScaled(number, step, units, exact) {
    let rung = 0;
    for (; rung + 1 < units.length && number >= step - 0.5; rung++)
        number /= step;
    const decimals = exact && Number.isInteger(number) ? 0 : decimalsFor(number, 3);
    return `${formatFixed(number, decimals)} ${units[rung]}`;
}

/** @param {number} count */
function formatCount(count) {
    return formatFixed(count, 0);
}

/** @param {number} bytes */
function formatBytes(bytes) {
    return formatScaled(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"], true);
}

/** @param {number} ticks */
function formatTime(ticks) {
    const nanoseconds = ticks / DATA.ticksPerSecond * 1e9;
    return ticks ? formatScaled(nanoseconds, 1000, ["ns", "µs", "ms", "s"], false) : "0 s";
}

/** @param {number} fraction */
function formatPercent(fraction) {
    return Number.isFinite(fraction) ? `${formatFixed(100 * fraction, 1)} %` : "";
}

/**
 * A moment of the run, with enough digits to tell it from one that is STEP ticks away.
 * @param {number} ticks
 * @param {number} step
 * @returns {string}
 */
function formatMoment(ticks, step) {
    if (ticks < 0)
        return `\u2212${formatMoment(-ticks, step)}`;
    const short = WHOLE.bins && largest(WHOLE.bins.edges) < DATA.ticksPerSecond / 2;
    const unit = DATA.ticksPerSecond / (short ? 1000 : 1);
    return `${formatFixed(ticks / unit, decimalsFor(step / unit, 1))} ${short ? "ms" : "s"}`;
}

/**
 * The least of 1, 2 or 5 times a power of ten seconds that is LEAST ticks or more, in ticks.
 * @param {number} least
 */
function roundStep(least) {
    const power = 10 ** Math.floor(Math.log10(least / DATA.ticksPerSecond)) * DATA.ticksPerSecond;
    return power * ([1, 2, 5].find(factor => factor * power >= least) || 10);
}

/**
 * The fewest digits of seconds that --time rounds to these TICKS.
 * @param {number} ticks
 * @param {number} tolerance
 */
function secondsForOption(ticks, tolerance = 0.49) {
    const seconds = ticks / DATA.ticksPerSecond;
    const exact = indexes(20).map(decimals => seconds.toFixed(decimals))
        .find(text => Math.abs(Number(text) * DATA.ticksPerSecond - ticks) < tolerance);
    return exact || String(seconds);
}

/**
 * For CSS.
 * @param {number} fraction
 */
function percentage(fraction) {
    return `${(100 * fraction || 0).toFixed(3)}%`;
}
