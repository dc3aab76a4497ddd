// The timeline: its controls, the rows' labels, and what it says of the things that it lacks.
"use strict";

const Repaint = {frame: 0, said: "", observer: new ResizeObserver(() => paintTimeline(true))};

function repaintSoon() {
    const element = document.getElementById("timeline");
    if (!element || Repaint.frame)
        return;
    element.setAttribute("aria-busy", "true");
    Repaint.frame = requestAnimationFrame(() => paintTimeline(false));
}

/** Thin rows share a label. */
function rowLabels() {
    const every = Scene.rowHeight > THIN_ROW ? 1 : 4;
    const counter = TIMELINE.counters[Number(chosenCounter())];
    return visibleBands().flatMap(({row, top, levels, hasCurve, bottom}) => [
        (levels > 0 || hasCurve || top % (every * THIN_ROW) === 0 || every === 1) &&
            html(row.child ? "button.row-label.child" : "button.row-label", {
                "id": `timeline-row-${row.id}`,
                "type": "button",
                "tabindex": -1,
                "style": `top:${top - Scene.scrolled}px;height:${Math.max(Scene.rowHeight, 16)}px`,
                "aria-expanded": String(levels > 0),
                "onclick": () => toggleStack(row.id),
                ...tipListeners(({lastElementChild: name}) =>
                    name && name.scrollWidth > name.clientWidth ? {title: row.label, lines: []}
                        : null),
            }, html("span.twist", {}, row.levels > 0 && icon("chevron")),
                html("span", {}, row.label)),
        hasCurve && html("small", {style: `top:${bottom - CURVE_HEIGHT - Scene.scrolled + 10}px`},
            counter.name),
    ]);
}

/** Sentences on the links that the page cannot have at any zoom. */
function linksLeftOut() {
    const {links} = TIMELINE;
    const tile = tileOfFile();
    if (!links)
        return [];
    const held = tile ? [tile.messages, tile.waits, tile.critical].map(all => all.length)
        : links.kept;
    return [
        _("It holds a sample of %s of the %s messages."),
        _("It holds the %s longest of the %s waits."),
        _("It holds the %s longest of the critical path's %s pieces."),
    ].flatMap((text, kind) => held[kind] < links.counts[kind]
        ? [fill(text, formatCount(held[kind]), formatCount(links.counts[kind]))] : []);
}

/** @param {boolean} layered */
function missingNotice(layered) {
    const tile = tileOfFile();
    const {rows, rowCount, markers, markerCount, counters, hasCurves} = TIMELINE;
    const shortest = tile ? largest(tile.packed.lanes.map(lane => lane.shortest)) : 0;
    const sentences = [
        shortest > 0 && fill(_("It lacks calls shorter than %s, except around the findings' worst moments."),
            formatTime(shortest)),
        shortest > 0 && layered && _("Where a row is split into layers, it shows the groups' shares of that stretch."),
        rows.length < rowCount &&
            fill(_("It has %s of the %s rows."), formatCount(rows.length), formatCount(rowCount)),
        ...linksLeftOut(),
        !hasCurves && counters.length > 0 && _("It lacks the counters."),
        markers.length < markerCount && fill(_("It has the first %s of the %s markers."),
            formatCount(markers.length), formatCount(markerCount)),
    ].filter(Boolean);
    const options = [TIMELINE.links && "--waits", TIMELINE.phases && "--phases"].filter(Boolean);
    return sentences.length > 0 && html("div.notice", {id: "timeline-missing"}, icon("info"),
        html("div", {}, [_("Not everything fits in this page."), ...sentences,
            tile ? _("This shows every call:") : _("To see all of a part, add --time to the command.")].join(" "),
        tile && command("serve-command",
            ["otfprofile --serve", ...options, TIMELINE.operand].join(" "))));
}

/** @param {Set<number>} painted */
function timelineLegend(painted) {
    const key = (/** @type {string} */ layer, /** @type {string} */ name) =>
        html("li", {}, html(`span.key.${layer}`), name);
    const series = [...GROUPS, WHOLE.calls.groups.length].filter(own => painted.has(own));
    return furnish(legend([...series.map(seriesEntry), OUTSIDE_CALLS]), {}, [
        TIMELINE.gaps.length > 0 && key("gaps", _("Cut out by otfshrink")),
        TIMELINE.links && showsLayer("messages") && key("messages", _("Message")),
        TIMELINE.links && showsLayer("waits") &&
            key("waits", _("Wait, with a dashed arrow to its cause")),
        TIMELINE.links && showsLayer("critical") && key("critical", _("Critical path")),
        TIMELINE.markers.length > 0 && key("markers", _("Marker")),
        Address.get("stacks") !== null && key("omitted", _("Shorter calls")),
    ]);
}

