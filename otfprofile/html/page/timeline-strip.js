// Above the timeline's rows: the whole run with the window on it, and the ruler of the window.
"use strict";

const PHASE_NAMES = {SETUP: _("Set-up"), LOOP: _("Loop"), END: _("End")};
const PHASES_HEIGHT = 16;

/** A run without a loop has nothing to divide it. */
function phasesHeight() {
    return (TIMELINE.phases || []).some(phase => phase.kind === "LOOP") ? PHASES_HEIGHT : 0;
}

/**
 * The iterations of PHASE, or where they are too narrow the phase itself, with their labels.
 * @param {Phase} phase
 * @param {boolean} split
 * @returns {{begin: number, end: number, label: string, short: string}[]}
 */
function phasePieces({kind, begin, end, count, skipped, step, iterations}, split) {
    if (!split)
        return [{begin, end, short: PHASE_NAMES[kind], label: kind === "LOOP"
            ? fill(_("Loop, iterations %s to %s"), formatCount(skipped + 1),
                formatCount(skipped + count)) : PHASE_NAMES[kind]}];
    return iterations.map((own, index) => {
        const [first, last] =
            [skipped + index * step + 1, skipped + Math.min((index + 1) * step, count)];
        const short = first < last ? `${first}–${last}` : String(first);
        return {begin: own, end: iterations[index + 1] || end, short,
            label: fill(_("Iteration %s"), short)};
    });
}

/**
 * @param {Painter} painter
 * @param {Stretch} stretch what the canvas shows
 * @param {number} y
 * @param {boolean} named iterations get names of their own, if there is room
 */
function paintPhases({context, theme}, {from, to}, y, named) {
    const width = context.canvas.clientWidth;
    const place = (/** @type {number} */ time) => clamp((time - from) / (to - from), 0, 1) * width;
    for (const phase of phasesHeight() && TIMELINE.phases || []) {
        const {begin, end, iterations} = phase;
        const each = (end - begin) / (to - from) * width / iterations.length;
        context.fillStyle = theme(phase.kind === "LOOP" ? "--tint" : "--well");
        context.fillRect(place(begin), y, place(end) - place(begin), PHASES_HEIGHT);
        context.fillStyle = theme("--accent");
        for (const time of each > 3 ? iterations.filter(own => own >= from && own <= to) : [])
            context.fillRect(Math.round(place(time)), y + PHASES_HEIGHT - 4, 1, 4);
        for (const piece of phasePieces(phase, named && phase.kind === "LOOP" && each > 28)) {
            const [left, right] = [place(piece.begin), place(piece.end)];
            const text = right > left && [piece.label, piece.short]
                .find(words => context.measureText(words).width + 8 < right - left);
            context.fillStyle = theme("--edge");
            context.fillRect(Math.round(left), y, left > 0 && right > left ? 1 : 0, PHASES_HEIGHT);
            context.fillStyle = theme("--ink");
            context.fillText(text || "", left + 4, y + PHASES_HEIGHT / 2);
        }
    }
}

/** The groups' shares of all processes, with the phases above them. */
function paintStrip() {
    const painter = painterFor(byId("timeline-strip-canvas"));
    const {context} = painter;
    const {clientWidth: width, clientHeight: bottom} = context.canvas;
    const top = phasesHeight();
    paintPhases(painter, TIMELINE, 0, false);
    context.fillStyle = painter.theme("--idle");
    context.fillRect(0, top, width, bottom - top);
    if (!WHOLE.bins)
        return;
    const {edges} = WHOLE.bins;
    const all = timeSeries(WHOLE.bins).filter(series => series.colour !== UNTRACED_COLOUR);
    const rows = sum(WHOLE.parts.map(part => part.size));
    const place = (/** @type {number} */ edge) =>
        Math.round((edges[edge] - TIMELINE.from) / (TIMELINE.to - TIMELINE.from) * width);
    for (const column of timeColumns({from: 0, to: edges.length - 1})) {
        const whole = rows * (edges[column.to] - edges[column.from]);
        let y = bottom;
        for (const series of all) {
            const height = (bottom - top) * ticksIn(series, column) / whole;
            context.fillStyle = series.colour;
            context.fillRect(place(column.from), y -= height,
                place(column.to) - place(column.from), height);
        }
    }
    paintGaps(painter, TIMELINE, top);
}

function paintRuler() {
    const painter = painterFor(byId("timeline-ruler"));
    const {context} = painter;
    const bottom = context.canvas.clientHeight;
    paintPhases(painter, Scene, 0, true);
    const length = Scene.to - Scene.from;
    const room = context.measureText(formatMoment(Scene.to, length / 20)).width + 20;
    const step = roundStep(length * room / Scene.width);
    context.fillStyle = painter.theme("--soft");
    for (let index = Math.ceil(Scene.from / step); index * step <= Scene.to; index++) {
        const [x, text] = [Math.round(xOf(index * step)), formatMoment(index * step, step)];
        context.fillRect(x, bottom - 14, 1, 14);
        if (x + 4 + context.measureText(text).width < Scene.width)
            context.fillText(text, x + 4, bottom - 9);
        if (index + 1 === index)
            break;
    }
    const share =
        (/** @type {number} */ ticks) => percentage(ticks / (TIMELINE.to - TIMELINE.from));
    Object.assign(byId("timeline-window").style,
        {left: share(Scene.from - TIMELINE.from), width: share(length)});
    byId("timeline-length").textContent = formatTime(length);
}

/** Dragging the window moves it, and dragging beside it draws a new one. */
function timelineStrip() {
    /** @type {{time: number, from: number, moves: boolean} | null} */
    let grip = null;
    const timeAt = (/** @type {PointerEvent} */ event) => {
        const box = strip.getBoundingClientRect();
        return TIMELINE.from +
            clamp((event.clientX - box.left) / box.width, 0, 1) * (TIMELINE.to - TIMELINE.from);
    };
    const strip = html("div.strip", {
        "id": "timeline-strip",
        "aria-hidden": "true",
        "onpointerdown": event => {
            const part = (Scene.to - Scene.from) / (TIMELINE.to - TIMELINE.from);
            const moves = event.target.id === "timeline-window" && part < 0.99;
            grip = {time: timeAt(event), from: Scene.from, moves};
            strip.setPointerCapture(event.pointerId);
        },
        "onpointermove": event => {
            const time = timeAt(event);
            if (grip && grip.moves)
                panWindow(grip.from + time - grip.time - Scene.from);
            else if (grip && Math.abs(time - grip.time) > (TIMELINE.to - TIMELINE.from) / 300)
                moveWindow({from: Math.min(time, grip.time), to: Math.max(time, grip.time)});
        },
        "onpointerup": event => {
            if (grip && grip.from === Scene.from && grip.time === timeAt(event))
                panWindow(grip.time - (Scene.from + Scene.to) / 2);
            grip = null;
        },
        "onpointercancel": () => grip = null,
    }, html("canvas", {id: "timeline-strip-canvas"}),
        html("div.frame", {id: "timeline-window"}));
    return strip;
}
