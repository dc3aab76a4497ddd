// A map of coloured cells, which the pointer and the arrow keys explore.
"use strict";

/**
 * @typedef {object} Grid
 * @property {string} id
 * @property {string} title
 * @property {string[]} rows their labels
 * @property {number} columns
 * @property {number} rowHeight in pixels
 * @property {boolean} square the cells are as wide as high, and rowHeight is their most
 * @property {Point[]} ticks along the bottom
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
 * Ticks under the middles of some columns.
 * @param {string[]} labels
 * @returns {Point[]}
 */
function columnTicks(labels) {
    const room =
        (window.innerWidth < 700 ? 20 : 64) / (1 + largest(labels.map(text => text.length)));
    return thinned(labels.length, Math.max(room, 2))
        .map(column => [(column + 0.5) / labels.length, labels[column]]);
}

/** @param {Grid} grid */
function gridCells(grid) {
    const cursor = html("div.cursor", {hidden: true});
    const at = {row: 0, column: 0};
    const point = (/** @type {number} */ row, /** @type {number} */ column) => {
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
        showTip(grid.describe(at.row, at.column), box.right, box.bottom);
    };
    const follow = (/** @type {PointerEvent} */ event) => {
        const box = cells.getBoundingClientRect();
        point((event.clientY - box.top) / box.height * grid.rows.length,
            (event.clientX - box.left) / box.width * grid.columns);
    };
    const step = (/** @type {number} */ down, /** @type {number} */ right) => () => {
        point(at.row + down, at.column + right);
        cursor.scrollIntoView({block: "nearest"});
    };
    const leave = () => {
        cursor.hidden = true;
        hideTip();
    };
    const cells = html(grid.rowHeight >= 9 ? "div.cells.ruled" : "div.cells", {
        "id": grid.id,
        "tabindex": 0,
        "role": "application",
        "aria-label": grid.title,
        "style": `--rows:${grid.rows.length};--columns:${grid.square ? grid.columns : 1};` +
            (grid.square ? `aspect-ratio:${grid.columns}/${grid.rows.length}`
                : `height:${grid.rows.length * grid.rowHeight}px`),
        "onpointermove": follow,
        "onpointerdown": follow,
        "onpointerleave": event => event.pointerType === "touch" || leave(),
        "onfocus": () => point(at.row, at.column),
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
    const width = grid.columns * grid.rowHeight;
    const shrink = grid.square ? Math.min(1, 0.5 * window.innerWidth / width) : 1;
    const labels = thinned(count, Math.max(1, count * grid.rowHeight * shrink / 16));
    const widest = largest(labels.map(row => grid.rows[row].length));
    return html("div.grid",
        {style: `--label:${widest}ch;--cells:${grid.square ? width + "px" : "1fr"}`},
        html("div.row-labels", {"aria-hidden": "true"}, labels.map(row =>
            html("span", {style: `top:${percentage((row + 0.5) / count)}`}, grid.rows[row]))),
        gridCells(grid),
        grid.ticks.length > 0 && axis(grid.ticks));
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