/** @param {boolean} resized */
function paintTimeline(resized) {
    cancelAnimationFrame(Repaint.frame);
    Repaint.frame = 0;
    const canvas = document.getElementById("timeline-canvas");
    if (!canvas || !canvas.clientWidth)
        return;
    Object.assign(Scene, {width: canvas.clientWidth, height: canvas.clientHeight,
        scrolled: Math.round(byId("timeline-rows").scrollTop)});
    Object.assign(canvas.dataset, {from: Scene.from, to: Scene.to});
    const complete = requestTile();
    const painter = painterFor(canvas);
    visibleBands().forEach(band => paintBand(painter, band));
    paintGaps(painter, Scene, 0);
    const notes = paintLinks(painter);
    paintMarkers(painter);
    paintSelection(painter);
    paintRuler();
    if (resized)
        paintStrip();

    // Elements are replaced only when they change, as that would swallow a click on them.
    const labels = byId("timeline-labels");
    if (resized || labels.dataset.scrolled !== String(Scene.scrolled))
        redraw(labels, rowLabels());
    labels.dataset.scrolled = String(Scene.scrolled);
    const said =
        JSON.stringify([[...painter.series].sort(), notes, painter.layered, Scene.problem]);
    if (resized || complete && said !== Repaint.said) {
        Repaint.said = said;
        redraw(byId("timeline-legend"), [timelineLegend(painter.series), note(notes.join(" ")),
            problemNote(Scene.problem)]);
        redraw(byId("timeline-lacks"), [missingNotice(painter.layered)]);
    }
    byId("timeline").setAttribute("aria-busy",
        String(!complete || Selected.pending || Search.pending));
}

function counterChoice() {
    const present = new Set(TIMELINE.rows.flatMap(row => row.counters || []));
    return present.size > 0 && TIMELINE.hasCurves && html("select.button", {
        "id": "counter",
        "aria-label": _("Counter"),
        "onchange": event => Address.change({counter: event.target.value || null}),
    }, html("option", {value: ""}, _("No counter")), TIMELINE.counters.map(({name}, index) =>
        present.has(index) &&
            html("option", {value: index, selected: index === chosenCounter()}, name)));
}

function windowTools() {
    const zoom = (/** @type {string} */ id, /** @type {string} */ sign, /** @type {string} */ label,
        /** @type {number} */ factor) =>
        furnish(button(id, sign, () => zoomWindow(factor, timeInFocus())), {"aria-label": label},
            []);
    const choose = () => changeScope({
        time: [Math.max(Math.floor(Scene.from), 0), Math.ceil(Scene.to)]
            .map(end => end < TIMELINE.to ? secondsForOption(end) : "").join(":"),
    });
    return html("div.tools", {},
        zoom("timeline-out", "−", _("Zoom out"), 2), zoom("timeline-in", "+", _("Zoom in"), 1 / 2),
        button("timeline-all", _("Whole run"), () => moveWindow(TIMELINE)),
        WHOLE.served && button("timeline-choose", _("Use as interval"), choose));
}

function layerTools() {
    const layers = Object.entries(TIMELINE.links ? LAYERS : {}).map(([layer, label]) =>
        checkbox(`layer-${layer}`, label, showsLayer(layer),
            () => Address.change({hide: toggled(Address.list("hide"), layer).join() || null})));
    const tools = [...layers, timelineRows().length > 24 && flagSwitch("thin", _("Thin rows")),
        counterChoice()].filter(Boolean);
    return tools.length > 0 && html("div.tools", {}, tools);
}

function timelineHints() {
    return [
        html("p.note.hint", {}, _("The wheel or a pinch zooms, dragging pans, and a click selects. A click on a row's name opens its call stack; the wheel there scrolls. Keys: + and - zoom, Left and Right pan, Up and Down select, Enter opens the stack.")),
        note([
            !TIMELINE.links && _("For messages, waits and the critical path, run otfprofile with --waits."),
            !TIMELINE.phases && _("For phases and iterations, run it with --explain."),
            TIMELINE.corrected && _("The processes' clocks disagree, so the times here are corrected."),
            TIMELINE.markersDamaged && _("Some markers could not be read."),
        ].filter(Boolean).join(" ")),
    ];
}

function timelineView() {
    if (!TIMELINE)
        return [card(_("Calls over time"), null, noBins())];
    Object.assign(Scene, chosenWindow());
    const height = layOutRows();
    const canvas = html("canvas", {
        "id": "timeline-canvas",
        "tabindex": 0,
        "role": "application",
        "aria-label": _("Timeline"),
        "onkeydown": followTimelineKey,
        ...pointerListeners(),
    });
    const label = clamp(labelWidth(Scene.bands.map(band => band.row.label)) + 36, 90, 240);
    const style = `--label:min(${label}px, 30vw);--phases:${phasesHeight()}px;` +
        `--shown:${Math.min(height, roomForRows())}px`;
    return [following(html("section.card.timeline", {"id": "timeline", style, "aria-busy": "true"},
        html("header", {}, searchTools(), windowTools()),
        layerTools(),
        html("div.above", {},
            html("small", {}, _("Whole run")), timelineStrip(),
            html("small", {id: "timeline-length"}), html("canvas", {id: "timeline-ruler"})),
        html("div.scroll.rows", {id: "timeline-rows", tabindex: -1, onscroll: repaintSoon},
            html("div", {style: `height:${height}px`},
                html("div.sight", {}, html("div", {id: "timeline-labels"}), canvas))),
        html("div", {id: "timeline-legend"}),
        html("div", {"id": "timeline-selection", "aria-live": "polite"}),
        html("div", {id: "timeline-lacks"}),
        timelineHints()))];
}

function mountTimeline() {
    Repaint.observer.disconnect();
    if (!TIMELINE)
        return;
    const rows = byId("timeline-rows");
    rows.scrollTop = Scene.scrolled;
    byId("timeline").style.setProperty("--bar", `${rows.offsetWidth - rows.clientWidth}px`);
    paintTimeline(true);
    followSelection(Address.get("call") !== Selected.setting);
    Repaint.observer.observe(byId("timeline-canvas"));
}
