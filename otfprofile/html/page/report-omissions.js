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
    [/^wait_places$/, "WAIT", "--waits --csv"],
    [/^wait_causes$/, "CAUSE", "--waits --csv"],
    [/^delay/, "DELAY", "--waits --csv"],
    [/^idle/, "IDLE", "--waits --csv"],
    [/^critical_/, "CRITICAL", "--waits --csv"],
    [/^iterations$/, "ITERATION", "--phases --csv"],
];

/**
 * @param {string} key of a table
 * @param {string} id
 * @returns {Child[]}
 */
function wayToAllRows(key, id) {
    const inProfile = LISTED_IN_PROFILE.find(([keys]) => keys.test(key));
    if (inProfile)
        return [viewLink("profile", _("See all in the function profile"),
            {...inProfile[1], search: null})];
    if (key.startsWith("worst_"))
        return [viewLink("timeline", _("Step through the calls in the timeline"))];
    const [, section = "", options = "--json"] =
        LISTED_IN_CSV.find(([keys]) => keys.test(key)) || [];
    const words = ["otfprofile", options, TIMELINE ? TIMELINE.operand : DATA.report.subject];
    return [
        section ? fill(_("This writes them all, as the lines that start with %s:"), section)
            : _("This writes all the figures behind the table:"),
        command(`${id}-command`, words.join(" ")),
    ];
}

/**
 * @param {Table} table
 * @param {string} id
 * @param {string | null} text says how many rows are left out
 */
function omissionNote(table, id, text) {
    return text && html("p.note.omission", {}, html("span", {}, text), wayToAllRows(table.key, id));
}
