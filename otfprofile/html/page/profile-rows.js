// Which items of a tree are on show, and in which order. Trees can be deep, so nothing recurses.
"use strict";

const FIRST_CHILDREN = 24;
const ROWS_AT_ONCE = 300;

/**
 * A row shows an item, or stands for the children of ITEM that are held back.
 * @typedef {{item: Item, open: boolean, heldBack: number}} Row
 */

/** @param {string} mode */
function profileOrder(mode) {
    /** @type {Record<string, string>} */
    const usual = {tree: "-total"};
    return parseOrder(Address.get("sort") || usual[mode] || "-self");
}

/**
 * Processes keep their own order until the user asks for another.
 * @param {string} mode
 */
function keepsProcessOrder(mode) {
    return mode === "process" && !Address.get("sort");
}

/**
 * @param {string} mode
 * @returns {(a: Item, b: Item) => number}
 */
function itemComparison(mode) {
    const {key, direction} = profileOrder(mode);
    const measure = MEASURES.find(other => other.key === key);
    const unit = chosen("unit", UNITS);
    if (!measure)
        return (a, b) => direction * NAME_ORDER.compare(a.name, b.name);
    const keepsOrder = keepsProcessOrder(mode);
    return (a, b) => keepsOrder && a.depth === 0 ? 0
        : compareNumbers(measureIn(measure, a, unit), measureIn(measure, b, unit), direction);
}

/**
 * "leads" are the items above a match. "kept" are those, the matches and all below them.
 * @param {Tree} tree
 * @param {string} text
 */
function searchTree(tree, text) {
    /** @type {Set<Item>} */
    const leads = new Set();
    /** @type {Set<Item>} */
    const kept = new Set();
    for (const item of tree.slice(1)) {
        const matches = nameHolds(item, text);
        if (matches || item.parent && kept.has(item.parent))
            kept.add(item);
        for (let above = item.parent; matches && above && !leads.has(above); above = above.parent)
            leads.add(above);
    }
    leads.forEach(item => kept.add(item));
    return {leads, kept};
}

/**
 * @param {Tree} tree
 * @param {string} mode
 * @param {number} limit
 */
function visibleRows(tree, mode, limit) {
    const text = searchText("search");
    const found = text ? searchTree(tree, text) : null;
    const expand = Address.choice("expand", ["usual", "all", "none"]);
    const flipped = new Set(Address.list("flip"));
    const whole = new Set(Address.list("more"));
    const compare = itemComparison(mode);
    const isOpen = (/** @type {Item} */ item) => item.children.length > 0 &&
        flipped.has(item.key) !== (expand === "all" || Boolean(found && found.leads.has(item)) ||
            expand === "usual" && item.opensAtFirst);

    /** @type {Row[]} */
    const rows = [];
    /** @type {Row[]} */
    const pending = [];
    const unfold = (/** @type {Item} */ item) => {
        const children =
            item.children.filter(child => !found || found.kept.has(child)).sort(compare);
        const all = !item.parent || expand === "all" || whole.has(item.key);
        if (!all && children.length > FIRST_CHILDREN + 1)
            pending.push({item, open: false, heldBack: children.splice(FIRST_CHILDREN).length});
        for (const child of children.reverse())
            pending.push({item: child, open: isOpen(child), heldBack: 0});
    };
    unfold(tree[0]);
    while (pending.length && rows.length < limit) {
        const row = /** @type {Row} */ (pending.pop());
        rows.push(row);
        if (row.open)
            unfold(row.item);
    }
    return {rows, cut: pending.length > 0};
}
