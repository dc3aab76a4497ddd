// The flame graph: each call path under its caller, as wide as its time on all processes.
"use strict";

const NARROWEST_BOX = 2.5; // in pixels, were the graph as wide as the window
const FLAME_LEVELS = 48;

/**
 * @typedef {object} Flame
 * @property {number} path -1 for the root, which stands for all calls
 * @property {string} name
 * @property {string} full
 * @property {string} colour
 * @property {Figures | undefined} figures
 * @property {number} ticks
 * @property {Flame | null} parent
 * @property {Flame[]} children
 */

/** The root, and then the paths in their order. */
function flameNodes() {
    const totals = sumFigures(DATA.calls.byPath, ALL_PARTS);
    const hidden = PATHS.map(() => 0); // the start-up within each path
    for (let path = PATHS.length - 1; path >= 0 && !showsStartup(); path--) {
        const figures = totals.get(path);
        if (PATHS[path].startup && figures)
            hidden[path] = figures.total;
        if (PATHS[path].parent >= 0)
            hidden[PATHS[path].parent] += hidden[path];
    }
    /** @type {Flame[]} */
    const nodes = [{
        path: -1, name: _("All calls"), full: _("All calls"), colour: OTHER_COLOUR,
        figures: undefined, ticks: 0, parent: null, children: [],
    }];
    PATHS.forEach(({parent, callee: {name, full = name, group}}, path) => {
        const figures = totals.get(path);
        const ticks = figures ? figures.total - hidden[path] : 0;
        const above = nodes[parent + 1];
        const colour = groupColour(group);
        const node = {path, name, full, colour, figures, ticks, parent: above, children: []};
        above.children.push(node);
        nodes.push(node);
        if (parent < 0)
            above.ticks += ticks;
    });
    return nodes;
}

/**
 * @param {Flame} node
 * @param {number} whole
 * @returns {Tip}
 */
function describeFlame({full, ticks, figures}, whole) {
    /** @type {Tip["lines"]} */
    const lines = [[_("Time Total"), formatTime(ticks)], [_("Share"), formatPercent(ticks / whole)]];
    if (figures)
        lines.push([_("Time Self"), formatTime(figures.self)], [_("#Calls"), formatCount(figures.calls)]);
    return {title: full, lines};
}

/** @param {number} path */
function zoomFlame(path) {
    Address.advance({zoom: path < 0 ? null : String(path)});
    drawView();
}

/**
 * The boxes of the nearest callers of ZOOMED, of itself, and of what it calls.
 * @param {Flame} zoomed
 * @param {number} whole
 * @param {(node: Flame) => boolean} isFaint
 */
function flameBoxes(zoomed, whole, isFaint) {
    const callers = [];
    for (let node = zoomed.parent; node && callers.length < 8; node = node.parent)
        callers.unshift(node);
    const places = callers.map((node, level) => ({node, level, left: 0, width: 1}));
    const pending = [{node: zoomed, level: callers.length, left: 0, width: 1}];
    const narrowest = NARROWEST_BOX / window.innerWidth;
    let cut = false;
    for (let place; (place = pending.pop());) {
        places.push(place);
        let {left} = place;
        for (const node of [...place.node.children].sort((a, b) => b.ticks - a.ticks)) {
            const width = node.ticks / zoomed.ticks;
            if (width >= narrowest && place.level + 1 < FLAME_LEVELS)
                pending.push({node, level: place.level + 1, left, width});
            else if (width >= narrowest)
                cut = true;
            left += width;
        }
    }
    const boxes = places.map(({node, ...place}) => ({
        ...place,
        id: `flame-${node.path}`,
        name: node.name,
        value: formatPercent(node.ticks / whole),
        colour: node.colour,
        faint: place.level < callers.length || isFaint(node),
        describe: () => describeFlame(node, whole),
        act: () => node !== zoomed && zoomFlame(node.path),
    }));
    return {boxes, cut};
}

/**
 * The time in the calls that match, where a match within another counts once.
 * @param {Flame[]} nodes
 * @param {(node: Flame) => boolean} matches
 */
