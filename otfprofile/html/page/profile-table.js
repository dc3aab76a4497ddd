// The function profile as a table whose rows expand.
"use strict";

const DEEPEST_INDENT = 20;

/**
 * The value that fills the bar of an item.
 * @param {(item: Item) => number} valueOf
 * @param {Tree} tree
 * @param {Item[]} visible
 * @returns {(item: Item) => number}
 */
function barScale(valueOf, tree, visible) {
    const most = (/** @type {Item[]} */ items) =>
        largest(items.map(valueOf).filter(Number.isFinite));
    const scale = chosen("scale", BAR_SCALES);
    if (scale !== "siblings") {
        const full = most(scale === "all" ? tree.slice(1) : visible);
        return () => full;
    }
    const parents = new Set(visible.map(item => /** @type {Item} */ (item.parent)));
    const fulls = new Map([...parents].map(parent => [parent, most(parent.children)]));
    return item => fulls.get(/** @type {Item} */ (item.parent)) || 0;
}

/** @param {Item} item */
function itemColour(item) {
    return item.group < 0 ? OTHER_COLOUR : groupColour(item.group);
}

/**
 * Returns what makes the column's cell for an item.
 * @param {Measure} measure
 * @param {Tree} tree
 * @param {Item[]} visible
 * @param {boolean} sorted
 */
function profileColumn(measure, tree, visible, sorted) {
    const unit = chosen("unit", UNITS);
    const valueOf = (/** @type {Item} */ item) => measureIn(measure, item, unit);
    const decimals = columnDecimals(measure, visible.map(valueOf), unit);
    const textOf = (/** @type {Item} */ item) => formatFixed(valueOf(item), decimals);
    const hasText = measuresWith("text").includes(measure.key);
    const fullFor = measuresWith("bars").includes(measure.key) && barScale(valueOf, tree, visible);
    const width = largest(visible.map(item => textOf(item).length));
    return (/** @type {Item} */ item) => html("td.number", {
        "role": "gridcell",
        "data-measure": measure.key,
        "data-sorted": sorted,
        "aria-label": !hasText && textOf(item),
    }, html("div.metered", {},
        hasText && html("span.figure", {style: `min-width:${width}ch`}, textOf(item)),
        fullFor && meter(textOf(item) ? valueOf(item) / fullFor(item) : 0, itemColour(item))));
}

/** @param {Row} row */
function rowId({item, heldBack}) {
    return `${heldBack ? "more" : "row"}-${item.key}`;
}

/** @param {Row} row */
function activateRow({item, heldBack}) {
    if (!heldBack) {
        if (item.children.length)
            Address.change({flip: toggled(Address.list("flip"), item.key).join() || null});
        return;
    }
    const body = /** @type {HTMLElement} */ (document.querySelector("#profile tbody"));
    const place = [...body.children].findIndex(row => row.id === `more-${item.key}`);
    Address.change({more: [...Address.list("more"), item.key].join()});
    const rows = document.querySelectorAll("#profile tbody tr");
    moveFocus(/** @type {HTMLElement} */ (rows[0]), rows[place]);
}

/**
 * @param {Row} row
 * @param {KeyboardEvent} event
 */
function followRowKey(row, event) {
    const element = /** @type {HTMLElement} */ (event.currentTarget);
    const body = /** @type {HTMLElement} */ (element.parentElement);
    const go = (/** @type {Element | null} */ other) => () => moveFocus(element, other);
    const act = () => activateRow(row);
    const above = row.heldBack ? row.item : row.item.parent;
    followKey(event, {
        "ArrowDown": go(element.nextElementSibling),
        "ArrowUp": go(element.previousElementSibling),
        "ArrowRight": row.open ? go(element.nextElementSibling) : act,
        "ArrowLeft": row.open ? act : go(above && document.getElementById(`row-${above.key}`)),
        "Home": go(body.firstElementChild),
        "End": go(body.lastElementChild),
        "Enter": act,
        " ": act,
    });
}

/**
 * What the row does not show: the whole of a name that is cut, and the numbers of bare bars.
 * @param {Item} item
 * @param {HTMLElement} element
 * @returns {Tip | null}
 */
function describeRow(item, element) {
    const name = /** @type {HTMLElement} */ (element.querySelector(".name span:last-child"));
    /** @type {Tip["lines"]} */
    const lines = MEASURES.flatMap(({key, title}) => {
        const cell = element.querySelector(`[data-measure="${key}"][aria-label]`);
        return cell ? [[title, cell.getAttribute("aria-label") || ""]] : [];
    });
    return item.full !== item.name || name.scrollWidth > name.clientWidth || lines.length
        ? {title: item.full, lines} : null;
}

