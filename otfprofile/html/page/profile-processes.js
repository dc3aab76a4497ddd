// The choice of processes. It narrows the function profile alone.
"use strict";

/**
 * The parts that a list of ids such as "1-4,7" names. Any id of a run names all of it.
 * @param {string[]} items
 */
function partsNamed(items) {
    const ranges = items.map(item => item.trim().split("-").map(Number));
    return ALL_PARTS.filter(part => ranges.some(([first, last = first]) =>
        DATA.parts[part].id + DATA.parts[part].size > first && DATA.parts[part].id <= last));
}

/**
 * The shortest such list for PARTS.
 * @param {number[]} parts
 */
function listOfParts(parts) {
    const ticked = new Set(parts);
    /** @type {number[][]} */
    const runs = [];
    let running = false;
    for (const part of [...ALL_PARTS].sort((a, b) => DATA.parts[a].id - DATA.parts[b].id)) {
        const {id, size} = DATA.parts[part];
        if (ticked.has(part) && running)
            runs[runs.length - 1][1] = id + size - 1;
        else if (ticked.has(part))
            runs.push([id, id + size - 1]);
        running = ticked.has(part);
    }
    return runs.map(([first, last]) => first === last ? first : `${first}-${last}`).join();
}

function tickedParts() {
    return Address.get("processes") === null ? ALL_PARTS : partsNamed(Address.list("processes"));
}

function choiceIsOn() {
    return Address.get("choice") !== "off";
}

/** The parts that the function profile covers. */
function profiledParts() {
    return choiceIsOn() ? tickedParts() : ALL_PARTS;
}

/** Such as "3 of 12". */
function describeChoice() {
    const count = (/** @type {number[]} */ parts) =>
        formatCount(sum(parts.map(part => DATA.parts[part].size)));
    return fill(_("%s of %s"), count(profiledParts()), count(ALL_PARTS));
}

function processesPanel() {
    const ticked = new Set(tickedParts());
    const tick = (/** @type {number[]} */ parts) => Address.change(
        {processes: parts.length === ALL_PARTS.length ? null : listOfParts(parts), choice: null});
    const ids = html("input.search", {
        "id": "process-ids",
        "value": listOfParts([...ticked]),
        "pattern": String.raw`\s*(\d+(-\d+)?\s*(,\s*|$))*`,
        "placeholder": "1-4,7",
        "title": _("Process ids, such as 1-4,7"),
        "aria-label": _("Process ids, such as 1-4,7"),
        "onkeydown": event => followKey(event, {
            Enter: () => event.target.reportValidity() &&
                tick(partsNamed(event.target.value.split(","))),
        }),
    });
    return html("div.panel", {},
        html("div.tools", {},
            checkbox("choice", _("Apply this choice"), choiceIsOn(),
                () => Address.change({choice: choiceIsOn() ? "off" : null})),
            ids,
            button("select-all", _("Select All"), () => tick(ALL_PARTS)),
            button("select-none", _("Select None"), () => tick([])),
            button("invert-all", _("Invert All"),
                () => tick(ALL_PARTS.filter(part => !ticked.has(part))))),
        html(choiceIsOn() ? "div.scroll.process-list" : "div.scroll.process-list.off",
            {id: "process-list"},
            DATA.parts.map(({id, label}, part) => checkbox(`process-${id}`, label, ticked.has(part),
                () => tick(ALL_PARTS.filter(other => ticked.has(other) !== (other === part)))))));
}
