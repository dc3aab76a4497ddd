// The function profile's panel for the choice of processes.
"use strict";

const WHOLE_PARTS = indexes(WHOLE.parts.length);

/**
 * The shortest list of ids, such as "1-4,7", for PARTS of the whole run.
 * @param {number[]} parts
 */
function listOfParts(parts) {
    const ticked = new Set(parts);
    /** @type {number[][]} */
    const runs = [];
    let running = false;
    for (const part of [...WHOLE_PARTS].sort((a, b) => WHOLE.parts[a].id - WHOLE.parts[b].id)) {
        const {id, size} = WHOLE.parts[part];
        if (ticked.has(part) && running)
            runs[runs.length - 1][1] = id + size - 1;
        else if (ticked.has(part))
            runs.push([id, id + size - 1]);
        running = ticked.has(part);
    }
    return runs.map(([first, last]) => first === last ? first : `${first}-${last}`).join();
}

/** Any id of a run names all of it. */
function tickedParts() {
    const {ranges} = processChoice();
    return WHOLE_PARTS.filter(part => !ranges || ranges.some(range => holdsPart(range, part)));
}

/** The parts that the function profile covers. */
function profiledParts() {
    if (!choiceIsOn())
        return ALL_PARTS;
    return WHOLE.served && tickedParts().length ? ALL_PARTS : tickedParts();
}

/** Such as "3 of 12". */
function describeChoice() {
    return fill(_("%s of %s"), formatCount(sum(profiledParts().map(part => DATA.parts[part].size))),
        formatCount(sum(WHOLE.parts.map(part => part.size))));
}

function processesPanel() {
    const ticked = new Set(tickedParts());
    const tick = (/** @type {number[]} */ parts) => changeScope(
        {processes: parts.length === WHOLE_PARTS.length ? null : listOfParts(parts), choice: null});
    return html("div.panel", {},
        html("div.tools", {},
            checkbox("choice", _("Apply this choice"), choiceIsOn(),
                () => changeScope({choice: choiceIsOn() ? "off" : null})),
            processField("process-ids"),
            button("select-all", _("Select All"), () => tick(WHOLE_PARTS)),
            button("select-none", _("Select None"), () => tick([])),
            button("invert-all", _("Invert All"),
                () => tick(WHOLE_PARTS.filter(part => !ticked.has(part))))),
        html(choiceIsOn() ? "div.scroll.process-list" : "div.scroll.process-list.off",
            {id: "process-list"},
            WHOLE.parts.map(({id, label}, part) => checkbox(`process-${id}`, label,
                ticked.has(part),
                () => tick(WHOLE_PARTS.filter(other => ticked.has(other) !== (other === part)))))));
}