function matchedTicks(nodes, matches) {
    /** @type {Set<Flame | null>} */
    const covered = new Set();
    let ticks = 0;
    for (const node of nodes.slice(1)) {
        if (!covered.has(node.parent) && matches(node))
            ticks += node.ticks;
        if (covered.has(node.parent) || matches(node))
            covered.add(node);
    }
    return ticks;
}

/**
 * What the search found, and why any of it is not to be seen.
 * @param {Flame[]} nodes
 * @param {Flame} zoomed
 * @param {(node: Flame) => boolean} matches
 * @param {boolean} lit some box on show matches
 */
function describeMatches(nodes, zoomed, matches, lit) {
    const found = nodes.filter(matches);
    const ticks = matchedTicks(nodes, matches);
    if (!found.length)
        return _("No name matches the search.");
    const inStartup = !showsStartup() && found.some(node => PATHS[node.path].startup);
    if (!ticks)
        return inStartup ? _("The calls that match are in start-up. Tick 'Include start-up' to see them.")
            : _("The calls that match take no time.");
    /** @type {Set<Flame | null>} */
    const inside = new Set([zoomed]);
    nodes.forEach(node => inside.has(node.parent) && inside.add(node));
    const above = new Set();
    for (let node = zoomed.parent; node; node = node.parent)
        above.add(node);
    const outside = found.filter(node => node.ticks && !inside.has(node) && !above.has(node));
    const anyInside = found.some(node => node.ticks && inside.has(node));
    return [
        fill(_("The calls that match take %s of the time in calls."),
            formatPercent(ticks / nodes[0].ticks)),
        outside.length > 0 && (anyInside ? _("Some are outside the part that you have zoomed into.")
            : _("They are outside the part that you have zoomed into.")),
        anyInside && !lit && _("They are too narrow or too deep to draw here. Zoom in, or search the function profile."),
        inStartup && _("More are in start-up, which is left out."),
    ].filter(Boolean).join(" ");
}

/**
 * The whole name and the figures of the box that is zoomed into, as text that can be selected.
 * @param {Tip} tip
 */
function zoomedDetails({title, lines}) {
    return html("p.zoomed", {}, html("strong", {}, title),
        lines.map(([label, value]) => html("span", {}, `${label}: ${value}`)));
}

/** @param {Flame[]} nodes */
function flameGraph(nodes) {
    const [root] = nodes;
    const wanted = nodes[Number(Address.get("zoom") || -1) + 1];
    const zoomed = wanted && wanted.ticks ? wanted : root;
    const text = searchText("highlight");
    const matches = (/** @type {Flame} */ node) => node !== root && nameHolds(node, text);
    const {boxes, cut} = flameBoxes(zoomed, root.ticks, node => Boolean(text) && !matches(node));
    return [
        note(text ? describeMatches(nodes, zoomed, matches, boxes.some(box => !box.faint))
            : _("A box is as wide as its total time, summed over the processes. Choose one to zoom in.")),
        legend(GROUPS.map(groupEntry)
            .filter(({colour}) => boxes.some(box => box.colour === colour))),
        drawBoxes(boxes, _("Flame graph")),
        zoomed !== root && zoomedDetails(describeFlame(zoomed, root.ticks)),
        cut && note(_("The calls go deeper. Zoom in on one of the lowest boxes to follow them.")),
    ];
}

function flameView() {
    const title = _("Call paths");
    const nodes = flameNodes();
    if (DATA.fromSummaries)
        return [card(title, null,
            nothing(_("The tracer's statistics do not say which function called which.")))];
    if (!nodes[0].ticks)
        return [card(title, startupSwitch(), nothing(_("There is no time to show.")))];
    const graph = html("div", {id: "flame"}, flameGraph(nodes));
    return [
        notice(DATA.calls.pathsNote),
        card(title, [
            Address.get("zoom") !== null &&
                button("zoom-out", _("Zoom out"), () => zoomFlame(-1)),
            startupSwitch(),
            searchBox("highlight", () => redraw(graph, flameGraph(nodes))),
        ], graph),
    ];
}
