// Finding a function in the timeline, and stepping through its calls.
"use strict";

/** @typedef {"next" | "previous" | "longest"} Goal */

const Search =
    {pending: false, key: "", ofTile: /** @type {WeakMap<Tile, boolean[]>} */ (new WeakMap())};

/**
 * As on the server: a whole name finds only itself, and any other text each name that holds it.
 * @returns {(name: string) => boolean}
 */
function nameFinder() {
    const text = searchText("find");
    const equals = (/** @type {string} */ name) =>
        name.toLowerCase() === text || (FULL_NAMES.get(name) || "").toLowerCase() === text;
    return [...FULL_NAMES.keys()].some(equals) ? equals
        : name => nameHolds({name, full: FULL_NAMES.get(name)}, text);
}

/**
 * By callee: whether the search finds it.
 * @param {Tile} tile
 */
function matchingCallees(tile) {
    if (Search.key !== searchText("find"))
        Object.assign(Search, {key: searchText("find"), ofTile: new WeakMap()});
    let matches = Search.ofTile.get(tile);
    if (!matches) {
        const finds = nameFinder();
        Search.ofTile.set(tile, matches = tile.packed.callees.map(({name}) => finds(name)));
    }
    return matches;
}

/**
 * Calls are in the order of their begins, then of their rows' ids, then of their depths.
 * @param {Tile} tile
 * @param {Goal} goal
 * @param {Moment} start
 */
function searchTile(tile, goal, start) {
    const matches = matchingCallees(tile);
    const sense = goal === "previous" ? -1 : 1;
    const order = (/** @type {Moment} */ a, /** @type {Moment} */ b) =>
        sense * (a.begin - b.begin || a.id - b.id || a.depth - b.depth);
    /** @type {Moment | null} */
    let best = null;
    for (const row of TIMELINE.rows) {
        const lane = laneOf(tile, row);
        for (let call = 0; lane && call < lane.begins.length; call++) {
            if (!matches[lane.callees[call]])
                continue;
            const own = {id: row.id, depth: lane.depths[call], begin: lane.begins[call],
                end: lane.ends[call]};
            if (goal === "longest" ? !best || own.end - own.begin > best.end - best.begin
                : order(own, start) > 0 && (!best || order(own, best) < 0))
                best = own;
        }
    }
    return best;
}

/**
 * @param {Goal} goal
 * @param {Moment} start
 * @returns {Promise<Moment | null>}
 */
async function searchCalls(goal, start) {
    const tile = tileOfFile();
    return tile ? searchTile(tile, goal, start) : ask("search", "/search", {
        text: searchText("find"), goal, id: start.id, time: start.begin,
        depth: Math.max(start.depth, 0), processes: servedProcesses(),
    });
}

/** How many calls the search finds in the whole run, or that it finds no name. */
function describeSearch() {
    if (!searchText("find"))
        return "";
    const finds = nameFinder();
    const found = WHOLE.calls.functions.map(({name}) => finds(name));
    if (!found.includes(true))
        return WHOLE.calls.functionsNote ? "" : _("No name matches the search.");
    const calls = WHOLE.calls.byFunction.map(row =>
        sum(row.filter((_value, at) => at % 5 === 1 && found[row[at - 1]])));
    return fill(_("Calls in the run: %s."), formatCount(sum(calls)));
}

/** @param {Goal} goal */
function describeNoCall(goal) {
    const tile = tileOfFile();
    if (tile && tile.packed.lanes.some(lane => lane.shortest))
        return _("This page holds no further such call. It lacks the shortest calls.");
    return {next: _("There is no later call."), previous: _("There is no earlier call."), longest: ""}[goal];
}

/**
 * Goes on from the selection, or else from the window.
 * @param {Goal} goal
 */
function stepSearch(goal) {
    if (!searchText("find"))
        return;
    const {found} = Selected;
    const edge = goal === "previous" ? Math.floor(Scene.to) + 1 : Math.ceil(Scene.from);
    const start = found || {id: 0, depth: 0, begin: edge, end: edge};
    const finish = (/** @type {string} */ text) => {
        Search.pending = false;
        if (!document.getElementById("timeline"))
            return;
        byId("find-status").textContent = `${describeSearch()} ${text}`.trim();
        repaintSoon();
    };
    Search.pending = true;
    repaintSoon();
    searchCalls(goal, start).then(call => {
        if (call && document.getElementById("timeline")) {
            const share = (call.end - call.begin) / (Scene.to - Scene.from);
            if (share < 0.01 || share > 1)
                moveWindow(windowAround(call));
            select(callSetting(call), true);
        }
        finish(call ? "" : describeNoCall(goal));
    }, error => finish(error.message));
}

function searchTools() {
    const status = html("span.note", {id: "find-status", role: "status"}, describeSearch());
    const box = searchBox("find", () => {
        status.textContent = describeSearch();
        repaintSoon();
    });
    return html("div.tools", {},
        furnish(box, {
            "placeholder": _("Find a function"),
            "aria-label": _("Find a function"),
            "onkeydown": event =>
                followKey(event, {Enter: () => stepSearch(event.shiftKey ? "previous" : "next")}),
        }, []),
        button("find-previous", _("Previous"), () => stepSearch("previous")),
        button("find-next", _("Next"), () => stepSearch("next")),
        button("find-longest", _("Longest"), () => stepSearch("longest")),
        status);
}
