// The selected call, and the panel that tells of it. The setting "call" is ID:TIME for the
// innermost call then, ID:TIME:DEPTH, or ID:BEGIN:-1:END for a stretch of the row, all in ticks.
"use strict";

const MOST_PARTNERS = 6;

/** @typedef {Moment & {path: Callee[], self: number, tile: Tile}} Found "self" is NaN if unknown */

const Selected =
    {setting: "", found: /** @type {Found | null} */ (null), pending: false, problem: ""};

/** @param {Moment} moment */
function callSetting({id, begin, end, depth}) {
    return depth < 0 ? `${id}:${begin}:-1:${end}`
        : `${id}:${begin + (end > begin ? 0.5 : 0)}:${depth}`;
}

/**
 * The settings that show MOMENT, zoomed in and selected.
 * @param {Moment} moment
 * @returns {Changes}
 */
function momentSettings(moment) {
    return {window: windowSetting(windowAround(moment)), call: callSetting(moment),
        stacks: String(moment.id)};
}

/**
 * The time that CALL spent in no other, or NaN if calls within it are left out.
 * @param {Lane} lane
 * @param {number} call
 */
function selfTime(lane, call) {
    let ticks = 0;
    const {times, tops, omits} = lane;
    for (let at = bisect(tops.length, index => times[index] >= lane.begins[call]);
        at < tops.length && times[at] < lane.ends[call]; at++)
        if (tops[at] === call)
            ticks += omits[at] ? NaN : times[at + 1] - times[at];
    return ticks;
}

/**
 * Outside any call, the selection is the gap.
 * @param {Lane} lane
 * @param {number} id
 * @param {number[]} place the numbers of the setting after the id
 * @returns {Moment}
 */
function locateMoment(lane, id, [time, depth, end]) {
    if (depth < 0 && end >= time)
        return {id, depth, begin: time, end};
    const wanted = callAt(lane, time, depth);
    const call = wanted < 0 ? callAt(lane, time) : wanted;
    if (call >= 0)
        return {id, depth: lane.depths[call], begin: lane.begins[call], end: lane.ends[call]};
    const tops = callsAt(lane, 0);
    const next = bisect(tops.length, index => lane.begins[tops[index]] > time);
    const at = clamp(stretchAt(lane, time), 0, lane.tops.length - 1);
    return {id, depth: -1, begin: next ? lane.ends[tops[next - 1]] : lane.times[at],
        end: next < tops.length ? lane.begins[tops[next]] : lane.times[at + 1]};
}

/**
 * @param {string} setting
 * @returns {Promise<Found | null>}
 */
async function findSelection(setting) {
    const [id, ...place] = setting.split(":").map(Number);
    const row = TIMELINE.rows.find(other => other.id === id);
    if (!row || !(Math.abs(place[0]) <= TIMELINE.to - TIMELINE.from + Math.abs(TIMELINE.from)))
        return null;
    const near = {from: place[0] - 1, to: place[0] + 2};
    const lane = laneOf(await fetchTile("call", [row], near, {pixels: 4}), row);
    if (!lane)
        return null;
    const moment = locateMoment(lane, id, place);
    moment.end = Math.min(moment.end, TIMELINE.to);
    const path = [];
    for (let call = callAt(lane, place[0], moment.depth); call >= 0; call = lane.parents[call])
        path.unshift(calleeOf(lane, call));
    const tile =
        await fetchTile("call", [row], {from: moment.begin - 1, to: moment.end + 1},
            {pixels: 4096});
    const inside = /** @type {Lane} */ (laneOf(tile, row));
    const call = callAt(inside, place[0], moment.depth);
    return {...moment, path, tile, self: call < 0 ? NaN : selfTime(inside, call)};
}

/** @param {number} id */
function rowLabel(id) {
    const row = TIMELINE.rows.find(other => other.id === id);
    return row ? row.label : `id ${id}`;
}

/**
 * What links FOUND to other rows. A send shares its call's begin, and a receive its end.
 * @param {Found} found
 * @returns {{id: number, time: number, text: string}[][]}
 */
function partnersOf({id, begin, end, tile}) {
    const starts = (/** @type {number} */ time) => time >= begin && time < end || time === begin;
    const stops = (/** @type {number} */ time) => time > begin && time <= end || time === end;
    const patterns = TIMELINE.links ? TIMELINE.links.patterns : [];
    const took = (/** @type {Link} */ link) => formatTime(Math.abs(link.end - link.begin));
    const inOrder = (/** @type {Link[]} */ links) => links.sort((a, b) => a.begin - b.begin);
    const suffered = tile.waits.filter(own => own.to === id && own.begin < end && own.end > begin);
    const caused = tile.waits.filter(own => own.from === id && own.end >= begin && own.end <= end);
    return [
        suffered.map(wait =>
            ({id: wait.from, time: wait.end, text: fill(_("Waited %s for %s (%s)"), took(wait),
                rowLabel(wait.from), patterns[wait.detail])})),
        caused.map(wait =>
            ({id: wait.to, time: wait.end - 0.5, text: fill(_("Kept %s waiting for %s (%s)"),
                rowLabel(wait.to), took(wait), patterns[wait.detail])})),
        inOrder(tile.messages.filter(link => link.from === id && starts(link.begin))).map(link =>
            ({id: link.to, time: link.end - 0.5, text: fill(_("Sent %s to %s, tag %s, received %s later"),
                formatBytes(link.bytes), rowLabel(link.to), String(link.detail), took(link))})),
        inOrder(tile.messages.filter(link => link.to === id && stops(link.end))).map(link =>
            ({id: link.from, time: link.begin, text: fill(_("Received %s from %s, tag %s, sent %s earlier"),
                formatBytes(link.bytes), rowLabel(link.from), String(link.detail), took(link))})),
    ];
}

