// The function profile: its controls, and the table or the pies.
"use strict";

const PROFILE_MODES = {
    flat: _("Flat"),
    process: _("Per process"),
    balance: _("Load balance"),
    tree: _("Call tree"),
    pies: _("Pies"),
};

/**
 * @param {string} panel
 * @param {Child[]} label
 */
function panelButton(panel, ...label) {
    const open = Address.get("panel") === panel;
    const toggle = () => Address.change({panel: open ? null : panel});
    return furnish(button(`panel-${panel}`, [...label, icon("chevron")], toggle),
        {"aria-expanded": String(open)}, []);
}

/** @param {string} mode */
function profileResults(mode) {
    const parts = profiledParts();
    if (!parts.length && WHOLE.parts.length)
        return [nothing(_("No process is chosen."))];
    if (mode === "tree" && DATA.fromSummaries)
        return [nothing(_("The tracer's statistics do not say which function called which."))];
    return mode === "pies" ? profilePies(parts) : profileTable(mode, parts);
}

function profileView() {
    const mode = chosen("mode", PROFILE_MODES);
    const isTable = mode !== "pies";
    const results = html("div.results", {}, profileResults(mode));
    const expand = (/** @type {string} */ which) => () =>
        Address.change({expand: which, flip: null, more: null});
    const tools = html("div.tools", {},
        searchBox("search", () => {
            Address.store({flip: null});
            redraw(results, profileResults(mode));
            fitTables();
        }),
        panelButton("processes", _("Processes"), html("small", {}, describeChoice())),
        isTable ? [
            panelButton("columns", _("Columns and bars")),
            html("span.spacer"),
            button("expand-all", _("Expand all"), expand("all")),
            button("collapse-all", _("Collapse all"), expand("none")),
        ] : [html("span.spacer"), segments("pies", _("Labels"), PIE_LABELS)]);
    return [
        notice(...DATA.grouping, mode === "tree" ? DATA.calls.pathsNote : DATA.calls.functionsNote),
        html("section.card", {},
            html("header", {},
                segments("mode", _("Arrangement"), PROFILE_MODES),
                segments("unit", _("Unit of time"), UNITS)),
            tools,
            !WHOLE.served && choiceProblem(),
            Address.get("panel") === "processes" && processesPanel(),
            Address.get("panel") === "columns" && isTable && columnsPanel(),
            results),
        note(_("Self time is spent in a function itself, and total time also covers what it calls. Both include start-up. Percentages are of the interval times the processes.")),
    ];
}