/**
 * @param {Row} row
 * @param {((item: Item) => HTMLElement)[]} columns
 * @param {boolean} tabStop
 */
function profileRow(row, columns, tabStop) {
    const {item, heldBack} = row;
    const depth = item.depth + Number(heldBack > 0);
    const name = html("td.name", {
        role: "gridcell",
        style: `--depth:${Math.min(depth, DEEPEST_INDENT)}`,
        colspan: heldBack > 0 && columns.length + 1,
    }, html("div", {},
        html("span.twist", {}, !heldBack && item.children.length > 0 && icon("chevron")),
        heldBack ? fill(_("Show the rest (%s)"), formatCount(heldBack)) : [
            depth > DEEPEST_INDENT && html("small", {}, formatCount(depth + 1)),
            item.group >= 0 && swatch(itemColour(item)),
            html("span", {}, item.name),
        ]));
    return html(heldBack ? "tr.more" : "tr", {
        "id": rowId(row),
        "tabindex": tabStop ? 0 : -1,
        "aria-level": depth + 1,
        "aria-expanded": !heldBack && item.children.length > 0 && String(row.open),
        "onclick": () => activateRow(row),
        "onkeydown": event => followRowKey(row, event),
        ...heldBack ? {} : tipListeners(element => describeRow(item, element)),
    }, name, !heldBack && columns.map(cell => cell(item)));
}

/**
 * @param {string} mode
 * @param {Measure[]} measures
 */
function profileHeadings(mode, measures) {
    const order = keepsProcessOrder(mode) ? parseOrder("") : profileOrder(mode);
    const heading = (/** @type {string} */ key, /** @type {Child[]} */ label) =>
        sortHeading(`sort-${key}`, label, {
            numeric: key !== "name",
            direction: order.key === key ? order.direction : 0,
            act: () => Address.change({sort: nextOrder(order, key, key !== "name")}),
        });
    const unit = UNIT_SIGNS[chosen("unit", UNITS)];
    return html("tr", {}, heading("name", [_("Name")]), measures.map(({key, title, kind}) => {
        const cell = heading(key, [title, kind !== "count" && html("small", {}, ` (${unit})`)]);
        cell.classList.toggle("over-meter", measuresWith("bars").includes(key));
        return cell;
    }));
}

/**
 * Browsers do not mind a heading that is partly under the columns that stay.
 * @param {FocusEvent} event
 */
function revealHeading({target}) {
    if (target instanceof HTMLElement && target.matches(".sort:focus-visible"))
        target.scrollIntoView({block: "nearest", inline: "nearest"});
}

/**
 * @param {string} mode
 * @param {number[]} parts
 */
function profileTable(mode, parts) {
    const tree = profileTree(mode, parts);
    const limit = Math.max(Number(Address.get("rows")) || 0, ROWS_AT_ONCE);
    const {rows, cut} = visibleRows(tree, mode, limit);
    if (!rows.length)
        return [nothing(tree.length > 1 ? _("No name matches the search.")
            : _("The profile holds no function calls."))];
    const visible = rows.filter(row => !row.heldBack).map(row => row.item);
    const measures = MEASURES.filter(({key}) =>
        measuresWith("text").includes(key) || measuresWith("bars").includes(key));
    const isSorted = (/** @type {Measure} */ {key}) =>
        key === profileOrder(mode).key && !keepsProcessOrder(mode);
    // On a phone, the sorted column stays beside the names while the others scroll.
    if (NARROW_SCREEN.matches)
        measures.sort((a, b) => Number(isSorted(b)) - Number(isSorted(a)));
    const columns =
        measures.map(measure => profileColumn(measure, tree, visible, isSorted(measure)));
    const focused = document.activeElement && document.activeElement.id;
    const tabStop = rows.find(row => rowId(row) === focused) || rows[0];
    return [
        html("div.scroll.bleed", {id: "profile", onfocusin: revealHeading},
            html("table.profile", {"role": "treegrid", "aria-label": _("Function profile")},
                html("thead", {}, profileHeadings(mode, measures)),
                html("tbody", {}, rows.map(row => profileRow(row, columns, row === tabStop))))),
        cut && moreButton(_("Show more rows"), limit),
    ];
}