/** @param {Found} found */
function partnersList(found) {
    if (!TIMELINE.links)
        return note(_("To see its partners, run otfprofile with --waits."));
    const items = partnersOf(found).flatMap((partners, kind) => [
        ...partners.slice(0, MOST_PARTNERS).map(({id, time, text}, index) =>
            html("li", {}, html("span", {}, prose(text)), Scene.bandOf.has(id) &&
                button(`partner-${kind}-${index}`, _("Go there"), () => {
                    Address.advance({call: `${id}:${time}`});
                    followSelection(true);
                }))),
        partners.length > MOST_PARTNERS && html("li.note", {},
            fill(_("More of these: %s"), formatCount(partners.length - MOST_PARTNERS))),
    ]).filter(Boolean);
    const {packed, messages, waits} = found.tile;
    const thinned = packed.messages.count > messages.length || packed.waits.count > waits.length ||
        linksLeftOut().length > 0;
    return [
        items.length > 0 && html("ul.partners", {}, items),
        note(thinned ? _("The page lacks some messages or waits, so there may be more partners.")
            : items.length ? null : _("No message or wait was found in it.")),
    ];
}

/** @param {Found} found */
function selectionFacts({id, begin, end, self, path}) {
    const {source = "", site = ""} = path[path.length - 1] || {};
    const step = Math.max((end - begin) / 100, 1);
    return html("dl.call-facts", {}, [
        [_("Process"), rowLabel(id)],
        [_("Begin"), formatMoment(begin, step)],
        [_("End"), formatMoment(end, step)],
        [_("Duration"), formatTime(end - begin)],
        [_("Time Self"), Number.isNaN(self) ? "" : formatTime(self)],
        [_("Defined at"), source],
        [_("Called at"), site],
    ].map(([label, value]) =>
        value && html("div", {}, html("dt", {}, label), html("dd", {}, value))));
}

function selectionPanel() {
    const {found, problem} = Selected;
    if (!found)
        return [problemNote(problem)];
    const callee = found.path[found.path.length - 1];
    const title = callee ? FULL_NAMES.get(callee.name) || callee.name : _("A stretch of time");
    const step = (/** @type {Callee} */ {name}, /** @type {number} */ depth) => html("li", {},
        html("button.link", {id: `path-${depth}`, type: "button",
            onclick: () => select(callSetting({...found, depth}))}, name));
    return [html("div.panel.selection", {},
        html("header", {},
            html("h3", {}, callee && swatch(seriesEntry(callee.series).colour), title),
            html("div.tools", {},
                button("call-zoom", _("Zoom to it"), () => moveWindow(windowAround(found))),
                button("call-close", _("Close"), () => select(null)))),
        callee && html("ol.call-path", {"aria-label": _("Call path")}, found.path.map(step)),
        selectionFacts(found), partnersList(found))];
}

/**
 * Scrolls to the row of MOMENT, and moves the window if the moment cannot be made out in it.
 * @param {Moment} moment
 */
function reveal(moment) {
    const band = Scene.bandOf.get(moment.id);
    if (band && (band.top < Scene.scrolled ||
        Math.min(band.bottom, band.top + Scene.height / 2) > Scene.scrolled + Scene.height))
        byId("timeline-rows").scrollTop = band.top - Scene.height / 3;
    if (moment.end < Scene.from || moment.begin > Scene.to)
        panWindow((moment.begin + Math.min(moment.end, moment.begin + (Scene.to - Scene.from) / 2) -
            Scene.from - Scene.to) / 2);
}

/**
 * Looks the setting up if it has changed.
 * @param {boolean} revealing
 */
function followSelection(revealing) {
    const setting = Address.get("call") || "";
    const show = () => {
        if (!document.getElementById("timeline"))
            return;
        redraw(byId("timeline-selection"), selectionPanel());
        if (revealing && Selected.found)
            reveal(Selected.found);
        repaintSoon();
    };
    if (setting === Selected.setting && !Selected.pending) {
        show();
        return;
    }
    withdraw("call");
    Object.assign(Selected, {setting, pending: true});
    repaintSoon();
    findSelection(setting).then(found => ({found, problem: ""}),
        error => ({found: null, problem: error.message})).then(result => {
        if (Selected.setting === setting) {
            Object.assign(Selected, result, {pending: false});
            show();
        }
    });
}

/** @param {string | null} setting */
function select(setting, revealing = false) {
    Address.store({call: setting});
    followSelection(revealing);
}
