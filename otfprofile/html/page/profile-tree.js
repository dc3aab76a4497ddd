// The trees of the function profile: the same figures, arranged in four ways.
"use strict";

/**
 * @typedef {object} Item
 * @property {string} key stands for it in the address
 * @property {string} name
 * @property {string} full its whole name
 * @property {number} group -1 for a process
 * @property {Figures} figures
 * @property {number} share how many processes divide its percentages
 * @property {number} depth -1 for the root, which is not shown
 * @property {Item | null} parent
 * @property {Item[]} children
 * @property {boolean} opensAtFirst
 */

/** @typedef {Item[]} Tree all items, each after its parent; the first is the root */

/**
 * @param {Tree} tree
 * @param {Item} parent
 * @param {{key: string, name: string, full?: string, group: number}} what
 * @param {Figures} figures
 */
function addItem(tree, parent, {key, name, full = name, group}, figures) {
    /** @type {Item} */
    const item = {
        key, name, full, group, figures, parent,
        share: parent.share, depth: parent.depth + 1, children: [], opensAtFirst: false,
    };
    parent.children.push(item);
    tree.push(item);
    return item;
}

/**
 * The number of processes that a percentage of the interval refers to.
 * @param {number[]} parts
 */
function processesIn(parts) {
    const counting = parts.filter(part => DATA.parts[part].counts);
    return sum((counting.length ? counting : parts).map(part => DATA.parts[part].size));
}

/**
 * Adds the groups, and under them the functions, of PARTS. Returns the functions by index.
 * @param {Tree} tree
 * @param {Item} parent
 * @param {number[]} parts
 */
function addGroups(tree, parent, parts) {
    const groups = new Map([...sumFigures(DATA.calls.byGroup, parts)].map(([group, figures]) => {
        const what = {key: `${parent.key}g${group}`, name: DATA.calls.groups[group], group};
        return [group, Object.assign(addItem(tree, parent, what, figures), {opensAtFirst: true})];
    }));
    return new Map([...sumFigures(DATA.calls.byFunction, parts)].map(([index, figures]) => {
        const callee = DATA.calls.functions[index];
        const group = /** @type {Item} */ (groups.get(callee.group));
        return [index, addItem(tree, group, {key: `${parent.key}f${index}`, ...callee}, figures)];
    }));
}

/**
 * @param {Tree} tree
 * @param {Item} parent
 * @param {number} part
 * @param {Figures} figures
 */
function addPart(tree, parent, part, figures) {
    const {id, label, size} = DATA.parts[part];
    const what = {key: `${parent.key}p${id}`, name: label, group: parent.group};
    return Object.assign(addItem(tree, parent, what, figures), {share: size});
}

/**
 * All that a part did: its time in any call is both its self and its total time.
 * @param {number} part
 * @returns {Figures}
 */
function partFigures(part) {
    const groups = [...sumFigures(DATA.calls.byGroup, [part]).values()];
    const self = sum(groups.map(figures => figures.self));
    const processes = DATA.parts[part].counts ? DATA.calls.active[part] : 0;
    const calls = sum(groups.map(figures => figures.calls));
    return {calls, self, total: self, processes, counted: [self, self]};
}

/** @type {Record<string, (tree: Tree, parts: number[]) => void>} */
const TREE_BUILDERS = {
    flat(tree, parts) {
        addGroups(tree, tree[0], parts);
    },

    process(tree, parts) {
        for (const part of parts) {
            const item = addPart(tree, tree[0], part, partFigures(part));
            item.opensAtFirst = part === parts[0];
            addGroups(tree, item, [part]);
        }
    },

    balance(tree, parts) {
        const totals = [...sumFigures(DATA.calls.byFunction, parts)];
        const [costliest] = topFunctions().flatMap(table => table.rows[0]);
        const functions = new Map(totals.map(([index, figures]) => {
            const item =
                addItem(tree, tree[0], {key: `b${index}`, ...DATA.calls.functions[index]}, figures);
            return [index, Object.assign(item, {opensAtFirst: item.name === costliest})];
        }));
        for (const part of parts)
            for (const [index, figures] of sumFigures(DATA.calls.byFunction, [part]))
                addPart(tree, /** @type {Item} */ (functions.get(index)), part, figures);
    },

    tree(tree, parts) {
        const totals = sumFigures(DATA.calls.byPath, parts);
        const most = largest([...totals.values()].map(figures => figures.total));
        // A call of no length that began before the interval has no figures, but its children may.
        for (let index = PATHS.length - 1; index >= 0; index--)
            if (totals.has(index) && PATHS[index].parent >= 0 && !totals.has(PATHS[index].parent))
                totals.set(PATHS[index].parent, noFigures());
        /** @type {Item[]} */
        const items = [];
        PATHS.forEach(({parent, callee}, index) => {
            const figures = totals.get(index);
            if (!figures)
                return;
            const item =
                addItem(tree, items[parent] || tree[0], {key: `c${index}`, ...callee}, figures);
            item.opensAtFirst = item.depth < 8 && figures.total >= most / 20;
            items[index] = item;
        });
    },
};

/** The latest tree, as most settings do not change it. */
const TREE_CACHE = {key: "", data: DATA, tree: /** @type {Tree} */ ([])};

/**
 * @param {string} mode
 * @param {number[]} parts
 */
function profileTree(mode, parts) {
    const key = `${mode} ${parts}`;
    if (TREE_CACHE.key !== key || TREE_CACHE.data !== DATA) {
        Object.assign(TREE_CACHE, {key, data: DATA});
        TREE_CACHE.tree = [{
            key: "", name: "", full: "", group: -1, figures: noFigures(), share: processesIn(parts),
            depth: -1, parent: null, children: [], opensAtFirst: true,
        }];
        TREE_BUILDERS[mode](TREE_CACHE.tree, parts);
    }
    return TREE_CACHE.tree;
}
