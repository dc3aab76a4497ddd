// A map of coloured cells, which the pointer and the arrow keys explore.
"use strict";

/**
 * @typedef {object} Grid
 * @property {string} id
 * @property {string} title
 * @property {string[]} rows their labels
 * @property {number} columns
 * @property {number} rowHeight in pixels
 * @property {number} columnWidth in pixels; both shrink to fit
 * @property {(width: number) => Point[]} ticks along the bottom, given about its width
 * @property {(row: number, column: number) => string | null} colour
 * @property {(row: number, column: number) => Tip} describe
 */

/**
 * A pixel for each cell, which the style sheet enlarges.
 * @param {Grid} grid
 */
function paintGrid(grid) {
    const canvas = /** @type {HTMLCanvasElement} */ (
        html("canvas", {width: grid.columns, height: grid.rows.length}));
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    for (let row = 0; row < grid.rows.length; row++) {
        const colours = indexes(grid.columns).map(column => grid.colour(row, column));
        for (let from = 0, to = 1; from < grid.columns; from = to++) {
            const colour = colours[from];
            while (to < grid.columns && colours[to] === colour)
                to++;
            if (colour) {
                context.fillStyle = colour;
                context.fillRect(from, row, to - from, 1);
            }
        }
    }
    return canvas;
}

/**
 * The indexes of at most MOST among COUNT labels, a power of two apart.
 * @param {number} count
 * @param {number} most
 */
function thinned(count, most) {
    const step = 2 ** Math.max(0, Math.ceil(Math.log2(count / most)));
    return indexes(count).filter(index => index % step === 0);
}

/**
 * About how many pixels the widest label needs.
 * @param {string[]} labels
 */
function labelWidth(labels) {
    return 8 + 6 * largest(labels.map(label => label.length));
}

/**
 * Ticks under the middles of some columns.
 * @param {string[]} labels
 * @param {number} width of all columns, in pixels
 * @returns {Point[]}
 */
function columnTicks(labels, width) {
    return thinned(labels.length, Math.max(width / labelWidth(labels), 1))
        .map(column => [(column + 0.5) / labels.length, labels[column]]);
}

/** @param {Grid} grid */
function gridCells(grid) {
    const cursor = html("div.cursor", {hidden: true});
    const at = {row: 0, column: 0};
    const point = (/** @type {number} */ row, /** @type {number} */ column, by = "keyboard") => {
        at.row = clamp(Math.floor(row), 0, grid.rows.length - 1);
        at.column = clamp(Math.floor(column), 0, grid.columns - 1);
        cursor.hidden = false;
        Object.assign(cursor.style, {
            left: percentage(at.column / grid.columns),
            width: percentage(1 / grid.columns),
            top: percentage(at.row / grid.rows.length),
            height: percentage(1 / grid.rows.length),
        });
        const box = cursor.getBoundingClientRect();
        showTip(grid.describe(at.row, at.column), box.right, box.bottom, by);
    };
    const follow = (/** @type {PointerEvent} */ event) => {
        const box = cells.getBoundingClientRect();
        point((event.clientY - box.top) / box.height * grid.rows.length,
            (event.clientX - box.left) / box.width * grid.columns, event.pointerType);
    };
    const step = (/** @type {number} */ down, /** @type {number} */ right) => () => {
        point(at.row + down, at.column + right);
        cursor.scrollIntoView({block: "nearest"});
    };
    const leave = () => {
        cursor.hidden = true;
        leaveTip();
    };
    const height = grid.rows.length * grid.rowHeight;
    const cells = html(grid.rowHeight >= 9 ? "div.cells.ruled" : "div.cells", {
        "id": grid.id,
        "tabindex": 0,
        "role": "application",
        "aria-label": grid.title,
        "style": `aspect-ratio:${grid.columns * grid.columnWidth / height}`,
        "onpointermove": follow,
        "onpointerdown": follow,
        "onpointerleave": event => event.pointerType === "touch" || leave(),
        "onfocus": () => cells.matches(":focus-visible") && point(at.row, at.column),
        "onblur": leave,
        "onkeydown": event => {
            const far = event.shiftKey ? 10 : 1;
            followKey(event, {
                ArrowUp: step(-far, 0),
                ArrowDown: step(far, 0),
                ArrowLeft: step(0, -far),
                ArrowRight: step(0, far),
                Home: step(0, -grid.columns),
                End: step(0, grid.columns),
            });
        },
    }, paintGrid(grid), cursor);
    return cells;
}

/** @param {Grid} grid */
function drawGrid(grid) {
    const count = grid.rows.length;
    const width = grid.columns * grid.columnWidth;
    const shrink = Math.min(1, 0.52 * window.innerWidth / width);
    const spacing = grid.rowHeight < 9 ? 28 : 16;
    const labels = thinned(count, Math.max(1, count * grid.rowHeight * shrink / spacing));
    const style = `--label:${labelWidth(labels.map(row => grid.rows[row]))}px;` +
        `--rows:${count};--cells:${width}px;--columns:${grid.columns}`;
    return html("div.grid", {style},
        html("div.row-labels", {"aria-hidden": "true"}, labels.map(row =>
            html("span", {style: `top:${percentage((row + 0.5) / count)}`}, grid.rows[row]))),
        gridCells(grid),
        axis(grid.ticks(width * shrink)));
}

/**
 * @param {string} title
 * @param {Point[]} ticks
 */
function heatLegend(title, ticks) {
    const scale = heatScale();
    const stops = indexes(9).map(step => scale(step / 8));
    return html("div.heat-legend", {}, html("span", {}, title),
        html("div.ramp", {style: `background:linear-gradient(to right,${stops})`}), axis(ticks));
}
