// Where to see the rows that a table of the report leaves out.
"use strict";

/** @type {[RegExp, Changes][]} The function profile's settings that list all, by a table's key. */
const LISTED_IN_PROFILE = [
    [/^(top_functions|by_time|balance|cluster_estimates)$/, {mode: "balance", sort: null}],
    [/^by_calls$/, {mode: "balance", sort: "-calls"}],
    [/^groups$/, {mode: "flat", expand: "none"}],
    [/^call_tree$/, {mode: "tree", expand: "all"}],
];

/** @type {[RegExp, string, string][]} The section of the CSV that lists all, and its options. */
const LISTED_IN_CSV = [
    [/^counter_/, "COUNTER", "--csv"],
    [/^sizes$/, "MSGSIZE", "-S"],
    [/^collectives$/, "COLLOP", "--csv"],
    [/^unsearched$/, "", "--waits --json"],
    [/^wait_places$/, "WAIT", "--waits --csv"],
    [/^wait_causes$/, "CAUSE", "--waits --csv"],
    [/^delay/, "DELAY", "--waits --csv"],
    [/^idle/, "IDLE", "--waits --csv"],
    [/^critical_/, "CRITICAL", "--waits --csv"],
    [/^iterations$/, "ITERATION", "--phases --csv"],
];

/**
 * The words that end a command which reads what TABLE shows.
 * @param {Table} table
 * @param {string} timeOption
 * @param {string} processOption
 * @param {string} view of otfdisplay, which must follow its settings
 */
function inputWords(table, timeOption, processOption, view = "") {
    const follows = DATA !== WHOLE &&
        DATA.report.sections.some(section => section.tables.includes(table));
    const {time = "", processes = ""} = follows ? JSON.parse(Scope.shown) : {};
    return [time && `${timeOption} ${time}`, processes && `${processOption} ${processes}`, view,
        TIMELINE ? TIMELINE.operand : DATA.report.subject].filter(Boolean).join(" ");
}

/**
 * The command that prints a counter's table whole, if otfdisplay can spell the counter's name.
 * @param {Table} table
 */
function counterCommand(table) {
    const counter = TIMELINE && TIMELINE.counters.find(({id}) => table.key === `counter_${id}`);
    if (!counter || !/^\w+$/.test(counter.name))
        return "";
    const metric = `e.${counter.name}`;
    return `otfdisplay -metrics ${metric}:e.time -sort ${metric} -limit 0 ` +
        inputWords(table, "-interval", "-select", "-functions");
}

/**
 * @param {Table} table
 * @param {string} id
 * @returns {Child[]}
 */
function wayToAllRows(table, id) {
    const {key} = table;
    const inProfile = LISTED_IN_PROFILE.find(([keys]) => keys.test(key));
    if (inProfile)
        return [viewLink("profile", _("See all in the function profile"),
            {...inProfile[1], search: null})];
    if (/^(worst|irregular)_|_statistics$/.test(key))
        return [viewLink("timeline", _("Step through the calls in the timeline"))];
    const [, section = "", options = "--json"] =
        LISTED_IN_CSV.find(([keys]) => keys.test(key)) || [];
    const printing = counterCommand(table);
    return [
        section && !printing
            ? fill(_("This writes them all, as the lines that start with %s:"), section)
            : _("This writes all the figures behind the table:"),
        command(`${id}-command`,
            printing || `otfprofile ${options} ${inputWords(table, "--time", "--processes")}`),
    ];
}

/**
 * @param {Table} table
 * @param {string} id
 * @param {string | null} text says how many rows are left out
 */
function omissionNote(table, id, text) {
    return text && html("p.note.omission", {}, html("span", {}, text), wayToAllRows(table, id));
}
