// The chosen interval and processes. A served page follows them in every view, and a file says
// where it cannot.
"use strict";

/** @typedef {{from: number, to: number}} Stretch in ticks from the first event */
/** @typedef {[number, number]} IdRange both ends are in it */

/** @type {Record<string, number>} */
const SECONDS_IN =
    {"": 1, "ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1, "min": 60, "h": 3600};

/** The query that DATA answers, the one that is awaited, and why the last had no answer. */
const Scope = {shown: "", awaited: "", problem: ""};

/**
 * Reads "A:B" as --time does. Null if TEXT is no such thing.
 * @param {string | null} text
 * @returns {Stretch | null}
 */
function parseStretch(text) {
    const ends = (text || "").split(":").map((end, index) => {
        const [, number, unit] =
            /^\s*(-?[\d.]+(?:e[-+]?\d+)?)\s*([nuµm]?s|min|h|)\s*$/.exec(end) || [];
        return end.trim() ? Number(number) * SECONDS_IN[unit] * WHOLE.ticksPerSecond
            : [0, Infinity][index];
    });
    return ends.length === 2 && ends[0] < ends[1] ? {from: ends[0], to: ends[1]} : null;
}

function chosenInterval() {
    const interval = parseStretch(Address.get("time"));
    return interval && interval.from >= 0 ? interval : null;
}

/**
 * Such as "0.25 s to 0.50 s".
 * @param {Stretch} stretch
 */
function describeStretch({from, to}) {
    const end = Math.min(to, Math.max(from, largest(WHOLE.bins ? WHOLE.bins.edges : [])));
    const step = (end - from || WHOLE.interval) / 100;
    return fill(_("%s to %s"), formatMoment(from, step), formatMoment(end, step));
}

function choiceIsOn() {
    return Address.get("choice") !== "off";
}

/**
 * @param {IdRange} range
 * @param {number} part of the whole run
 */
function holdsPart([first, last], part) {
    return WHOLE.parts[part].id + WHOLE.parts[part].size > first && WHOLE.parts[part].id <= last;
}

/**
 * Reads an item of a list as --processes does.
 * @param {string} item
 * @returns {IdRange}
 */
function parseIds(item) {
    const [, first, last] = /^(?:(\d*)-)?(\d+)$/.exec(item) || [];
    return [Number(first === undefined ? last : first || 1), Number(last)];
}

/**
 * The setting "processes": its ranges, or null for all processes, and what is wrong with it.
 * @returns {{ranges: IdRange[] | null, problem: string}}
 */
function processChoice() {
    const text = Address.get("processes");
    if (text === null)
        return {ranges: null, problem: ""};
    const items = text.split(/[\s,:;{}]+/).filter(Boolean);
    const refuse = (/** @type {string} */ reason) =>
        ({ranges: null, problem: `${reason} ${_("All processes are shown.")}`});
    const wrong =
        items.find(item => !(parseIds(item)[0] >= 1 && parseIds(item)[0] <= parseIds(item)[1]));
    if (wrong)
        return refuse(parseIds(wrong)[0] === 0 ? _("There is no id 0: rank 0 has the id 1.")
            : fill(_("'%s' is neither a decimal id from 1 nor an ascending range such as 2-5."), wrong));
    const absent = items.filter(item => {
        const range = parseIds(item);
        return !WHOLE_PARTS.some(part => holdsPart(range, part));
    });
    if (absent.length && absent.length === items.length)
        return refuse(fill(WHOLE.lacksProcesses
            ? _("None of the chosen processes was read: otfprofile was run for the ids %s only.")
            : _("None of the chosen processes is in this trace, whose ids are %s."),
            listOfParts(WHOLE_PARTS).replace(/^(.{200}).+/, "$1…")));
    const lacking = WHOLE.lacksProcesses
        ? _("No process with the id %s was read. The others are shown.")
        : _("There is no process with the id %s. The others are shown.");
    return {
        ranges: items.map(parseIds),
        problem: absent.length ? fill(lacking, absent.join()) : "",
    };
}

/** The ranges that a server is to follow; null for all processes. */
function servedRanges() {
    const {ranges} = processChoice();
    return WHOLE.served && choiceIsOn() && ranges && ranges.length ? ranges : null;
}

function servedProcesses() {
    const ranges = servedRanges();
    return ranges && ranges.map(([first, last]) =>
        first === last ? first : `${first}-${Math.min(last, 2 ** 32 - 1)}`).join();
}

/** @param {Changes} changes */
function changeScope(changes) {
    // New data numbers its call paths and functions anew.
    const indexed = WHOLE.served && {zoom: null, flip: null, more: null};
    Address.change({...indexed, ..."time" in changes && {window: null}, ...changes});
}

/** Asks the server for the figures of the choice, and draws the view again when they come. */
function followScope() {
    const interval = chosenInterval();
    const time = interval && [interval.from, interval.to]
        .map(end => Number.isFinite(end) ? secondsForOption(Math.round(end)) : "").join(":");
    const query = {time, processes: servedProcesses()};
    const key = WHOLE.served && (query.time || query.processes) ? JSON.stringify(query) : "";
    const show = (/** @type {Data} */ data, problem = "") => {
        Object.assign(Scope, {shown: key, awaited: "", problem});
        useData(data);
    };
    if (!key || key === Scope.shown) {
        withdraw("data");
        Scope.awaited = "";
        if (key !== Scope.shown)
            show(WHOLE);
    } else if (key !== Scope.awaited) {
        Scope.awaited = key;
        ask("data", "/data", query).then(show, error => show(WHOLE, error.message))
            .then(() => drawView());
    }
    CONTENT.setAttribute("aria-busy", String(Boolean(Scope.awaited)));
}

/**
 * A field that applies as it is typed in.
 * @param {string} id
 * @param {string} name of its setting
 * @param {{label: string, example: string, invalid: boolean}} how
 */
function scopeField(id, name, {label, example, invalid}) {
    return html("input.search", {
        id,
        "value": Address.get(name),
        "placeholder": fill(_("All, or such as %s"), example),
        "aria-label": label,
        "aria-invalid": String(invalid),
        "autocomplete": "off",
        "oninput": event => changeScope(
            {[name]: event.target.value || null, ...name === "processes" && {choice: null}}),
    });
}

/** @param {string} id */
function processField(id) {
    return scopeField(id, "processes", {
        label: _("Process ids, such as 1-4,7"),
        example: "1-4,7",
        invalid: Boolean(processChoice().problem),
    });
}

/** @param {string | false} text */
function problemNote(text) {
    return text && html("p.problem", {role: "alert"}, text);
}

function choiceProblem() {
    return problemNote(choiceIsOn() && processChoice().problem);
}

function intervalProblem() {
    const text = Address.get("time");
    return problemNote(Boolean(text) && !chosenInterval() &&
        fill(_("'%s' is no interval such as 1.5:2 or 100ms:2s. The whole run is shown."), text || ""));
}

function servedScopeBar() {
    const narrowed = Address.get("time") !== null || Address.get("processes") !== null;
    return html("div.scope", {id: "scope"},
        html("div.tools", {},
            html("label", {}, _("Interval"), scopeField("scope-time", "time",
                {label: _("Interval"), example: "1.5:2", invalid: Boolean(intervalProblem())})),
            html("label", {}, _("Processes"), processField("scope-processes")),
            narrowed && button("scope-clear", _("Show everything"),
                () => changeScope({time: null, processes: null})),
            html("span.note", {role: "status"}, Scope.awaited && _("Reading the trace..."))),
        intervalProblem(), choiceProblem(), problemNote(Scope.problem),
        narrowed && html("p.note.on-paper", {}, [Address.get("time"), servedProcesses()]
            .map((value, index) => value && `${["--time", "--processes"][index]} ${value} `)));
}

/** @param {string} view */
function scopeBar(view) {
    const interval = chosenInterval();
    if (WHOLE.served)
        return servedScopeBar();
    if (!interval || view === "overview" || view === "timeline")
        return intervalProblem();
    return html("div.notice", {id: "scope"}, icon("info"), html("div", {},
        fill(_("This view shows the whole run. For the chosen interval, %s, use --serve, or run otfprofile with:"),
            describeStretch(interval)),
        command("scope-option", `--time ${Address.get("time")}`),
        button("scope-clear", _("Clear"), () => changeScope({time: null}))));
}

/**
 * Marks a card that follows the choice by itself.
 * @param {HTMLElement} element
 */
function following(element) {
    return furnish(element, {"data-follows": true}, []);
}

/**
 * @template {Element} T
 * @param {T} element a card, or the facts
 */
function markWhole(element) {
    const title = element.querySelector("h2, header, dt");
    if (title)
        (title.querySelector("h2") || title).append(html("small.whole", {}, _("whole run")));
    return element;
}

/** @param {HTMLElement} content */
function markUnfollowed(content) {
    if (DATA === WHOLE && (chosenInterval() || servedRanges()))
        content.querySelectorAll(".card:not([data-follows]), .facts").forEach(markWhole);
}
